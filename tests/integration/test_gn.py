"""The GN example's test target. Its build step is in test_builds.py."""

import pytest
from integration.building import REGENERATE, example

pytestmark = pytest.mark.thorough


def test_check_target_fails_while_the_committed_output_is_stale(tmp_path):
    build = example(tmp_path, "gn")
    source = build.source
    build.configure()
    fresh = build.attempt("status_test")
    assert fresh.returncode == 0, f"{fresh.stdout}\n{REGENERATE}"
    assert "no work to do" in build.attempt("status_test").stdout

    for name, old, new in [
        ("schema/status.yaml", "FAILED", "FAILED, LATE"),
        ("schema/status.h", "STATUS_LATE", "STATUS_EARLY"),
        (".clang-format", "IndentWidth: 2", "IndentWidth: 7"),
    ]:
        source.edit(name, old, new)
        assert "status.h: error: stale" in build.failure("status_test")
        assert "status.h: error: stale" in build.failure("status_test")
        assert source.run("generate", "schema/status.yaml").status == 0
        assert "all fresh" in build.attempt("status_test", check=True).stdout
