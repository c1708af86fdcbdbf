"""These tests run under wine, and only through `make test-windows`."""

import os
import shutil
import sys
from pathlib import Path

import pytest
from support.checkout import copy_sources
from support.project import Project
from support.tools import run
from windows.wine import Wine, windows_path

# A folder with a Windows Python 3.11, and a gcc for Windows in Library/mingw-w64.
TOOLS = os.environ.get("ENUMSMITH_WINDOWS_TOOLS")
collect_ignore_glob = [] if TOOLS else ["test_*.py"]


def windows_wheels(folder):
    """Our wheel and those that it needs, so that pip needs no network under wine."""
    sources = copy_sources(folder / "sources").root
    run([sys.executable, "-m", "build", "--wheel"], cwd=sources)
    platform = ["--platform=win_amd64", "--python-version=3.11", "--only-binary=:all:"]
    wanted = [*sources.glob("dist/*.whl"), "cmake", "ninja"]
    run([sys.executable, "-m", "pip", "download", *platform, "--dest", folder / "wheels", *wanted])
    return sorted(folder.glob("wheels/*.whl"))


@pytest.fixture(scope="session")
def wine(tmp_path_factory):
    """A new Windows, with enumsmith, CMake and Ninja on its PATH, in a folder with a space."""
    folder = tmp_path_factory.mktemp("windows")
    venv = folder / "prefix/drive_c/my venv"
    wine = Wine(folder / "prefix", path=[venv / "Scripts"])
    with wine.booted():
        wine.run(Path(TOOLS).resolve() / "python.exe", "-m", "venv", windows_path(venv))
        wheels = map(windows_path, windows_wheels(folder))
        wine.run(venv / "Scripts/python.exe", "-m", "pip", "install", "--no-index", *wheels)
        yield wine


@pytest.fixture(scope="session")
def gcc(wine):
    """The Windows path of a gcc that runs under wine. It has spaces."""
    home = wine.prefix / "drive_c/Program Files/my gcc"
    # The manifest is optional, and gcc fails to link it from a path with spaces.
    no_manifest = shutil.ignore_patterns("default-manifest.o")
    shutil.copytree(Path(TOOLS, "Library/mingw-w64"), home, ignore=no_manifest)
    wine.path.append(home / "bin")  # For its libraries.
    return windows_path(home / "bin/x86_64-w64-mingw32-gcc.exe")


@pytest.fixture
def project(wine, tmp_path):
    """An empty folder on drive C, with a space in its name."""
    root = wine.prefix / "drive_c" / f"my {tmp_path.name}"
    root.mkdir()
    return Project(root)
