"""Python outputs: run, linted, and compared with the compiled C++."""

import random
import runpy
import sys

import pytest
from support.compiled import Compiled, as_yaml
from support.messages import assert_reported
from support.probing import call_getter, calls_for, numbers_to_try, texts_to_try, write_header
from support.random_schemas import draw_model
from support.tools import run

ENUMS_A_COMPILE = 16
SHOWCASE = """
    version: 1
    namespace: bank
    enums:
      Coin:
        doc: A "coin", with a \\ and three \"\"\" quotes
        prefix: COIN_
        labels: lowercase
        columns:
          cents: {type: int, doc: "Its worth.\\nIn cents."}
          name: {type: text, partial: true}
          real: {type: float, default: 0.1}
          next: {type: Coin, default: Count}
          is_silver: {type: bool, true_for: [Dime]}
          mint: {type: Mint*, code: true, default: nullptr}
        values:
          - None: [0]
          - Dime: {value: 4, cents: 10, name: Roosevelt, next: 25c, accept: ten}
          - Ten: {same_as: Dime, deprecated: Say Dime.}
          - Deca: {same_as: Ten}
          - 25c: {cents: 25, doc: '"Two bits"'}
          - label: {cents: -1, unlabelled: true, if: WITH_TOKENS}
          - Count: {sentinel: true}
      Vault::Access:
        external: vault.h
        flags: true
        columns: {sign: char}
        values: [Read: {value: 1, sign: r}, Write: [w], Both: {value: [Read, Write], sign: b}]
    outputs:
      coins.py: {preamble: "# Copyright the bank.", emit: enum}
      long.py: {emit: {enum: {for: Coin, names: identifier}}}
"""


def mirror(project, name="m.py"):
    return runpy.run_path(str(project.root / name))


def lint(project, *names):
    python = [sys.executable, "-m"]
    run([*python, "ruff", "check", "--isolated", *names], cwd=project.root)
    run([*python, "ruff", "format", "--isolated", "--check", *names], cwd=project.root)
    run([*python, "mypy", "--strict", "--python-version=3.10", *names], cwd=project.root)


def schema(enums, emit="enum"):
    return f"version: 1\nenums: {{{enums}}}\noutputs: {{m.py: {{emit: {emit}}}}}\n"


def test_members_labels_and_columns(project):
    project.generate(SHOWCASE)
    coin, access = map(mirror(project, "coins.py").get, ["Coin", "Access"])
    assert [(m.name, m.value) for m in coin] == [
        ("None_", 0),
        ("Dime", 4),
        ("_25c", 5),
        ("label_", 6),
    ]
    assert coin.Ten is coin.Deca is coin.Dime
    assert [m.label for m in coin] == ["none", "dime", "25c", "<unknown>"]
    assert coin.from_label("ten") is coin.from_label("deca") is coin.Dime
    with pytest.raises(ValueError, match="unknown Coin: 'count'"):
        coin.from_label("count")

    assert (coin.Dime.cents, coin.Dime.name_, coin.None_.name_) == (10, "Roosevelt", None)
    assert [m.is_silver for m in coin] == [False, True, False, False]
    assert (coin.Dime.next, coin.None_.next) == (coin._25c, 7)
    assert 0 < abs(coin.Dime.real_ - 0.1) < 1e-8  # As a float holds it.
    assert not hasattr(coin.Dime, "mint")
    with pytest.raises(AttributeError):
        coin.Dime.cents = 11
    assert coin.__doc__ == 'A "coin", with a \\ and three """ quotes'

    assert (access.Read | access.Write).label == "Both"
    assert access.from_label("Write | 0x40").label == "Write|0x40"
    assert mirror(project, "long.py")["Coin"].COIN_25c == 5


def test_passes_the_linters_and_needs_no_fmt_off(project):
    project.generate(SHOWCASE)
    project.write("bare.py", project.read("coins.py").replace("# fmt: off\n", "").encode())
    lint(project, "coins.py", "long.py", "bare.py")


def test_names_that_hide_what_the_module_uses(project):
    project.generate("""
        version: 1
        enums:
          Type:
            columns: {float: float, classmethod: bool, dict: dict, str: {type: text, default: s}}
            values: [Type: [1, true, a], int: [2, false, b], property: [3, true, a]]
          dict: {values: [a, b, enum, _TYPE_LABELS]}
          self: {flags: true, columns: {own: {type: self, default: x}}, values: [x, ValueError]}
          annotations: {values: [mro, bit_count, match, _]}
          _join: {values: [a]}
        outputs: {m.py: {emit: enum}}
    """)
    found = mirror(project)
    kind = found["Type"].from_label("int")
    assert (kind.float, kind.classmethod, kind.dict, kind.str) == (2.0, False, found["dict"].b, "s")
    assert (found["self"](3).label, found["self"](3).own.name) == ("x|ValueError", "x")
    assert [m.name for m in found["annotations_"]] == ["mro_", "bit_count_", "match", "_"]
    project.generate(schema("E: {values: [int, float]}").replace("m.py", "unused.py"), "u.yaml")
    lint(project, "m.py", "unused.py")


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (schema("E: {external: e.h, values: [A]}"), "s.yaml:2:9 'm.py' 'E' numbers"),
        (schema("E: {prefix: P, values: [_a_]}"), "s.yaml:2:33 '_a_' Python"),
        (schema("E: {prefix: P, values: [__a]}"), "s.yaml:2:33 '__a' Python"),
        (schema("E: {prefix: P, values: [1_]}"), "s.yaml:2:33 '_1_' Python"),
        (schema("E: {values: [None, None_]}"), "s.yaml:2:28 'None' 'None_'"),
        (schema("E: {columns: {a: int}, values: [a: [1]]}"), "s.yaml:2:41 column member 'a'"),
        (schema("E: {values: [A: x, B: x]}"), "s.yaml:2:28 'A' 'B'"),
        (
            schema("E: {values: [A]}, 'S::E': {external: s.h, values: [A: {value: 0}]}"),
            "s.yaml:2:27 'E' 'S::E' 'm.py'",
        ),
        (
            schema("E: {columns: {f: F}, values: [A: [B]]}, F: {values: [B]}", "{enum: {for: E}}"),
            "s.yaml:3:32 'f' 'F' 'for'",
        ),
        (schema("E: {values: [A]}", "enum, preamble: /* MIT */"), "s.yaml:3:11 'preamble'"),
        (
            schema("E: {values: [A]}, F: {values: [A]}", "{enum: {name: G}}"),
            "s.yaml:3:32 'name' 'for'",
        ),
        (schema("E: {values: [A]}", "{enum: {name: a.b}}"), "s.yaml:3:38 'a.b' identifier"),
        (schema("E: {values: [A]}", "{enum: {name: class}}"), "s.yaml:3:38 'class' reserved"),
        (schema("E: {values: [A]}", "{enum: {name: enum}}"), "s.yaml:3:38 'enum' reserved"),
        (schema("E: {values: [A]}", "[enum, enum: {name: F}]"), "s.yaml:3:31 'E' 'm.py'"),
        (
            schema(
                "E: {values: [A]}, F: {values: [A]}", "[enum: {for: E, name: F}, enum: {for: F}]"
            ),
            "s.yaml:2:27 'E' 'F'",
        ),
        (schema("E: {values: [A]}", "to_string"), "s.yaml:3:24 'to_string'"),
        (schema("E: {values: [A]}", "enum, header: m.h"), "s.yaml:3:30 'header'"),
    ],
)
def test_refusals(project, text, complaint):
    assert_reported(project.refuse(text), complaint)


def test_name_tells_two_enums_apart(project):
    enums = """
        Kind: {columns: {other: 'S::Kind'}, values: [A: [B]]},
        'S::Kind': {external: s.h, flags: true, values: [B: {value: 2}]}"""
    items = "[enum: {for: Kind}, enum: {for: 'S::Kind', name: str}]"
    project.generate(schema(enums, items).encode())
    found = mirror(project)
    assert found["Kind"].A.other is found["str"].from_label("B")
    lint(project, "m.py")


def test_inverting_flips_only_the_named_bits(project):
    project.generate(schema("F: {flags: true, values: [A, B: {value: 4}, M: {value: 0x30}]}"))
    flags = mirror(project)["F"]
    assert [~flags(number) for number in (0, 1, 0x35, 0x4A)] == [0x35, 0x34, 0, 0x7F]
    assert isinstance(~flags.A, flags) and ~~flags.A is flags.A


def test_counted_numbers_are_the_same_under_review(project):
    enums = """
        E: {values: [A: {value: -2}, S: {sentinel: true}, B, Z: {same_as: A}, C]},
        F: {flags: true, values: [N: {value: 0}, A, B, AB: {value: [A, B]}, C]}"""
    project.generate((schema(enums) + "optimize: review").encode())
    assert mirror(project)["E"].__members__ == {"A": -2, "B": 0, "C": 1, "Z": -2}
    assert mirror(project)["F"].__members__ == {"N": 0, "A": 1, "B": 2, "AB": 3, "C": 4}


def test_is_not_where_an_enum_is_defined(project):
    text = schema("E: {values: [A]}").replace("{m.py", "{e.hpp: {emit: to_string}, m.py")
    assert "no output defines 'E'" in project.refuse(text)


def test_is_checked_and_pruned_like_any_output(project):
    project.generate(schema("E: {values: [A]}"))
    assert project.read("m.py").startswith("# Code generated by enumsmith from s.yaml.")
    project.edit("s.yaml", "[A]", "[A, B]")
    assert "m.py: error: stale" in project.run("check", "s.yaml").out
    project.edit("s.yaml", "m.py", "n.py")
    project.run("generate", "--prune", "s.yaml")
    assert project.files() == ["n.py", "s.yaml"]


def test_compat_sees_members_renamed_in_python_alone(project):
    project.write("old.yaml", schema("E: {prefix: E_, values: [A]}"))
    project.write("new.yaml", schema("E: {prefix: E_, values: [A]}", "{enum: {names: identifier}}"))
    assert "'E.A' of 'E' is removed" in project.run("compat", "old.yaml", "new.yaml").out


def draw_mirrored(chance, name):
    """An enum whose members all exist in C++, with the default parser and getters."""
    while not (model := draw_model(chance, name, is_c=False)).numbered:
        pass
    model.ignore_case = model.identifiers = False
    for member in model.members:
        member.condition = member.condition and "1"
    for column in model.columns:
        if column.type not in ("code", name):
            column.unknown = None
    return model


def compare(model, enum, python):
    def in_python(text):
        try:
            return python.from_label(text)
        except ValueError:
            return None

    members = [member for member in model.members if not member.sentinel]
    assert {m.name: m.number for m in members} == python.__members__
    assert [python[m.name] for m in members if not m.alias_of] == enum.values()
    for number in numbers_to_try(model, enum) if model.flags else enum.values():
        value, row = python(number), model.rows.get(number)
        assert value.label == enum.print(number)
        for column in (column for column in model.columns if column.type != "code"):
            has_cell = column.default is not None or (row and row.name in column.cells)
            cell = call_getter(enum, column, number) if has_cell else None
            assert getattr(value, column.name) == cell, column.name
    for data in texts_to_try(model):
        assert in_python(data.decode(errors="surrogateescape")) == enum.parse(data), data


def test_agrees_with_the_compiled_cpp(project, request):
    modules = []
    for example in range(request.config.getoption("--examples")):
        chance = random.Random(f"mirror {example}")
        batch = [draw_mirrored(chance, f"E{i}") for i in range(ENUMS_A_COMPILE)]
        write_header(project, batch, is_c=False)
        keys, options = {m.name: m.keys() for m in batch}, {m.name: m.options() for m in batch}
        modules.append(f"m{example}.py")
        outputs = {modules[-1]: {"emit": "enum"}}
        top = {"version": 1, "optimize": ["speed", "review"][example % 2]}
        project.generate(as_yaml({**top, "enums": keys, "outputs": outputs}))
        classes = mirror(project, modules[-1])
        calls = {model.name: calls_for(model, is_c=False) for model in batch}
        with Compiled(project, keys, options, calls=calls) as enums:
            for model in batch:
                compare(model, enums[model.name], classes[model.name])
    lint(project, *modules)
