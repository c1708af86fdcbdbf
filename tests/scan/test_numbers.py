"""A number that reaches a mirror or a template is the compiler's in every build, or unknown."""

import json

import pytest

# Each follows `constexpr int N = 1;`, and gives the scope of E another N, which is 50.
HIDING = {
    "second declarator": "struct S { static constexpr int M = 2, N = 50; @ };",
    "round brackets": "namespace s { constexpr int N(50); @ }",
    "call": "constexpr int f() { return 50; } namespace s { constexpr int N = f(); @ }",
    "unknown type": "namespace s { constexpr decltype(1) N = 50; @ }",
    "attribute": "namespace s { constexpr int N [[maybe_unused]] = 50; @ }",
    "using-declaration": "namespace o { constexpr int N = 50; } namespace s { using o::N; @ }",
    "using-directive": "namespace s { namespace o { enum { N = 50 }; } using namespace o; @ }",
    "base class": "struct B { enum { N = 50 }; }; struct S : B { @ };",
    "base of a class around": "struct B { enum { N = 50 }; }; struct S : B { struct T { @ }; };",
    "unnamed namespace": "namespace s { namespace { constexpr int N = 50; } @ }",
    "inline namespace": "namespace s { inline namespace v { constexpr int N = 50; } @ }",
    "private": "class S { static const int N = sizeof(char[50]); public: @ };",
    "unread enumerator": "namespace s { enum { N = sizeof(char[50]) }; @ }",
    "macro": "#define CONSTANT(n) constexpr int n = 50;\nnamespace s { CONSTANT(N) @ }",
    "default": "#ifndef MAKE\n#define MAKE(n) enum { n = 50 }\n#endif\nstruct S { MAKE(N); @ };",
    "uncertain macro": (
        "#ifdef OLD\n#define MAKE(v) static const int N = v\n"
        "#else\n#define MAKE(v) static constexpr int N = v\n#endif\nstruct S { MAKE(50); @ };"
    ),
    "other header": '#include "inner.hpp"\nnamespace s { @ }',
    "included inside": 'namespace s {\n#include "body.inc"\n@ }',
    "conditional": "namespace s {\n#ifndef OFF\nconstexpr int N = 50;\n#endif\n@ }",
    "macro over it": "#ifndef OFF\n#define N 50\n#endif\n@",
}


def numbers(scan, header, /, **keys):
    """What `dump` gives for the members of the enum E."""
    scan.project.write("a.hpp", header)
    scan.project.write("s.yaml", scan.schema(**keys))
    result = scan.project.run("dump", "s.yaml")
    assert result.status == 0, result.err
    [enum] = [one for one in json.loads(result.out)["enums"] if one["name"] == "E"]
    return [member["value"] for member in enum["members"]]


@pytest.mark.parametrize("form", HIDING)
def test_a_nearer_name_hides_an_outer_one(scan, form):
    scan.project.write("inner.hpp", "namespace s { constexpr int N(sizeof(char[50])); }\n")
    scan.project.write("body.inc", "constexpr int N = 50;\n")
    enum = "enum class E { A = N }; static_assert(int(E::A) == 50);"
    found = numbers(scan, "constexpr int N = 1;\n" + HIDING[form].replace("@", enum))
    assert found in ([50], [None])
    scan.project.compile("-fsyntax-only", "-xc++", "a.hpp", flags=())


@pytest.mark.parametrize(
    "hiding", ["using Tone = ::Loud;", "typedef Loud Tone;", "struct Tone { enum { Top = 7 }; };"]
)
def test_a_type_hides_an_outer_enum(scan, hiding):
    outer = "enum class Tone { Top = 1 }; enum class Loud { Top = 7 };"
    header = f"{outer} namespace s {{ {hiding} enum class E {{ A = int(Tone::Top) }}; }}"
    assert numbers(scan, header) in ([7], [None])


@pytest.mark.parametrize(
    "other",
    [
        "int f(int N);",
        "int x = N;",
        "static_assert(N == 1);",
        "struct T { int N; };",
        "inline int f() { int N = 2; return N; }",
        "template <int N> struct T;",
    ],
)
def test_what_declares_no_name_in_the_scope_hides_none(scan, other):
    header = f"constexpr int N = 1; namespace s {{ {other} enum E {{ A = N }}; int N; }}"
    assert numbers(scan, header) == [1]


@pytest.mark.parametrize(
    ("start", "use"),
    [
        ("#ifndef FIRST\n#define FIRST 100\n#endif", "FIRST"),
        ('#ifndef FIRST\n#define FIRST 100\n#pragma message "default"\n#endif', "FIRST"),
        ("#if !defined(FIRST)\n#define FIRST 100\n#define STEP 1\n#endif", "FIRST"),
        ("#ifndef FIRST\n#define FIRST 100\ntypedef int slot;\n#endif", "FIRST"),
        ("#ifndef FIRST\n#define FIRST 100\n#endif\nconstexpr int First = FIRST;", "First"),
        ("#ifndef FIRST\n#define FIRST 100\n#endif\n#define NEXT (FIRST + 1)", "NEXT"),
        ('#include "default.h"', "FIRST"),
    ],
)
def test_a_default_gives_no_number(scan, start, use):
    scan.project.write("default.h", "#ifndef FIRST\n#define FIRST 100\n#endif\n")
    header = f"#pragma once\n{start}\nenum E {{ A = {use}, B, C, D, F, G, H, I, J }};\n"
    assert set(numbers(scan, header)) == {None}
    assert None not in numbers(scan, header, scan="{paths: a.hpp, defines: {FIRST: '7'}}")
    scan.generate()
    for flags in ([], ["-DFIRST=5"]):
        scan.holds('is(B, "B") && is(J, "J")', flags=flags)


@pytest.mark.parametrize("guard", ["A_HPP", "A_HPP 1", "Anything"])
def test_an_include_guard_is_no_default(scan, guard):
    body = "#define FIRST 100\nenum E { A = FIRST, B };"
    header = f"#ifndef {guard.split()[0]}\n#define {guard}\n{body}\n#endif\n"
    assert numbers(scan, header) == [100, 101]


def test_a_block_with_an_else_is_no_include_guard(scan):
    block = "#ifndef INCLUDE_LOG\n#define INCLUDE_LOG\n#define N 2\n#else\n#define N 4\n#endif"
    assert numbers(scan, f"{block}\nenum E {{ A = N }};\n") == [None]


def test_a_typedef_under_an_if_may_be_a_fallback(scan):
    fallback = "#ifndef HAVE_WORD\ntypedef unsigned short Word;\n%s\n#endif\n%s\n"
    enum = "enum class E : Word { A = Word(-1) };"
    assert numbers(scan, fallback % ("", enum)) == [None]
    assert numbers(scan, fallback % (enum, "")) == [65535]


def test_flags_with_a_default_macro_generate_but_have_no_mirror(scan):
    header = "#ifndef BIT\n#define BIT(n) (1 << (n))\n#endif\nenum E { A = BIT(0), B = BIT(1) };"
    scan.generate(header, enums="E: {flags: true}")
    main = """
        #include "n.hpp"
        #include <cstdio>
        int main() { std::printf("%s %d", to_string(E(A | B)).c_str(), *e_from_string("B|A")); }
    """
    assert scan.project.execute(main) == "A|B 3"
    assert scan.project.execute(main, "-DBIT(n)=(16 << (n))") == "A|B 48"
    said = scan.project.refuse("version: 1\nscan: a.hpp\noutputs: {m.py: {emit: enum}}\n")
    assert "'BIT' may differ between builds" in said and "'defines'" in said


@pytest.mark.parametrize(
    ("members", "values"),
    [
        ("A = BIT(0), B = BIT( 0 ), C = BIT(1)", "16 32 "),
        ("A = BIT(0), B = 1, C = BIT(1)", "16 1 32 "),
        ("A = ONE, B = UNO, C = BIT(1)", "1 7 32 "),
        ("BOTH, C = BIT(1)", "1 7 32 "),
    ],
)
def test_a_default_macro_gives_an_alias_only_by_the_same_text(scan, members, values):
    defaults = {"BIT": "(n) (1 << (n))", "ONE": " 1", "UNO": " 1"}
    header = "".join(f"#ifndef {m}\n#define {m}{text}\n#endif\n" for m, text in defaults.items())
    scan.project.write("a.hpp", f"{header}#define BOTH A = ONE, B = UNO\nenum E {{ {members} }};\n")
    scan.project.generate("version: 1\nscan: a.hpp\noutputs: {n.hpp: {emit: values}}\n")
    main = """
        #include "n.hpp"
        #include <cstdio>
        int main() { for (E value : e_values) std::printf("%d ", value); }
    """
    assert scan.project.execute(main, "-DBIT(n)=(16 << (n))", "-DUNO=7") == values


def test_a_macro_counts_only_where_its_header_comes_first(scan):
    scan.project.write("b.hpp", "#define N 3\nenum Other { X };\n")
    use = "enum E { A = N };\n"
    assert numbers(scan, f"#include <system>\n{use}", scan="[a.hpp, b.hpp]") == [None]
    assert numbers(scan, f'#include "b.hpp"\n{use}') == [3]
    scan.project.write("all.hpp", '#include "b.hpp"\n#include "a.hpp"\n')
    assert numbers(scan, use, scan="[a.hpp, all.hpp]") == [3]


def test_a_constant_of_a_later_include_does_not_count(scan):
    scan.project.write("b.hpp", "namespace s { constexpr int N = 2; }\n")
    header = 'constexpr int N = 1;\nnamespace s { enum E { A = N }; }\n#include "b.hpp"\n'
    assert numbers(scan, header) == [1]


@pytest.mark.parametrize(
    ("enum", "expected"),
    [
        ("enum class E : std::uintptr_t { A = 1u, B = ~A }", [None, None]),
        ("enum class E : std::uintptr_t { A = 1u, B = A << 4 }", [1, 16]),
        ("enum class E : Word { A = 1, B = A - 2 }", [None, None]),
        ("enum class E : unsigned long { A = ~0ul }", [None]),
        ("enum E { A = (std::size_t)-1 > 0xFFFFFFFF }", [None]),
        ("enum E { A = -1L < 1u }", [None]),
        ("enum E { A = 1L << 4, B = 6UL / 2 }", [16, 3]),
        ("enum E { A = INT_MAX }", [None]),
        ("enum E { A = std::numeric_limits<std::uint8_t>::max() }", [255]),
        ("enum E { A = (std::numeric_limits<std::int16_t>::min)() }", [-32768]),
        ("enum E { A = std::numeric_limits<long>::max() }", [None]),
    ],
)
def test_a_number_is_the_same_for_each_width_of_an_unknown_type(scan, enum, expected):
    assert numbers(scan, f"#include <types>\n{enum};\n") == expected


@pytest.mark.parametrize("limit", ["std::numeric_limits<unsigned char>::max()", "INT_MAX"])
def test_a_limit_keeps_the_drift_check(scan, limit):
    scan.generate(f"#include <climits>\n#include <limits>\nenum class E {{ A, B, Z = {limit} }};")
    scan.holds('is(E::Z, "Z")')
    scan.project.edit("a.hpp", "B,", "B, Added,")
    assert "Added" in scan.project.compile("-fsyntax-only", "m.cpp", flags=(), check=False).stderr


def test_a_table_gives_way_where_numbers_are_unknown(scan):
    result = scan.generate("enum E { A = sizeof(int), B };", emit="to_string: {strategy: table}")
    assert "warning: 'E' gets no table" in result.err
    scan.holds('is(B, "B")')
