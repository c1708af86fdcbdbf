"""Outputs from the user's own templates, and the data that they see."""

import json

import jsonschema
import pytest
import yaml
from support.checkout import commit_all
from support.tools import ROOT

SCHEMA = """
    version: 1
    enums:
      Tone:
        external: true
        columns: {items: {type: int, default: 3}}
        values: [Warm, Cool]
    outputs:
      %s: {template: t/main.j2}
"""


def render(project, template, name="out.md"):
    project.write("t/main.j2", template.encode())
    project.generate(SCHEMA % name)
    return project.read(name)


def body(project, template):
    return render(project, template).split("\n", 2)[2]


def dump(project, schema):
    project.write("s.yaml", schema)
    result = project.run("dump", "s.yaml")
    assert result.status == 0, result.err
    return json.loads(result.out)["enums"]


def test_data_of_a_listed_enum(project):
    (unit,) = dump(
        project,
        """
        version: 1
        namespace: si
        enums:
          Unit:
            prefix: k
            kind: enum
            columns:
              scale: {type: float, default: 0.1}
              sign: {type: char, partial: true}
              base: {type: Unit, default: Meter}
              is_long: {type: bool, true_for: [Metre]}
              read: {type: Reader, code: true, default: nullptr}
            values:
              - Metre: {label: m, accept: metre, sign: m}
              - Meter: {same_as: Metre, deprecated: Spell it Metre.}
              - Gram: {unlabelled: true, if: MASS}
              - End: {value: 7, sentinel: true}
              - Last: {same_as: End, sentinel: true}
        outputs:
          si/unit.hpp: {emit: enum}
        """,
    )
    metre, gram = unit["members"]
    assert (unit["include"], unit["underlying"], unit["doc"]) == ('"si/unit.hpp"', "int", None)
    assert (metre["full_name"], metre["label"], metre["accept"]) == ("si::kMetre", "m", ["metre"])
    cells = {"scale": 0.1, "sign": "m", "base": "Metre", "is_long": True, "read": "nullptr"}
    assert metre["cells"] == cells
    assert [(a["word"], a["deprecated"]) for a in metre["aliases"]] == [
        ("Meter", "Spell it Metre.")
    ]
    assert (gram["label"], gram["condition"], gram["cells"]["sign"]) == (None, "MASS", None)
    assert [(s["word"], s["value"]) for s in unit["sentinels"]] == [("End", 7), ("Last", 7)]
    page = (ROOT / "docs/template-data.md").read_text(encoding="utf-8")
    assert [key for key in {**unit, **metre, **unit["columns"][0]} if f"`{key}`" not in page] == []


def test_data_of_scanned_enums(project):
    project.write(
        "e.hpp",
        """
        namespace a { struct B { enum Plain { P = sizeof(long), Q }; }; }
        typedef unsigned char byte;
        #ifdef WIDE
        enum class Small : byte { S = 2 };
        #endif
        enum class Usual { U };
        """,
    )
    plain, small, usual = dump(project, "version: 1\nscan: e.hpp\noutputs: {x.md: {template: t}}")
    assert [plain[key] for key in ("name", "full_name", "namespace")] == [
        "Plain",
        "a::B::Plain",
        "a",
    ]
    assert [(m["full_name"], m["value"]) for m in plain["members"]] == [
        ("a::B::P", None),
        ("a::B::Q", None),
    ]
    assert [enum["underlying"] for enum in (plain, small, usual)] == [None, "unsigned char", "int"]
    assert small["condition"] == "defined(WIDE)"


def test_an_interface_of_the_users_own_compiles(project):
    project.write("inc/e.hpp", "namespace db { enum class Join { Inner, Outer }; }")
    project.write(
        "util.j2",
        """
        {% for enum in enums %}
        #include {{ enum.include }}
        inline const char* name({{ enum.full_name }} v) { switch (v) {
          {% for m in enum.members %}
        case {{ m.full_name }}: return {{ m.label | c_string }};
          {% endfor %}
        } return ""; }
        {% endfor %}
        """,
    )
    project.generate(r"""
        version: 1
        scan: inc
        enums: {Join: {members: {Outer: 'a "b" \ é1??/'}}}
        outputs: {gen/util.hpp: {template: util.j2}}
    """)
    assert "\n  switch (v) {\n" in project.read("gen/util.hpp")
    main = '#include <cstdio>\n#include "gen/util.hpp"\nint main() { puts(name(db::Join::Outer)); }'
    assert project.execute(main, standard="c++11") == 'a "b" \\ é1??/\n'


@pytest.mark.parametrize(
    ("template", "printed"),
    [
        ("{{ enums[0].members[0].cells.items }}", "3"),
        ('{{ "HttpGet" | style("kebab-case") }}', "http-get"),
        ('{{ enums[0].doc or "-" }}{{ enums[0].doc is none }}', "-True"),
        ("{{ [enums[0].doc] | tojson }}{{ 1 if false }}", "[null]"),
        ('{{ enums | selectattr("doc", "none") | list | length }}', "1"),
        ('a\r\nb{{ "\\r\\r\\n" }}', "a\nb\n"),
    ],
)
def test_what_a_template_prints(project, template, printed):
    assert body(project, template) == printed
    assert project.run("check", "s.yaml").status == 0


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("{{ enums[0].membrs }}", "did you mean 'members'?"),
        ("{{ nothing }}", "'nothing' is undefined"),
        ("{{ nothing | tojson }}", "'nothing' is undefined"),
        ("{{ [nothing] }}", "'nothing' is undefined"),
        ("{{ none }}", "null"),
        ("{{ enums[0].doc }}", "'doc' is null"),
        ('{{ "x" ~ enums[0].doc }}', "'doc' is null"),
        ("{{ enums[0].doc | upper }}", "'doc' is null"),
        ("{{ enums[0].doc | c_string }}", "'doc' is null"),
        ('{{ enums[0].members | join(",", "value") }}', "'value' is null"),
        ('{{ enums | map(attribute="name") }}', "generator"),
        ('{{ "a" | style("snake") }}', "unknown style"),
        ("{{ [1, 2] | random }}", "random"),
        ("{% for %}", "Expected an expression"),
        ("{{ 1 // 0 }}", "by zero"),
        ('{{ "\\ud800" ~ banner }}', "surrogates"),
        ("{{ enums.__class__ }}", "unsafe"),
        ('{% include "../s.yaml" ignore missing %}', "'../s.yaml'"),
        ('{% import "gone.j2" as gone %}', "t/gone.j2"),
        ('{% include "main.j2" %}', "using itself"),
        ('{{ "x" * 10**12 }}', "64 MB"),
        ('{% for _ in range(70) %}{{ "x" * 10**6 }}{% endfor %}', "64 MB"),
    ],
)
def test_an_error_has_the_templates_line(project, line, said):
    project.write("t/main.j2", f"one\n{line}\n")
    errors = project.refuse(SCHEMA % "out.md")
    assert errors.startswith("t/main.j2:2:1: error") and said in errors.replace(line, "")


def test_an_error_in_an_imported_file_has_its_place(project):
    project.write("t/main.j2", '{% from "parts/row.j2" import row %}{{ row() }}')
    project.write("t/parts/row.j2", "{% macro row() %}\n\n{{ enums[1].name }}{% endmacro %}")
    assert project.refuse(SCHEMA % "out.md").startswith("t/parts/row.j2:3")
    project.write("t/parts/row.j2", b"\n\xff")
    assert project.refuse(SCHEMA % "out.md").startswith("t/parts/row.j2:2")


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("t/main.j2", "gone.j2", "s.yaml:8:22: error: found no template"),
        ("main.j2", "main.j2, emit: enum", "either 'template' or 'emit'"),
        ("main.j2", "main.j2, for: Tome", "did you mean 'Tone'?"),
        ("out.md", "t/main.j2", "is itself an output"),
    ],
)
def test_errors_in_the_schema(project, old, new, said):
    project.write("t/main.j2", "{{ banner }}")
    assert said in project.refuse((SCHEMA % "out.md").replace(old, new))


def test_no_template_changes_the_data_of_another(project):
    project.write("t/main.j2", "{{ enums[0].members.pop().word }}")
    project.generate(SCHEMA % "a.md" + "      b.md: {template: t/main.j2}")
    assert project.read("a.md").endswith("Cool") and project.read("b.md").endswith("Cool")


@pytest.mark.parametrize(
    ("name", "template", "start"),
    [
        ("a.rs", "x", "// Code"),
        ("a.md", "x", "<!-- Code"),
        ("CMakeLists.txt", "x", "# Code"),
        ("a.yaml", "enums: []", "# Code"),
        ("a.hpp", "", "// Code"),
        ("a.h", "/* {{ banner }} */\n", "/* Code"),
        ("a.json", '{"about": "{{ banner }}", "n": 1}', '{"about": "Code'),
    ],
)
def test_an_output_is_checked_and_pruned(project, name, template, start):
    project.write(".clang-format", "ColumnLimit: 30")
    assert render(project, template, name).startswith(start)
    assert project.run("check", ".").status == 0
    project.edit("s.yaml", name, "other.md")
    assert "orphaned" in project.run("check", ".").out
    assert project.run("generate", "--prune", ".").status == 0
    assert name not in project.files()


@pytest.mark.parametrize(
    ("name", "template", "status"),
    [
        ("a.sh", "#!/bin/sh\n# {{ banner }}\n", 1),
        ("a.xml", '<?xml version="1.0"?>\n<!-- {{ banner }} -->\n', 1),
        ("a.md", "---\ntitle: A\n---\n\n<!-- {{ banner }} -->\n", 1),
        ("a.java", "/*\n * A licence.\n *\n * {{ banner }}\n */\n", 1),
        ("a.json", '{\n    "about": "{{ banner }}",\n', 1),
        # It might be a quotation, so it gets only a warning.
        ("a.bat", "@echo off\nrem {{ banner }}\n", 0),
    ],
)
def test_an_orphan_with_a_lower_banner_is_reported_and_not_pruned(project, name, template, status):
    render(project, template + "{{ enums[0].members[1].label }}\n", name)
    project.edit("s.yaml", "Cool", "Cold")
    assert project.run("generate", "s.yaml").status == 0 and "Cold" in project.read(name)
    project.edit("s.yaml", name, f"new_{name}")
    assert project.run("generate", "--prune", "s.yaml").err.startswith(f"{name}: warning")
    assert name in project.files()
    for command in (["check"], ["hook", "--prune"]):
        result = project.run(*command, "s.yaml")
        assert result.status == status and f"{name}: " in result.out + result.err
    (project.root / "s.yaml").rename(project.root / "t.yaml")
    project.run("generate", "t.yaml")
    result = project.run("check", "t.yaml")
    assert result.status == status and "s.yaml, no longer exists" in result.out + result.err


@pytest.mark.parametrize("text", ["# Title\n\n```\n// %s\n```\n", "Each starts with `%s`\n"])
def test_a_page_that_quotes_a_banner_is_not_ours(project, text):
    render(project, "Text")
    project.write("notes.md", text % "Code generated by enumsmith from s.yaml. DO NOT EDIT.")
    assert project.run("generate", "--prune", "s.yaml") == (0, "", "")
    assert "--force" in project.refuse(SCHEMA % "notes.md")


@pytest.mark.parametrize(
    ("name", "template"),
    [("a.json", "[]"), ("a.txt", "\n" * 20 + "{{ banner }}"), ("a.sh", "#!/bin/sh\n")],
)
def test_a_template_must_place_a_banner_that_we_cannot(project, name, template):
    project.write("t/main.j2", template.encode())
    assert "print {{ banner }}" in project.refuse(SCHEMA % name)


def test_templates_are_inputs_of_builds_and_of_the_hook(project):
    project.write("t/row.j2", "one")
    render(project, '{% include "row.j2" %}')
    project.run("generate", "s.yaml", "--depfile", "deps")
    assert "t/row.j2" in project.read("deps")
    commit_all(project)
    project.write("t/row.j2", "two")
    assert project.run("check", "s.yaml").status == 1
    assert project.run("hook", "--check", "s.yaml").status == 0
    project.git("add", "t/row.j2")
    assert project.run("hook", "--check", "s.yaml").status == 1
    project.run("generate", "s.yaml")
    project.git("add", "out.md")
    project.git("rm", "-q", "--cached", "t/row.j2")
    assert "git add t/row.j2" in project.run("hook", "s.yaml").out


def test_editors_accept_a_template_under_any_suffix(project):
    described = json.loads(project.run("json-schema").out)
    for name in ("a.md", "a.hpp", "a.py"):
        jsonschema.validate(yaml.safe_load(SCHEMA % name), described)
