import os

import pytest
from support.project import Project

# With --fast, these are left out, and any other test skips where it would compile.
COMPILING = (
    "code",
    "integration",
    "releases",
    "windows",
    "test_packages.py",
    "test_random_headers.py",
)

# Many tests start enumsmith, which is several times as slow if it cannot keep its bytecode.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.fixture
def project(tmp_path):
    """An empty folder in which to write files and run enumsmith."""
    return Project(tmp_path)


@pytest.fixture(autouse=True)
def _plain_environment(monkeypatch):
    # The suite itself may run under GitHub Actions, a git hook or make.
    for name in ("GITHUB_ACTIONS", "GIT_DIR", "GIT_INDEX_FILE", "MAKEFLAGS", "MAKELEVEL"):
        monkeypatch.delenv(name, raising=False)


def pytest_addoption(parser):
    parser.addoption("--examples", type=int, default=1, help="batches for each property test")
    parser.addoption("--thorough", action="store_true", help="also the variants marked so")
    parser.addoption("--fast", action="store_true", help="only the tests that compile nothing")


def pytest_configure(config):
    if config.getoption("--fast"):
        os.environ["ENUMSMITH_NO_COMPILER"] = "1"


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--thorough"):
        items[:] = [item for item in items if not item.get_closest_marker("thorough")]


def pytest_ignore_collect(collection_path, config):
    return (config.getoption("--fast") and collection_path.name in COMPILING) or None
