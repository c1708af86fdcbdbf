"""Each fault gets its place, its cause and its fix. `¦` marks the place."""

import pytest
from support.bad_schemas import assert_error, item, members, schema

ERRORS = [
    # Keys and their forms.
    (members("A: {¦lable: a}"), "unknown key 'lable' in the member 'A'", "did you mean 'label'?"),
    (schema("values: A, ¦values: B"), "the key 'values' is repeated", "line 4"),
    (schema("values: A, labels: ¦snake"), "'labels' takes one of", "did you mean 'snake_case'?"),
    (schema("values: A, flags: ¦yes"), "'flags' takes true or false", ""),
    (schema("values: ¦{A: a, B: b}"), "not a mapping", "start each entry with '- '"),
    (schema("values: ¦[]"), "'values' is empty", ""),
    (schema(top="¦namespace:"), "'namespace' has no value", "quote"),
    (members("A: {label: wait, ¦then go}"), "'then go' has no value", "the comma"),
    (schema(top="¦include_dirs: a"), "'include_dirs' cannot apply", "'scan' takes it"),
    (members("A: {if: ¦!defined(X) }"), "as a tag", "quotes"),
    (schema(emit="¦to_str"), "unknown item 'to_str'", "did you mean 'to_string'?"),
    (schema().replace("1", "¦2", 1), "version 2", "upgrade"),
    (members("A: a¦\x01"), "does not allow the character U+0001", "\\u0001"),
    (schema("values: A, ¦[a]: b"), "a key must be text", "quotes"),
    (schema("values: A, <<: [{doc: a}, ¦b]"), "'<<' takes a mapping", ""),
    (schema("values: A, doc: ¦[a]"), "'doc' takes text, not a list", "quote"),
    (schema(top="scan: {paths: a.h, defines: {¦a b: 1}}"), "no macro's name", "NAME(x)"),
    # Members.
    (members("A: {sentinel: true, ¦accept: a}, B"), "never parses", ""),
    (members("A, B: {same_as: A, ¦value: 1}"), "takes its number from", "leave 'value' out"),
    (members("A: {sentinel: true}, ¦B: {same_as: A}"), "alias of the sentinel", "swap"),
    (members("A, ¦A"), "the member 'A' is repeated", ""),
    (members("¦class"), "'class' is a keyword of C++", "'prefix'"),
    (members("¦2D"), "'2D' is no identifier", "'prefix'"),
    (members("A: ¦3"), "could be the number or the label", '{value: 3} for the number, or "3"'),
    (members("¦Add (ND, F32)"), "cuts the text in two", "quotes"),
    (schema().replace("{values: [A, B]}", "\n    values:\n    - ¦A:a"), "no identifier", "'A: a'"),
    (members("A, ¦B: {identifier: A}"), "both have the identifier 'A'", ""),
    (members("A: {same_as: ¦Bee}, Bees"), "which is no member", "did you mean 'Bees'?"),
    (members("A: {same_as: B}, B: {same_as: ¦A}"), "back to itself", ""),
    (members('A: ¦"a\\0"'), "holds a NUL", ""),
    (members("A: ¦" + "é" * 2048), "limit of 4,095 bytes", ""),
    (members("A: x, ¦B: X", emit="enum, from_string: {ignore_case: true}"), "both parse", ""),
    # Numbers.
    (members("A, B: {value: ¦0}"), "'A' and 'B' are both 0", "same_as: A"),
    (members("A: {value: ¦010}"), "leading zero", ""),
    (members("A: {value: ¦1 << 99999999999}"), "does not fit in 64 bits", ""),
    (members("A: {value: 255}, ¦B", "underlying: uint8_t, "), "256, which does not fit", ""),
    (members("A: {value: ¦0x80000000}"), "does not fit 'int'", "'underlying'"),
    (members("¦none, A", "flags: true, "), "a bit of its own", "{value: 0}"),
    (members("¦A: a|b", "flags: true, "), "cannot be spelt", ""),
    (schema("external: true, values: [A, B: {value: ¦1}]", "to_string"), "first member", "guessed"),
    (
        schema("external: true, values: [A: {value: 0, if: X}, ¦B]", "to_string"),
        "follows a member with an 'if'",
        "give it a 'value'",
    ),
    (schema("¦underlying: int, values: A", top="language: c", output="e.h"), "is C", "C99"),
    # Outputs and items.
    (schema(output="¦e.h"), "its 'language'", "language: c"),
    (schema(output="¦../e.hpp"), "leaves the output folder", ""),
    (schema(output="¦e.txt"), "suffix", ".hpp"),
    (schema(keys="¦header: x.hpp, "), "'header' is for source files", ""),
    (schema() + "  ¦./e.hpp: {emit: values}\n", "two outputs have the path", ""),
    (schema() + "  ¦E.hpp: {emit: values}\n", "differ only in letter case", ""),
    (schema(emit="¦to_string"), "no output defines 'E'", "'external'"),
    (item("to_string: {for: ¦e}"), "unknown enum 'e'", "did you mean 'E'?"),
    (item("to_string: {¦match: label}"), "'match' cannot apply", "from_string"),
    (item("to_string: {¦otherwise: x}"), "'otherwise' needs an 'if'", ""),
    (item("to_string: {strategy: table, ¦default_case: true}"), "needs a switch", ""),
    (item("to_string: {name: ¦$name_str}"), "unknown placeholder", "${name}_str"),
    (item("to_string: {¦signature: int f(E value)}"), "inline, static or constexpr", ""),
    (item("from_string: {¦unknown: abort}"), "only with a 'signature'", ""),
    (item("from_string: {¦signature: inline E f(S text)}"), "needs 'unknown'", ""),
    (
        members(
            "A",
            "flags: true, ",
            emit="enum, to_string: {¦signature: static int f(E value)}",
            top="language: c",
            output="e.h",
        ),
        "writes to 'buffer'",
        "these names",
    ),
    (item("formatter: {¦library: std}"), "needs C++20", ""),
    (item("¦ostream", top="language: c", output="e.h"), "'ostream' is for C++", ""),
    (members("e_values", "kind: enum, ", emit="enum, ¦values"), "clashes with the enumerator", ""),
    # Files.
    ("¦", "the file is empty", "'version'"),
    ("¦name: build\non: push\n", "no enumsmith schema", ""),
    (schema() + "¦---\nversion: 1\n", "second YAML document", ""),
    (schema(top="¦<<<<<<< HEAD"), "merge-conflict marker", ""),
    ("version: 1\nenums:\n¦\tE: x\n", "tab as indentation", "spaces"),
    ("version: 1\nformat:¦\u00a0true\nenums: x\n", "no-break space", "plain space"),
    ("version: 1\nenums: &a [¦*a]\n", "a cycle", ""),
    ("enums: " + "[" * 31 + "¦" + "[" * 100, "limit of 32 levels", ""),
]


@pytest.mark.parametrize(("text", "cause", "fix"), ERRORS, ids=[fault[1] for fault in ERRORS])
def test_error(project, text, cause, fix):
    assert_error(project, text, cause, fix)


def test_message_shows_the_line_and_a_caret(project):
    assert project.refuse(members("A: {lable: a}")) == (
        "s.yaml:4:20: error: unknown key 'lable' in the member 'A'\n"
        "    4 |   E: {values: [A: {lable: a}]}\n"
        "      |                    ^~~~~\n"
        "hint: did you mean 'label'?\n"
    )


def test_one_run_reports_the_errors_of_every_schema_and_writes_nothing(project):
    project.write("schema/a.yaml", members("A, A, class", emit="enum, to_str", output="a.hpp"))
    project.write("schema/b.yaml", schema(output="b.hpp"))
    project.write("schema/c.yaml", members("A: 3", output="c.hpp"))
    result = project.run("generate")
    assert (result.status, result.err.count(": error: "), len(project.files())) == (2, 4, 3)


def test_flood_is_cut_short_and_long_lines_are_clipped(project):
    said = project.refuse(members(", ".join(f"{n}x" for n in range(1000))))
    assert said.endswith("... and 950 more errors\n")
    assert max(map(len, said.splitlines())) < 130


def test_legacy_code_page_is_named_with_its_line(project):
    said = project.refuse(members("A: grün").encode("cp1252"))
    assert said.startswith("s.yaml:4:21: error:") and "save as UTF-8" in said


def test_comment_that_may_have_cut_a_label_gets_a_warning(project):
    text = schema().replace(
        "{values: [A, B]}", "\n    values:\n    - A: Pool #2\n    - B: b # Fine"
    )
    said = project.generate(text).err
    assert said.count("warning") == 1 and "'#2' as a comment" in said
