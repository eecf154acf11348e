"""How fast `serve` answers for a typical file: for one client, and for 200 at once.

python3 benches/serve.py target/release/robotscope CORPUS

The files are the 200 of middling size in the folder CORPUS. A request is timed from connecting to
the last byte of the findings. The page of lessons, which needs no analysis, is the baseline.
"""

import argparse
import statistics
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.client import HTTPConnection
from pathlib import Path

CLIENTS = 200
FORM = b'{"name": "robots.txt", "agents": "Googlebot", "urls": "/"}\n'


def milliseconds(host: str, body: bytes | None) -> float:
    started = time.perf_counter()
    connection = HTTPConnection(host, timeout=60)
    if body is None:
        connection.request("GET", "/lessons.html")
    else:
        connection.request("POST", "/api/scan", body=FORM + body)
    response = connection.getresponse()
    if b"<h1>" not in response.read():
        raise RuntimeError(f"the server answered {response.status}")
    return (time.perf_counter() - started) * 1000


def measure(label: str, host: str, clients: int, bodies: list[bytes] | list[None]) -> None:
    started = time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        times = list(pool.map(partial(milliseconds, host), bodies))
    rate = len(times) / (time.perf_counter() - started)
    median, slow = statistics.median(times), statistics.quantiles(times, n=100)[98]
    print(f"{label:22}{len(times):>9,}{median:>10.1f} ms{slow:>10.1f} ms{rate:>10,.0f}/s")


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the answers of `serve`.")
    parser.add_argument("binary")
    parser.add_argument("corpus", type=Path)
    args = parser.parse_args()

    files = sorted((path.read_bytes() for path in args.corpus.iterdir()), key=len)
    typical = files[max(0, (len(files) - CLIENTS) // 2) :][:CLIENTS]
    print(f"{len(typical)} files of {len(typical[0]):,} to {len(typical[-1]):,} bytes")
    print(f"{'':22}{'requests':>9}{'median':>13}{'99th':>13}{'rate':>12}")
    command = [args.binary, "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            host = server.stdout.readline().split("/")[2]
            measure("baseline, 1 client", host, 1, [None] * 1000)
            measure("scan, 1 client", host, 1, typical * 5)
            measure(f"scan, {CLIENTS} clients", host, CLIENTS, typical * 25)
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
