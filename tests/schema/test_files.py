"""Schemas as people save them, and at the limits."""

import json
import resource
import sys

import jsonschema
import pytest
import yaml
from support.tools import ROOT, run

from enumsmith import targets
from enumsmith.diagnostics import Report, Source

CLEAN = """version: 1
enums:
  Color:
    values:
      - Red: rot
      - Green: grün
outputs:
  color.hpp:
    emit:
      - enum
      - to_string:
          unknown:
            code: |
              return "?";
"""
SAVES = {
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16-le": CLEAN.encode("utf-16"),
    "utf-16-be": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "trailing spaces": CLEAN.replace("\n", "  \n").encode(),
    "no final newline": CLEAN.rstrip().encode(),
    "markers": f"---\n{CLEAN}...\n".encode(),
    "comments": ("# Colours.\n" + CLEAN.replace("rot", "rot  # German")).encode(),
    "quotes": CLEAN.replace("1", "'1'").replace("rot", '"rot"').encode(),
}


@pytest.mark.parametrize("formatted", ["true", "false"])
@pytest.mark.parametrize("save", SAVES)
def test_any_save_gives_the_same_output(project, save, formatted):
    text = f"format: {formatted}\nenums:"
    project.generate(CLEAN.replace("enums:", text).encode())
    assert '"gr\\303\\274n' in project.read("color.hpp")
    encoding = save if save.startswith("utf-16") else "utf-8"
    project.write("s.yaml", SAVES[save].replace("enums:".encode(encoding), text.encode(encoding)))
    assert project.run("check", "s.yaml") == (0, "1 output checked: all fresh\n", "")


def test_odd_paths_in_the_c_locale(project):
    project.write("élsewhere/real.txt", CLEAN.replace("color.hpp", "färbe.hpp"))
    (project.root / "my schémas").mkdir()
    (project.root / "my schémas/Färbe.YAML").symlink_to("../élsewhere/real.txt")
    plain = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-m", "enumsmith", "generate", "my schémas"]
    assert run(command, cwd=project.root, env=plain).stdout == "wrote my schémas/färbe.hpp\n"
    assert "from Färbe.YAML. DO NOT EDIT." in project.read("my schémas/färbe.hpp")
    assert project.run("check", "my schémas").status == 0


def bomb():
    levels = [f"  - &a{n + 1} [{', '.join([f'*a{n}'] * 10)}]" for n in range(12)]
    return "\n".join(["enums:", "  - &a0 x", *levels])


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: CLEAN + "#" * 2**24, "limit of 16 MB"),
        (
            lambda: CLEAN.replace(
                "      - Red: rot\n", "".join(f"      - M{n}\n" for n in range(50_000))
            ),
            "the limit is 50,000",
        ),
        (lambda: "enums: [" + "a," * 8_000_000 + "]", "1,000,000 YAML nodes"),
        (lambda: "enums: " + "[" * 100_000, "limit of 32 levels"),
        (bomb, "1,000,000 YAML nodes"),
    ],
    ids=["size", "members", "nodes", "nesting", "aliases"],
)
def test_past_a_limit_the_refusal_is_clear_within_a_gigabyte(project, make, cause):
    project.write("s.yaml", make().encode())
    done = run(
        [sys.executable, "-m", "enumsmith", "generate", "s.yaml"],
        cwd=project.root,
        check=False,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30)),
    )
    assert done.returncode == 2 and cause in done.stderr


def test_json_schema_takes_every_schema_here_and_refuses_a_wrong_key(project):
    described = json.loads(project.run("json-schema").out)
    jsonschema.Draft7Validator.check_schema(described)
    validator = jsonschema.Draft7Validator(described)
    paths = [*ROOT.glob("schema/*.yaml"), *ROOT.glob("examples/*/schema/*.yaml")]
    assert len(paths) > 8
    for path in paths:
        validator.validate(yaml.safe_load(path.read_text(encoding="utf-8")))
    assert all(key["description"] for key in described["properties"].values())
    with pytest.raises(jsonschema.ValidationError):
        validator.validate(yaml.safe_load(CLEAN.replace("unknown", "unkown")))


@pytest.mark.parametrize(
    ("rest", "is_valid"),
    [
        ("outputs: {a.hpp: {emit: generic}}", True),
        ("outputs: {a.hpp: {emit: [generic: {namespace: n}]}}", True),
        ("outputs: {a.hpp: {emit: [generic, traits]}}", False),
        ("outputs: {a.hpp: {emit: generic}, a.py: {emit: enum}}", False),
        ("outputs: {a.txt: {template: a.j2}}", False),
        ("outputs: {a.hpp: {emit: generic}}\nregions: .", False),
    ],
)
def test_json_schema_asks_for_enums_only_where_the_reader_does(project, rest, is_valid):
    text = f"version: 1\n{rest}\n"
    validator = jsonschema.Draft7Validator(json.loads(project.run("json-schema").out))
    assert validator.is_valid(yaml.safe_load(text)) == is_valid
    report = Report()
    assert (targets.READER.read(Source("s.yaml", text), report) is not None) == is_valid


def test_reading_for_the_data_seeks_no_function_of_the_users(project):
    project.write("a.hpp", "enum class A { X };\ninline int to_string(A) { return 0; }\n")
    text = "version: 1\nscan: a.hpp\noutputs: {b.hpp: {emit: to_string}}\n"
    for purpose, warnings in (("enums", 1), ("data", 0)):
        report = Report()
        source = Source(str(project.root / "s.yaml"), text)
        schema = targets.READER.read(source, report, purpose=purpose)
        assert [enum.name for enum in schema.enums] == ["A"]
        assert len(report.warnings) == warnings
