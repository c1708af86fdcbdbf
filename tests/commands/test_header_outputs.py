"""`$header`: one output for each scanned header that has an enum."""

import pytest

TRAITS = "$header.enums.hpp: {emit: traits}"


def schema(scan="inc", output=TRAITS, more="output_dir: out"):
    return f"version: 1\nscan: {scan}\n{more}\noutputs:\n  {output}\n"


def written(project):
    return [name.removeprefix("out/") for name in project.files() if name.startswith("out/")]


@pytest.fixture
def tree(project):
    project.write("inc/a.h", "#pragma once\nenum Tone { LOW };\n")
    project.write("inc/net/b.v2.hpp", '#pragma once\n#include "../a.h"\nenum Gear { SLOW };\n')
    project.write("inc/plain.h", "int f(void);\n")
    return project


@pytest.mark.parametrize(
    ("scan", "stems"),
    [
        ("inc", ["a", "net/b.v2"]),
        (".", ["inc/a", "inc/net/b.v2"]),
        ("inc/n*/*.hpp", ["net/b.v2"]),
        ("inc/**/*.hpp", ["net/b.v2"]),
        ("[inc/net/b.v2.hpp, inc]", ["a", "b.v2"]),
        ("{paths: <net/*.hpp>, include_dirs: inc}", ["net/b.v2"]),
        ("{paths: inc, skip: Tone}", ["net/b.v2"]),
    ],
)
def test_names(tree, scan, stems):
    tree.generate(schema(scan))
    assert written(tree) == [f"{stem}.enums.hpp" for stem in stems]
    assert tree.run("check", "s.yaml").status == 0


def test_each_has_its_own_enums_in_every_kind_of_output(tree):
    tree.write("page.j2", "{% for enum in enums %}{{ enum.name }} {{ enum.include }}{% endfor %}")
    outputs = """src/$header.cpp:
            header: api/$header_names.hpp
            emit: [to_string, ostream: {for: Gear}]
  ${header}.py: {emit: [enum: {for: Tone}]}
  docs/$header.md: {template: page.j2}"""
    tree.generate(schema(output=outputs))
    assert tree.read("out/docs/net/b.v2.md").endswith('Gear "../../../inc/net/b.v2.hpp"')
    assert [name for name in written(tree) if name.endswith(".py")] == ["a.py"]
    assert "Gear" not in tree.read("out/src/a.cpp") + tree.read("out/api/a_names.hpp")
    main = """
        #include <iostream>
        #include "out/api/a_names.hpp"
        #include "out/api/net/b.v2_names.hpp"
        int main() { std::cout << to_string(LOW) << SLOW; }
    """
    assert tree.execute(main, "out/src/a.cpp", "out/src/net/b.v2.cpp") == "LOWSLOW"


def test_an_edit_rewrites_only_the_output_of_its_header(tree):
    tree.generate(schema(output=TRAITS + "\n  enumsmith.hpp: {emit: generic}"))
    tree.write("inc/0.h", "enum First { ONE };\n")
    assert tree.run("generate", "s.yaml").out == "wrote out/0.enums.hpp\n"


@pytest.mark.parametrize("guard", ["", ", include_guard: pragma"])
@pytest.mark.parametrize("first", ["inc/a.hpp", "inc/a.enums.hpp"])
def test_a_header_includes_its_own_output(project, guard, first):
    header = '#pragma once\nenum Tone { LOW };\n#include "a.enums.hpp"\n'
    project.write("inc/a.hpp", header + "static_assert(to_string(LOW)[0] == 'L');\n")
    output = f"inc/$header.enums.hpp: {{emit: to_string{guard}}}"
    assert project.generate(schema(output=output, more="")).err == ""
    assert project.run("check", "s.yaml").status == 0
    project.write("m.cpp", f'#include "{first}"\n#include "{first}"\n')
    project.compile("-fsyntax-only", "m.cpp")


def test_an_output_with_the_name_of_its_header_does_not_include_itself(tree):
    tree.generate(
        schema("{paths: inc, include_dirs: inc}", "$header.h: {language: c, emit: values}")
    )
    assert '#include "../inc/a.h"' in tree.read("out/a.h")
    assert tree.run("check", "s.yaml").status == 0


@pytest.mark.parametrize("options", [[], ["--out-dir", "out"]])
def test_orphans_are_found_in_folders_that_have_no_output_left(tree, options):
    tree.write("s.yaml", schema(more="" if options else "output_dir: out"))
    tree.run("generate", "s.yaml", *options)
    tree.write("out/net/mine.enums.hpp", "// By hand.\n")
    for name in ("inc/net/b.v2.hpp", "inc/a.h"):
        tree.write(name, "#pragma once\n")
        assert "orphaned" in tree.run("check", "s.yaml", *options).out
        assert tree.run("generate", "--prune", "s.yaml", *options).status == 0
    assert written(tree) == ["net/mine.enums.hpp"]
    assert tree.run("check", "s.yaml", *options).status == 0


def test_the_hook_asks_for_a_new_output_and_for_the_end_of_an_old_one(tree):
    tree.generate(schema())
    tree.git("init", "-q")
    tree.git("add", ".")
    tree.git("commit", "-qm", "First")
    tree.write("inc/plain.h", "enum New { BORN };\n")
    tree.write("inc/net/b.v2.hpp", "\n")
    tree.git("add", ".")
    result = tree.run("hook", "--prune", "s.yaml")
    assert result.status == 1
    assert written(tree) == ["a.enums.hpp", "plain.enums.hpp"]
    tree.git("add", ".")
    assert tree.run("hook", "s.yaml").status == 0


def test_a_listed_enum_goes_with_the_header_whose_enum_it_replaces(tree):
    listed = "enums: {Tone: {external: inc/a.h, kind: enum, values: [LOW: quiet]}}"
    tree.generate(schema(more=f"output_dir: out\n{listed}"))
    assert '"quiet"' in tree.read("out/a.enums.hpp")


def test_inputs_are_those_that_can_change_the_list(tree):
    def inputs():
        listed = tree.run("outputs", "--inputs", "s.yaml").out.splitlines()
        return [name.removeprefix(tree.root.as_posix() + "/") for name in listed]

    tree.write("s.yaml", schema(output="all.hpp: {emit: traits}"))
    assert inputs() == ["s.yaml"]
    tree.write("s.yaml", schema())
    assert inputs() == ["s.yaml", "inc/a.h", "inc/net/b.v2.hpp", "inc/plain.h"]


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"scan": "[inc, more]"}, "inc/a.h and more/a.hpp both give 'a'"),
        (
            {
                "scan": "{paths: <a.h>, include_dirs: inc}",
                "output": "$header.h: {language: c, emit: values}",
            },
            "would hide <a.h>",
        ),
        ({"output": "$header.cpp: {header: all.hpp, emit: to_string}"}, "both in the output's"),
        ({"output": "all.cpp: {header: $header.hpp, emit: to_string}"}, "both in the output's"),
        ({"output": "$header.hpp: {include_guard: G, emit: to_string}"}, "one include guard"),
        ({"output": "inc/$header.hpp: {emit: to_string}", "more": ""}, "would replace the header"),
        (
            {"output": "$header.hpp: {emit: enum}", "more": "enums: {Own: {values: [A]}}"},
            "no scanned header defines 'Own'",
        ),
    ],
)
def test_refusals(tree, keys, said):
    tree.write("more/a.hpp", "enum Other { ONE };\n")
    assert said in tree.refuse(schema(**keys))


def test_it_needs_a_scan(project):
    own = "version: 1\nenums: {E: {values: [A]}}\noutputs: {$header.hpp: {emit: enum}}"
    assert "needs a 'scan'" in project.refuse(own)


def test_a_shared_build_folder_loses_no_output_of_another_schema(tree):
    tree.write("one/s.yaml", schema("../inc/a.h", more=""))
    tree.write("two/s.yaml", schema("../inc/net", more=""))
    for name in ("one", "two"):
        assert tree.run("generate", "--prune", "--out-dir", "out", f"{name}/s.yaml").err == ""
    assert written(tree) == ["a.enums.hpp", "b.v2.enums.hpp"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("enum Mode { FAST };", "enum Mode { FAST };"),
        ("#ifdef A\nenum Mode { FAST };\n#endif", "#ifdef B\nenum Mode { SAFE, FAST };\n#endif"),
    ],
)
def test_two_headers_that_define_one_enum_each_get_it(project, first, second):
    project.write("inc/A.h", first + "\n")
    project.write("inc/B.h", second + "\n")
    project.generate(schema(output="$header.hpp: {emit: [to_string, traits]}"))
    for own, other in ("AB", "BA"):
        assert f"{other}.h" not in project.read(f"out/{own}.hpp")
        project.write("m.cpp", f'#include "out/{own}.hpp"\nstatic_assert(*to_string(FAST) == 70);')
        project.compile("-fsyntax-only", f"-D{own}", "m.cpp")


def test_a_header_includes_its_own_output_through_another(project):
    header = '#pragma once\nenum Tone { LOW };\n#include "names.hpp"\nauto low = to_string(LOW);\n'
    project.write("inc/a.hpp", header)
    project.write("inc/names.hpp", "#include <a.enums.hpp>\n")
    project.generate(schema(output="$header.enums.hpp: {emit: to_string}"))
    project.write("m.cpp", '#include "a.enums.hpp"\n')
    project.compile("-fsyntax-only", "-Iout", "m.cpp")
