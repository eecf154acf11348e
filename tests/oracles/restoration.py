"""Measures how many damaged files `fix --revive` restores, with Google's parser as the judge.

    restoration.py ROBOTSCOPE CORPUS GENERATOR... [--seeds N]

A generator takes `OUT_DIR FILE... --seed N`, and writes NAME.txt and NAME.meant for each damage.
It is given the files of CORPUS whose verdicts `fix --revive` leaves alone, since in the others a
right repair differs from what was written. Exits with 1 unless 97% are restored and none is wrong
with exit code 0.
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from urllib.parse import quote

from jwm.robotstxt.googlebot import RobotsMatcher  # type: ignore[import-untyped]

FILES_PER_SEED = 12
GOAL = 0.97


def revive(binary: str, file: Path) -> subprocess.CompletedProcess[bytes]:
    command = [binary, "fix", str(file), "--revive", "-o", "-"]
    return subprocess.run(command, capture_output=True, check=False)


def verdict(body: bytes, agent: str, url: str) -> bool:
    return bool(RobotsMatcher().OneAgentAllowedByRobots(body, agent, url))


def has_same_verdicts(text: bytes, meant: bytes) -> bool:
    """Asks about the URLs that the rules of either name, but for those in a legacy encoding."""
    agents = re.findall(rb"(?im)^\s*user-agent\s*:\s*([a-z_-]+)", meant)
    paths = re.findall(rb"(?im)^\s*(?:dis)?allow\s*:\s*(/[^\s#]*)", meant)
    ours = re.findall(rb"(?im)^\s*(?:dis)?allow\s*:\s*(/[^\s#%]*)$", text)
    urls = {
        quote(p.replace(b"*", b"x").rstrip(b"$"), safe="/?&=%:;,+@~!'()[]") for p in paths + ours
    }
    some_agents = {a.decode() for a in agents[:4] + agents[-4:]} | {"UnnamedBot"}
    return all(
        verdict(text, agent, url) == verdict(meant, agent, url)
        for agent in some_agents
        for url in (f"https://example.com{path}" for path in urls | {"/"})
    )


def clean_files(binary: str, corpus: Path, seed: int, max_size: int) -> list[Path]:
    files = sorted(file for file in corpus.iterdir() if file.stat().st_size <= max_size)
    random.Random(seed).shuffle(files)
    clean: list[Path] = []
    for file in files:
        body = file.read_bytes()
        if body.isascii() and b"<" not in body and b"Disallow: /" in body:
            repair = revive(binary, file)
            if repair.returncode == 0 and has_same_verdicts(repair.stdout, body):
                clean.append(file)
        if len(clean) == FILES_PER_SEED:
            break
    return clean


def outcome(binary: str, damaged: Path) -> str:
    repair = revive(binary, damaged)
    meant = damaged.with_suffix(".meant").read_bytes()
    if repair.returncode < 2 and has_same_verdicts(repair.stdout, meant):
        return "restored"
    return "wrong with exit 0" if repair.returncode == 0 else "left to the owner"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("corpus", type=Path)
    parser.add_argument("generators", nargs="+")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--max-size", type=int, default=20_000)
    parser.add_argument("--keep", type=Path, help="where to leave the damaged files")
    args = parser.parse_args()

    outcomes: dict[str, Counter[str]] = {generator: Counter() for generator in args.generators}
    with tempfile.TemporaryDirectory() as scratch:
        for seed in range(args.first_seed, args.first_seed + args.seeds):
            files = clean_files(args.binary, args.corpus, seed, args.max_size)
            for generator, counts in outcomes.items():
                folder = (args.keep or Path(scratch)) / f"{Path(generator).stem}-{seed}"
                command = [sys.executable, generator, folder, *files, "--seed", str(seed)]
                subprocess.run(command, check=True)
                for damaged in sorted(folder.glob("*.txt")):
                    result = outcome(args.binary, damaged)
                    counts[result] += 1
                    if result != "restored":
                        print(f"{result}: {folder.name}/{damaged.name}")
    for generator, counts in outcomes.items():
        print(f"{Path(generator).name}: {dict(counts)}")
    total = sum(outcomes.values(), Counter[str]())
    return int(total["restored"] < GOAL * total.total() or total["wrong with exit 0"] > 0)


if __name__ == "__main__":
    sys.exit(main())
