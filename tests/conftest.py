import pytest
from support.project import Project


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
    parser.addoption("--examples", type=int, default=2, help="batches for each property test")
