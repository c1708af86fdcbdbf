"""Outside programs and headers that tests use."""

import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror"]
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
# The programs of the environment under test come first, activated or not.
PATH = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])


def thorough(*values):
    """Parameters that only `--thorough` tries."""
    return pytest.param(*values, marks=pytest.mark.thorough)


def missing(package):
    """Skip for want of a package; where every package should be there, fail."""
    if os.environ.get("ENUMSMITH_NO_SKIP"):
        pytest.fail(f"needs the package {package}")
    pytest.skip(f"needs the package {package}")


def will_compile():
    if os.environ.get("ENUMSMITH_NO_COMPILER"):
        pytest.skip("it compiles")


def need(program, package=None):
    return shutil.which(program, path=PATH) or missing(package or program)


@cache
def _compiles(command, language, text):
    probe = [*command, "-x", language, "-", "-o", os.devnull]
    return subprocess.run(probe, input=text.encode(), capture_output=True).returncode == 0


def need_header(header, package):
    will_compile()
    if not _compiles((need("g++"), "-E"), "c++", f"#include <{header}>\n"):
        missing(package)


def need_libcxx():
    """The command of a compiler whose library has std::format."""
    command = (need("clang++-19", "clang-19"), "-stdlib=libc++")
    if not _compiles((*command, "-std=c++20"), "c++", "#include <format>\nint main() {}\n"):
        missing("libc++-19-dev and libc++abi-19-dev")
    return command


def need_sanitizers(cc):
    if not _compiles((cc, *SANITIZERS), "c", "int main(void) { return 0; }\n"):
        missing("libclang-rt-dev" if "clang" in cc else "libasan")
    return SANITIZERS


def compiler(family, standard):
    """The driver of `family` (gcc or clang) for a standard such as c99 or c++17."""
    will_compile()
    if family == "gcc":
        return need("g++" if "++" in standard else "gcc")
    return need("clang++" if "++" in standard else "clang", "clang")


def run(command, *, cwd=None, check=True, env=None, **options):
    """Run a program to its end. With `check`, a failure shows what it printed."""
    done = subprocess.run(
        [str(word) for word in command],
        cwd=cwd,
        env={**os.environ, "PATH": PATH, **(env or {})},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        **options,
    )
    if check:
        assert done.returncode == 0, f"{command}\n{done.stdout[-4000:]}\n{done.stderr[:6000]}"
    return done
