"""Writes the bodies with status 200 in an archive to a folder, as a corpus for `cargo bench`.

python3 benches/bodies.py ARCHIVE.warc.gz FOLDER
"""

import sys
from pathlib import Path

from fastwarc.warc import ArchiveIterator, WarcRecordType


def main() -> None:
    archive, folder = map(Path, sys.argv[1:])
    with archive.open("rb") as file:
        for index, record in enumerate(ArchiveIterator(file, record_types=WarcRecordType.response)):
            if record.http_headers is not None and record.http_headers.status_code == 200:
                (folder / str(index)).write_bytes(record.reader.read())


if __name__ == "__main__":
    main()
