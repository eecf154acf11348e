"""Each command as a whole process: against `file` on a small input, then at two sizes.

python3 benches/commands.py target/release/robotscope
"""

import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

WORDS = "admin cart draft feed login media print private search shop tag tmp".split()
COMMENTS = """# This file tells crawlers which parts of the site they may fetch.
# See https://www.robotstxt.org/robotstxt.html for its syntax.
"""
SITEMAP = "\nSitemap: https://www.example.com/sitemap.xml\n"
COMMANDS = [
    "scan OLD",
    "scan OLD --format json",
    "scan OLD --format csv",
    "scan OLD --format sarif",
    "scan OLD --format html",
    "trace OLD",
    "hex OLD --range ..",
    "check OLD Googlebot /shop/1",
    "compare OLD",
    "diff OLD NEW",
    "fix OLD -o -",
    "extract OLD -o OUT --force",
    "history OLD NEW OLD",
    "scan OLD --signatures SIGNATURES",
    "scan LAYERED",
    "fix LAYERED -o -",
]


def rules(count: int, rng: random.Random) -> list[str]:
    """Mostly prefixes, with some exceptions, wildcards and typos."""
    keys = rng.choices(
        ["Disallow: /", "Allow: /", "Disallow: /*", "Disalow: /"], [80, 9, 10, 1], k=count
    )
    lines = [f"{key}{'/'.join(rng.choices(WORDS, k=2))}/{rng.randrange(10**5)}\n" for key in keys]
    return ["User-agent: *\n", *lines]


def milliseconds(commands: list[list[str]], rounds: int) -> list[float]:
    """The median time of each command. They take turns, so that a busy machine slows all alike."""
    times: list[list[float]] = [[] for _ in commands]
    for _ in range(rounds):
        for command, taken in zip(commands, times, strict=True):
            started = time.perf_counter()
            run = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
            taken.append(time.perf_counter() - started)
            if run.returncode not in (0, 1):
                sys.exit(f"{command} failed: {run.stderr!r}")
    return [statistics.median(taken) * 1000 for taken in times]


def inputs(folder: Path, count: int) -> dict[str, str]:
    lines = rules(count, random.Random(count))
    paths = {name: folder / f"{name}-{count}" for name in ("OLD", "NEW", "LAYERED", "OUT")}
    paths["OLD"].write_text("".join(lines))
    paths["NEW"].write_text("".join([*lines[:-1], "Allow: /*shop\n"]))
    paths["LAYERED"].write_text(json.dumps("".join(lines)), encoding="utf-16")
    paths["SIGNATURES"] = Path(__file__).parent.parent / "samples/signatures/own.txt"
    return {name: str(path) for name, path in paths.items()}


def main() -> None:
    binary = sys.argv[1]
    with tempfile.TemporaryDirectory() as folder:
        small = str(Path(folder, "small"))
        Path(small).write_text("".join([COMMENTS, *rules(20, random.Random(20)), SITEMAP]))
        theirs, ours = milliseconds([["file", small], [binary, "scan", small]], 300)
        print(f"one small file: file {theirs:.2f} ms, scan {ours:.2f} ms, {theirs / ours:.1f}x")

        counts = (100, 1000, 10_000)
        sizes = [inputs(Path(folder), count) for count in counts]
        print(f"{'ms':34}" + "".join(f"{f'{count:,} rules':>14}" for count in counts))
        for command in COMMANDS:
            runs = [[binary, *(size.get(word, word) for word in command.split())] for size in sizes]
            print(f"{command:34}" + "".join(f"{ms:14.1f}" for ms in milliseconds(runs, 9)))


if __name__ == "__main__":
    main()
