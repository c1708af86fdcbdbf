"""What the benchmarks share."""

import subprocess
import sys
import time
from itertools import chain
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
WORK = ROOT / "build" / "bench"
ENUMSMITH = [sys.executable, "-m", "enumsmith"]
RELEASE, RELEASE_COMMIT = "0.3.0", "9e668d7"


def run(*command, cwd=None, statuses=(0,)):
    done = subprocess.run(
        [str(word) for word in command], cwd=cwd, capture_output=True, errors="replace"
    )
    if done.returncode not in statuses:
        sys.exit(f"{command[0]} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def seconds(*command, **options):
    start = time.perf_counter()
    run(*command, **options)
    return time.perf_counter() - start


def least_in_turn(rounds, *commands, statuses=(0,)):
    """The least seconds of each, which is a folder and a command. Taking turns evens out noise."""
    times = [
        [seconds(*command, cwd=cwd, statuses=statuses) for cwd, *command in commands]
        for _ in range(rounds)
    ]
    return [min(own) for own in zip(*times, strict=True)]


def last_release():
    """Its command, installed from this repository's history."""
    folder, source = WORK / f"release-{RELEASE_COMMIT}", WORK / "release.tar.gz"
    if not (folder / "bin/enumsmith").exists():
        run(sys.executable, "-m", "venv", folder)
        run("git", "archive", "-o", source, "--prefix=e/", RELEASE_COMMIT, cwd=ROOT)
        run(folder / "bin/pip", "install", source)
    return [folder / "bin/enumsmith"]


def table(title, header, rows):
    """Print a Markdown table."""
    print(f"\n### {title}\n")
    for row in chain([header, ["---", *["---:"] * (len(header) - 1)]], rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
