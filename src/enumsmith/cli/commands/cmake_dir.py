"""Print the folder of the CMake package."""

from argparse import Namespace
from pathlib import Path

import enumsmith
from enumsmith.cli import console


def run(args: Namespace) -> int:
    console.result((Path(enumsmith.__file__).resolve().parent / "cmake").as_posix())
    return 0
