"""Small C and C++ inputs for `audit`, and what to expect of it, whatever its wording."""

import re
from typing import NamedTuple

import pytest

# Where there is no finding and no note, what became of the tables.
SOUND, SKIPPED, UNSEEN = "checked", "skipped", "unseen"
_REPORT = re.compile(r"^(\S+?:\d+):\d+: (warning|note): (.*)", re.MULTILINE)


class Report(NamedTuple):
    severity: str
    at: str | None  # As `file:line`.
    names: list[str]

    def fits(self, given):
        has_names = all(
            name[1:] not in given.names if name[0] == "-" else name in given.names
            for name in self.names
        )
        return has_names and self.severity == given.severity and self.at in (None, given.at)


def warning(names="", at=None):
    """A finding whose message has these names. `-NAME` is one that it must not have."""
    return Report("warning", at, names.split())


def note(names="", at=None):
    return Report("note", at, names.split())


def assert_reports(result, expected):
    """The run gave just these reports, in any order, and the status that follows from them."""
    left = [
        Report(severity, at, re.findall(r"\w+", message))
        for at, severity, message in _REPORT.findall(result.out)
    ]
    for report in expected:
        given = next(filter(report.fits, left), None)
        assert given, f"no {report} in:\n{result.out}{result.err}"
        left.remove(given)
    assert not left, result.out
    assert result.status == any(report.severity == "warning" for report in expected), result


def count(result, what):
    """A number of the last line: that of `checked`, `skipped`, `ignored` or `file`."""
    found = re.search(rf"(\d+) (?:tables? )?{what}", result.out.splitlines()[-1])
    return int(found[1]) if found else 0


def write(project, files):
    """`files` has texts by name, or is the text of t.cpp."""
    for name, text in (files if isinstance(files, dict) else {"t.cpp": files}).items():
        project.write(name, text)


def check(project, files, *expected, options=()):
    """Audits the files. `expected` is all the reports, or one of SOUND, SKIPPED and UNSEEN."""
    write(project, files)
    result = project.run("audit", ".", *options)
    assert_reports(result, [one for one in expected if isinstance(one, Report)])
    fate = SKIPPED if count(result, "skipped") else SOUND if count(result, "checked") else UNSEEN
    assert all(one == fate for one in expected if isinstance(one, str)), result.out
    return result


def cases(table):
    """Runs a test for each `case` of a table, under the name of its rule."""
    return pytest.mark.parametrize("case", table.values(), ids=table)


def enum(members, name="color"):
    """On one line."""
    return f"enum {name} {{ {members} }};\n"


COLOR = enum("RED, GREEN, BLUE")


def function(head, *lines):
    """The head is on its first line, and each of `lines` on one of its own."""
    return f"{head} {{\n" + "".join(f"  {line}\n" for line in lines) + "}\n"


def labelled(members, labels=None):
    """Each of `members` with its name in lower case, and then those of `labels`."""
    return {name: name.rpartition(":")[2].lower() for name in members.split()} | (labels or {})


def arms(members="", arm='return "{}";', **labels):
    return [f"case {name}: {arm.format(text)}" for name, text in labelled(members, labels).items()]


def switch(members="", *, head="name(enum color c)", otherwise='return "?";', **labels):
    """A to-string function. Its first case is on its third line."""
    lines = ["switch (c) {", *arms(members, **labels), f"default: {otherwise}", "}"]
    return function(f"const char* {head}", *lines)


def steps(members="", test='!strcmp(s, "{}")', **labels):
    pairs = labelled(members, labels).items()
    return [f"if ({test.format(text, len(text))}) return {name};" for name, text in pairs]


def parser(members="", *, name="parse", first=(), last="abort();", **options):
    """A chain of comparisons. Its first step is on its second line."""
    return function(f"enum color {name}(const char* s)", *first, *steps(members, **options), last)


def array(labels, name="names", size=""):
    """On one line. `labels` are words, or else the entries as they are written."""
    is_words = re.fullmatch(r"[a-z_ ]+", labels)
    entries = ", ".join(f'"{word}"' for word in labels.split()) if is_words else labels
    return f"static const char* const {name}[{size}] = {{{entries}}};\n"


def indexed(labels, index="c", *, name="names", kind="enum color", first=()):
    """An array, and a function that gives its entries."""
    reader = function(f"const char* name({kind} c)", *first, f"return {name}[{index}];")
    return array(labels, name) + reader


def under(test, code):
    return f"\n#if {test}\n{code}\n#endif\n"


def series(count, start=0):
    """The names of as many members: `M_AA M_AB ...`."""
    letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
    return " ".join(f"M_{letters[n // 26]}{letters[n % 26]}" for n in range(start, start + count))


def long_enum(count):
    return enum(series(count).replace(" ", ", "))
