"""Only the headers that can define the enums in use are parsed, and the result is the same."""

import pytest

from enumsmith.csource.header_reader import HeaderReader

UNREADABLE = "enum Unreadable { FIRST, MORE(X) };\n#define OPEN {\nint f(Tone t) {\n"


@pytest.fixture
def parsed(monkeypatch):
    names, read = [], HeaderReader._read_alone

    def noting(reader, header):
        names.append(header.source.name)
        return read(reader, header)

    monkeypatch.setattr(HeaderReader, "_read_alone", noting)
    return names


@pytest.mark.parametrize(
    "definition",
    [
        "enum Tone { Low };",
        "typedef enum /* a; b */ { Low } Tone;",
        "using Tone = enum { Low };",
        "enum NAME { Low };",
        "enum JOIN(To, ne) { Low };",
        "DECLARE_TONE",
        "DECLARE(Tone, Low);",
    ],
)
@pytest.mark.parametrize(
    "keys",
    [{"scan": "{paths: inc, only: Tone}"}, {"scan": "inc", "emit": "to_string: {for: Tone}"}],
)
def test_each_way_to_define_an_enum_is_found(scan, parsed, definition, keys):
    macros = """
        #define NAME Tone
        #define JOIN(a, b) a##b
        #define DECLARE_TONE enum Tone { Low };
        #define DECLARE(name, first) enum name { first }
    """
    scan.project.write("inc/macros.h", macros)
    scan.project.write("inc/tone.h", f'#include "macros.h"\n{definition}\n')
    scan.project.write("inc/user.h", UNREADABLE)
    scan.project.write("inc/other.h", '#include "absent.h"\nenum Other { A };\n')
    result = scan.generate(**keys)
    scan.holds('is(Low, "Low")')
    assert "inc/tone.h" in parsed and not {"inc/user.h", "inc/other.h"} & set(parsed)
    assert ("absent.h" in result.err) == ("only" in keys["scan"])


def test_a_header_that_is_not_parsed_still_counts(scan):
    scan.project.write("inc/a.h", "enum Tone { Low,\n#ifdef LOUD\nHigh\n#endif\n};\n")
    scan.project.write("inc/config.h", "#define LOUD\n")
    schema = "{version: 1, scan: {paths: inc, only: Tone}, outputs: {n.cpp: {emit: to_string}}}"
    assert "config.h sets" in scan.project.refuse(schema)
    scan.project.write("inc/config.h", "enum Tone { Other };\n")
    assert "another definition" in scan.project.refuse(schema)


def test_a_definition_that_cannot_be_read_is_still_an_error(scan):
    scan.project.write("inc/a.h", "#ifdef W\nenum Tone { Low };\n#endif\n")
    macro = (
        "#ifdef X\n#define MAKE(n) enum n { A };\n#else\n#define MAKE(n) enum n { B };\n#endif\n"
    )
    scan.project.write("inc/b.h", macro + "MAKE(Tone)\n")
    assert "may declare an enum" in scan.refuse(scan="inc", emit="to_string: {for: Tone}")
    scan.project.edit("inc/b.h", "MAKE(Tone)", "MAKE(Other)\nint f(Tone);")
    scan.generate(scan="inc", emit="to_string: {for: Tone}")


def test_the_type_of_a_column_is_in_use(scan):
    scan.project.write(
        "inc/a.h", "// enumsmith: {columns: {b: {type: B, default: B1}}}\nenum A { A1 };"
    )
    scan.project.write("inc/b.h", "enum B { B1 };")
    scan.project.write("inc/c.h", "enum C { C1 };")
    entry = "D: {columns: {c: {type: C, default: C1}}}"
    scan.project.write("inc/d.h", "enum D { D1 };")
    scan.generate(scan="inc", enums=entry, emit="getter: {for: [A, D]}")
    scan.holds("b(A1) == B1 && c(D1) == C1")


def test_an_unknown_name_is_still_compared_with_all(scan):
    header = "enum Tone { Low };\nenum Unreadable { FIRST, MORE(X) };"
    errors = scan.refuse(header, emit="to_string: {for: Tune}")
    assert "did you mean 'Tone'?" in errors and errors.count("error:") == 1


def test_dump_leaves_out_an_unused_enum_that_it_cannot_read(scan):
    header = "enum Tone { Low };\nenum Other { A };\nenum Unreadable { FIRST, MORE(X) };"
    scan.generate(header, emit="to_string: {for: Tone}")
    result = scan.project.run("dump", "s.yaml")
    assert result.status == 0 and '"Other"' in result.out
    assert "warning: 'Unreadable' is left out" in result.err
