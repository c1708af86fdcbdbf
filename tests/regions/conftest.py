import textwrap

import pytest
from support.project import Project

SCHEMA = "version: 1\nscan: inc\nregions: .\n"


class Marked(Project):
    """A project whose schema scans inc/, and seeks markers in all its files."""

    def enum(self, text, schema=""):
        self.write("inc/e.h", text + "\n")
        self.write("s.yaml", SCHEMA + schema)

    def region(self, name, marker, body):
        """A file that is one region. Its lines are given without the markers."""
        form = {"py": "# {}", "yaml": "# {}", "md": "<!-- {} -->"}.get(name.split(".")[1], "// {}")
        first, last = (form.format(f"enumsmith: {text}") for text in (marker, "end"))
        body = textwrap.dedent(body).lstrip("\n")
        body += "\n" if body and not body.endswith("\n") else ""
        self.write(name, f"{first}\n{body}{last}\n".encode())

    def body(self, name):
        return "".join(self.read(name).splitlines(keepends=True)[1:-1])

    def snapshot(self):
        return {name: (self.root / name).read_bytes() for name in self.files()}

    def unchanged(self, status, *command):
        """Runs a command that may write nothing, and gives what it said."""
        before = self.snapshot()
        result = self.run(*command, "s.yaml")
        assert (result.status, self.snapshot()) == (status, before), result
        return result.out + result.err

    def fresh(self):
        self.unchanged(0, "check")
        self.unchanged(0, "generate")

    def update(self, *options):
        """One `generate` must make stale regions fresh. Gives what it printed."""
        assert self.run("check", "s.yaml").status != 0
        result = self.run("generate", *options, "s.yaml")
        assert result.status == 0, result
        self.fresh()
        return result.out


@pytest.fixture
def marked(tmp_path):
    return Marked(tmp_path)
