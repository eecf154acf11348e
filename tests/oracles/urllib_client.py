"""urllib.robotparser, fetching the file itself. fetch_oracle.py describes the messages."""

import json
import sys
from urllib.parse import urljoin
from urllib.request import ProxyHandler, build_opener, install_opener
from urllib.robotparser import RobotFileParser


def verdicts(urls: list[str]) -> str:
    parser = RobotFileParser(urljoin(urls[0], "/robots.txt"))
    try:
        parser.read()
    except ValueError:
        return "E" * len(urls)
    return "".join("A" if parser.can_fetch("Wget", url) else "D" for url in urls)


install_opener(build_opener(ProxyHandler({})))
print(json.dumps([verdicts(urls) for urls in json.load(sys.stdin)]))
