"""How fast `scan` analyses archived responses, as a ratio to FastWARC merely reading them.

python3 benches/archives.py target/release/robotscope ARCHIVE.warc.gz

Both read the same archive many times over: FastWARC on one core, in this process, and
robotscope on two, writing JSON to a pipe.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from fastwarc import warc


@dataclass(frozen=True)
class Run:
    responses: int
    seconds: float
    cpu_seconds: float
    peak_mib: float = 0.0

    @property
    def rate(self) -> float:
        return self.responses / self.seconds

    def __str__(self) -> str:
        cpu = self.cpu_seconds / self.responses * 1e6
        return f"{self.rate:9,.0f} responses/s  {cpu:5.1f} µs of CPU each"


def run_fastwarc(archives: list[str]) -> Run:
    started, cpu_started, responses = time.perf_counter(), time.process_time(), 0
    for archive in archives:
        with open(archive, "rb") as file:
            for record in warc.ArchiveIterator(file, record_types=warc.WarcRecordType.response):
                record.reader.read()
                responses += 1
    return Run(responses, time.perf_counter() - started, time.process_time() - cpu_started)


def run_robotscope(binary: Path, archives: list[str], jobs: int) -> Run:
    """GNU time measures it, because a child of this process would inherit its peak memory."""
    flags = ["--all-records", "--format=json", "--brief", f"--jobs={jobs}"]
    with tempfile.NamedTemporaryFile("r") as usage:
        timed = ["time", "--format=%U %S %M", f"--output={usage.name}"]
        started = time.perf_counter()
        command = [*timed, str(binary), "scan", *flags, *archives]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as scan:
            lines = subprocess.check_output(["wc", "-l"], stdin=scan.stdout)
        seconds = time.perf_counter() - started
        if scan.returncode != 0:
            sys.exit(f"robotscope exited with {scan.returncode}")
        user, system, peak_kib = map(float, usage.read().split())
    return Run(int(lines), seconds, user + system, peak_kib / 1024)


def main() -> None:
    parser = argparse.ArgumentParser(description="Compare `scan` with FastWARC.")
    parser.add_argument("binary", type=Path)
    parser.add_argument("archive")
    parser.add_argument("--copies", type=int, default=200, help="times the archive is read")
    parser.add_argument("--rounds", type=int, default=3, help="the best round counts")
    parser.add_argument("--jobs", type=int, default=2)
    args = parser.parse_args()

    archives = [args.archive] * args.copies
    rounds = [
        (run_fastwarc(archives), run_robotscope(args.binary, archives, args.jobs))
        for _ in range(args.rounds)
    ]
    theirs, ours = (max(runs, key=lambda run: run.rate) for runs in zip(*rounds, strict=True))
    if ours.responses != theirs.responses:
        sys.exit(f"{ours.responses} reports for {theirs.responses} responses")
    print(f"{ours.responses:,} responses in {args.copies} archives")
    print(f"FastWARC {version('fastwarc'):8} {theirs}")
    print(f"robotscope        {ours}")
    print(f"ratio             {ours.rate / theirs.rate:9.2f}")
    print(f"peak memory       {max(run.peak_mib for _, run in rounds):9.1f} MiB")


if __name__ == "__main__":
    main()
