"""What the benchmarks share."""

import subprocess
import sys
import time
from itertools import chain
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
WORK = ROOT / "build" / "bench"
ENUMSMITH = [sys.executable, "-m", "enumsmith"]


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


def release(commit):
    """The command of an earlier release, installed from this repository's history."""
    folder = WORK / f"release-{commit}"
    if not (folder / "bin/enumsmith").exists():
        run(sys.executable, "-m", "venv", folder)
        run("git", "archive", "-o", folder / "source.tar.gz", "--prefix=e/", commit, cwd=ROOT)
        run(folder / "bin/pip", "install", folder / "source.tar.gz")
    return folder / "bin/enumsmith"


def table(title, header, rows):
    """Print a Markdown table."""
    print(f"\n### {title}\n")
    for row in chain([header, ["---", *["---:"] * (len(header) - 1)]], rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
