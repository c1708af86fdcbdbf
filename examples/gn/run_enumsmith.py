"""Runs enumsmith for enumsmith.gni, since a GN action can start only a Python script."""

import argparse
import subprocess
import sys
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--touch", type=Path, help="a file to touch if the command succeeds")
parser.add_argument("command", nargs=argparse.REMAINDER)
args = parser.parse_args()

try:
    status = subprocess.call(args.command)
except OSError as cause:
    sys.exit(f"cannot run {args.command[0]}: {cause.strerror}; set the GN arg enumsmith_program")
if status == 0 and args.touch:
    args.touch.touch()
sys.exit(status)
