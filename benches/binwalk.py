"""How fast `scan` reads 60 MiB of noise and of rules, as a ratio to binwalk 3.1.0.

python3 benches/binwalk.py target/release/robotscope [--binwalk PATH]
"""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SIZE = 60 << 20


def noise(rng: random.Random) -> bytes:
    return rng.randbytes(SIZE)


def rules(rng: random.Random) -> bytes:
    text = bytearray(b"User-agent: *\n")
    while len(text) < SIZE:
        text += f"Disallow: /shop/item-{rng.randrange(10**7)}/reviews\n".encode()
    return bytes(text[: text.rindex(b"\n", 0, SIZE) + 1])


def best_seconds(command: list[str], proof: bytes, rounds: int) -> float:
    """binwalk sometimes exits before it has read the file, so a run must print `proof` to count."""
    seconds: list[float] = []
    for _ in range(rounds * 4):
        started = time.perf_counter()
        output = subprocess.run(command, capture_output=True, check=True).stdout
        if proof in output:
            seconds.append(time.perf_counter() - started)
        if len(seconds) == rounds:
            return min(seconds)
    sys.exit(f"{command[0]} did not read the file")


def main() -> None:
    parser = argparse.ArgumentParser(description="Compare `scan` with binwalk.")
    parser.add_argument("binary")
    parser.add_argument("--binwalk", default="binwalk")
    parser.add_argument("--rounds", type=int, default=5, help="the best round counts")
    args = parser.parse_args()

    print(f"{'':6}{'binwalk':>14}{'robotscope':>14}{'ratio':>8}")
    with tempfile.TemporaryDirectory() as folder:
        for make in (noise, rules):
            path = Path(folder, "robots.txt")
            path.write_bytes(make(random.Random(1)))
            theirs = best_seconds([args.binwalk, str(path)], b"Analyzed 1 file", args.rounds)
            ours = best_seconds([args.binary, "scan", str(path)], path.name.encode(), args.rounds)
            rates = "".join(f"{SIZE / seconds / 2**20:8,.0f} MiB/s" for seconds in (theirs, ours))
            print(f"{make.__name__:6}{rates}{theirs / ours:8.2f}")


if __name__ == "__main__":
    main()
