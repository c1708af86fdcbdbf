"""A header past a limit, or with bytes that no output can hold, is refused and never misread."""

import pytest

from enumsmith.csource import header_reader, includes, macros
from enumsmith.schema import rules

ENUM = "enum E { A };\n"


def numbered(pattern, count):
    return "".join(pattern.format(n, n + 1) for n in range(count))


def in_namespaces(depth):
    return "namespace a {\n" * depth + ENUM + "}" * depth + "enum Outer { B };"


def in_ifs(depth):
    return numbered("#ifndef Q{}\n", depth) + ENUM + "#endif\n" * depth


def after_elifs(count):
    return "#if Q\n" + numbered("#elif Q{}\n", count) + ENUM + "#endif\n"


@pytest.fixture
def small_limits(monkeypatch):
    """To reach the true ones takes seconds."""
    monkeypatch.setattr(includes, "MOST_TOKENS", 1000)
    monkeypatch.setattr(header_reader, "MOST_TOKENS", 1000)
    monkeypatch.setattr(rules, "MOST_MEMBERS", 100)
    monkeypatch.setattr(macros, "_STEPS", 1000)


PAST = {
    "a.hpp: error: the file has more than the limit of 1,000 tokens": ENUM * 200,
    "a.hpp: error: the file has more than the limit of 1,000 directives": "#undef A\n" * 1002,
    "a.hpp: error: the file has more than the limit of 1,000,000 ';'": ENUM + "{};" * 340_000,
    "a.hpp:1:6: error: 'E' has 101 members": f"enum E {{ {numbered('A{},', 101)} }};",
    "a.hpp:41:14: error: at 'M40', the file's macros pass the limit": (
        numbered("#define M{1} M{0} + M{0}\n", 40) + "enum E { A = M40 };"
    ),
    "a.hpp:101:13: error: braces nest deeper than the limit of 100": in_namespaces(101),
    "a.hpp:200:1: error: cannot be sure of 'E': this #if is past the limit": in_ifs(201),
    "a.hpp:1:1: error: cannot be sure of 'E': this #if is past the limit": after_elifs(201),
}


@pytest.mark.parametrize("said", PAST)
def test_past_a_limit(scan, small_limits, said):
    assert said in scan.refuse(PAST[said])


def test_a_file_that_is_too_large(scan):
    assert "a.hpp: error: the file is larger than the limit of 16 MB" in scan.refuse(
        ENUM.encode() + b" " * 2**24
    )


def test_the_deepest_enum_is_read(scan):
    scan.generate(in_namespaces(99))
    scan.holds(f'is({"a::" * 99}A, "A")')


@pytest.mark.parametrize("header", [in_ifs(200), after_elifs(200)], ids=["if", "elif"])
def test_the_longest_condition_is_kept_whole(project, scan, header):
    scan.generate(header)
    assert all(f"Q{n}" in project.read("n.hpp") for n in range(200))


def test_a_long_chain_that_holds_no_enum_does_no_harm(scan):
    scan.generate("#if Q\n" + numbered("#elif Q{0}\n#define BOARD {0}\n", 210) + "#endif\n" + ENUM)
    scan.holds('is(A, "A")')


@pytest.mark.parametrize(
    "header", [b"#if Q == '\xe9'\nenum E { A };\n#endif", b"enum E { Z,\n#if Q\xe9\nA\n#endif\n};"]
)
def test_a_condition_that_is_no_utf8(scan, header):
    assert "the #if around this holds a byte that is not valid UTF-8" in scan.refuse(header)
