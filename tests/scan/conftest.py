import pytest


class Scan:
    """Writes a header and a schema that scans it."""

    def __init__(self, project):
        self.project = project

    def schema(self, scan="a.hpp", enums="", emit="to_string, from_string", more=""):
        listed = f"enums: {{{enums}}}\n" if enums else ""
        return f"version: 1\n{more}\nscan: {scan}\n{listed}outputs:\n  n.hpp: {{emit: [{emit}]}}\n"

    def generate(self, header=None, **keys):
        if header is not None:
            self.project.write("a.hpp", header)
        return self.project.generate(self.schema(**keys))

    def refuse(self, header=None, **keys):
        if header is not None:
            self.project.write("a.hpp", header)
        return self.project.refuse(self.schema(**keys))

    def holds(self, *conditions, flags=()):
        """The compiler proves each. `is(value, text)` compares a label."""
        lines = [
            '#include "n.hpp"',
            "#include <string_view>",
            "#define is(value, text) (std::string_view(to_string(value)) == text)",
            *(f"static_assert({condition});" for condition in conditions),
        ]
        self.project.write("m.cpp", "\n".join(lines) + "\n")
        self.project.compile("-fsyntax-only", *flags, "m.cpp")


@pytest.fixture
def scan(project):
    return Scan(project)
