"""Prints every benchmark's table, or those that are named."""

import argparse
import compileall

import changes
import chart
import columns
import commands
import compiling
import generic
import lookups
import regions
import scanning
from common import ROOT, WORK

PARTS = {
    "lookups": lookups.main,
    "columns": columns.main,
    "compiling": compiling.main,
    "generic": generic.main,
    "check": commands.check,
    "releases": commands.releases,
    "scaling": commands.scaling,
    "adopting": commands.adopting,
    "scanning": scanning.main,
    "regions": regions.main,
    "changes": changes.main,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--chart", metavar="SVG", help="draw the last results of 'lookups'")
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    WORK.mkdir(parents=True, exist_ok=True)
    # As pip does for an installed package, even under PYTHONDONTWRITEBYTECODE.
    compileall.compile_dir(ROOT / "src", quiet=1)
    for part in args.parts or PARTS:
        PARTS[part]()
    if args.chart:
        chart.draw(args.chart)
