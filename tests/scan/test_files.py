"""Which headers and enums a scan takes."""

import os
import re

import pytest

TREE = {
    "inc/a.hpp": "namespace a { enum Kind { AOne }; namespace detail { enum Step { AStep }; } }",
    "inc/b.h": "namespace b { struct S { enum Kind { BOne }; }; }",
    "inc/b_test.h": "enum class Fake { FOne };",
    "inc/net/deep/c.hxx": "enum class Deep { DOne };",
    "inc/vendor/v.hh": "enum class Vendor { VOne };",
    "inc/.cache/h.h": "enum class Hidden { HOne };",
    "inc/rows.def": "enum class Rows { ROne };",
}


def labels(project):
    return " ".join(dict.fromkeys(re.findall(r'"([A-Z]\w+)"', project.read("n.hpp"))))


@pytest.mark.parametrize(
    ("keys", "taken"),
    [
        ("inc", "AOne AStep BOne FOne DOne VOne"),
        ("[inc/vendor, inc/a.hpp, inc/rows.def, ./inc/a.hpp]", "AOne AStep ROne VOne"),
        ("inc/*.h", "BOne FOne"),
        ("inc/**/*.hxx", "DOne"),
        ("inc/*/deep", "DOne"),
        ("{paths: inc, exclude: [inc/vendor, '*_test.h', '**/deep']}", "AOne AStep BOne"),
        ("{paths: inc, exclude: 'inc/*.h*'}", "DOne VOne"),
        ("{paths: inc, only: Kind}", "AOne BOne"),
        ("{paths: inc, only: [S::Kind, 'a::*'], skip: 'detail::*'}", "AOne BOne"),
    ],
)
def test_paths_and_patterns(project, scan, keys, taken):
    for name, text in TREE.items():
        project.write(name, text + "\n")
    scan.generate(scan=keys, emit="to_string")
    assert labels(project) == taken


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"scan": "absent"}, "s.yaml:3:7: error: found no header at 'absent'"),
        ({"scan": "'*.hh'"}, "found no header at '*.hh'"),
        ({"scan": "{paths: a.hpp, only: Colour}"}, "did you mean 'Color'"),
        (
            {"scan": "{paths: a.hpp, only: State}"},
            "'S::State' is not scanned, because it is private",
        ),
        ({"scan": "{paths: a.hpp, skip: '*'}"}, "found no enum to take in 1 header"),
        ({"scan": "{paths: a.hpp, defines: {1x: y}}"}, "'1x' is no macro's name"),
        ({"scan": "{path: a.hpp}"}, "did you mean 'paths'"),
        ({"enums": "Side: {}"}, "it stands in a template"),
        ({"enums": "Local: {}"}, "stands in a function"),
        ({"enums": "Id: {}"}, "it has no members"),
        ({"enums": "Kind: {}"}, "'Kind' could be 'a::Kind' or 'b::Kind'"),
        ({"enums": "Color: {}", "scan": "{paths: a.hpp, skip: Color}"}, "'skip' names it"),
        ({"emit": "to_string: {for: Kind}"}, "'Kind' could be 'a::Kind' or 'b::Kind'"),
    ],
)
def test_a_name_that_leads_nowhere(scan, keys, said):
    header = """
        enum class Color { Red };
        class S { enum State { Shut }; void f() { enum Local { L }; } };
        template <class T> struct Box { enum Side { Left }; };
        enum class Id : int {};
        namespace a { enum Kind { A }; }
        namespace b { enum Kind { B }; }
        """
    assert said in scan.refuse(header, **keys)


def test_a_file_or_a_definition_that_is_reached_twice_counts_once(project, scan):
    project.write("inc/a.h", "enum Tone { Low };\n")
    project.write("inc/copy.h", "enum Tone { Low };\n")
    os.symlink("a.h", project.root / "inc/link.h")
    os.symlink(".", project.root / "inc/loop")
    scan.generate(scan="inc")
    scan.holds('is(Low, "Low")')
    project.write("inc/copy.h", "enum Tone { Low, High };\n")
    assert "another definition at inc/a.h:1:6" in scan.refuse(scan="inc")


def test_generated_files_in_a_scanned_folder_are_passed_over(project, scan):
    owning = "version: 1\nenums: {Own: {values: [X]}}\noutputs: {own.hpp: {emit: enum}}\n"
    project.generate(owning, "own.yaml")
    assert scan.generate('#include "n.hpp"\nenum Tone { Low };\n', scan=".").err == ""
    assert labels(project) == "Low"
    assert project.run("check", "s.yaml").status == 0


def test_one_warning_names_the_missing_includes(project, scan):
    header = '#include <vector>\n#include "x.h"\n#include "sub/y.h"\nenum Tone { Low };\n'
    said = scan.generate(header).err
    assert said.count("warning") == 1
    assert "'sub/y.h', 'x.h'" in said
    assert scan.generate(scan="{paths: a.hpp, exclude: [x.h, sub]}").err == ""


def test_included_files_give_macros_and_no_enums(project, scan):
    project.write("lib/list.def", "ROW(Saw)\nROW(File)\n")
    project.write("lib/more.h", "#define MORE Awl, Adze\nenum Base { First = 40 };\n")
    project.write(
        "src/tool.h",
        """
        #include "more.h"
        enum Tool { None = First,
        #define ROW(name) name,
        #include "list.def"
        #undef ROW
          MORE, Vice };
        """,
    )
    said = scan.refuse(scan="src")
    assert "src/tool.h:4" in said
    assert all(key in said for key in ("include_dirs", "defines", "skip"))
    scan.generate(scan="{paths: src, include_dirs: [lib, src]}")
    assert '#include "tool.h"' in project.read("n.hpp")
    assert labels(project) == "None Saw File Awl Adze Vice"
    scan.holds('is(Tool(42), "File")', 'is(Tool(44), "Adze")', flags=["-Ilib", "-Isrc"])


def test_defines_explain_a_call(project, scan):
    assert "'PAIR' may hide members" in scan.refuse("enum Tone { PAIR(Low) };\n")
    scan.generate(scan="{paths: a.hpp, defines: {PAIR(x): 'x, x##er'}}")
    assert labels(project) == "Low Lower"


def test_a_header_is_included_by_a_path_that_leads_to_it(project):
    project.write("first/a.h", "#error the wrong file\n")
    project.write("second/a.h", "enum Tone { Low };\n")
    schema = """
        version: 1
        output_dir: ../gen
        scan: {paths: ../second, include_dirs: [../first, ../second]}
        outputs: {deep/n.hpp: {emit: to_string}}
        """
    project.generate(schema, "schema/s.yaml")
    assert '#include "../../second/a.h"' in project.read("gen/deep/n.hpp")


def test_a_listed_enum_replaces_one_that_cannot_be_read(project, scan):
    header = "enum First { A };\nenum Tone { LIST(X) };\nenum Last { Z };\n"
    scan.generate(header, enums="Tone: {external: a.hpp, kind: enum, values: [Low]}")
    assert labels(project) == "Low"
    assert re.findall(r"(\w+)_from_string", project.read("n.hpp"))[:3] == ["first", "tone", "last"]


def test_a_header_that_is_no_text(project, scan):
    project.write("inc/a.h", "enum Tone { Low };\n")
    project.write("inc/b.h", b"abc\ndef\0\1")
    said = scan.refuse(scan="inc")
    assert "inc/b.h:2:4" in said
    assert "'exclude'" in said


def test_the_warning_of_missing_includes_names_a_folder_that_has_them(project, scan):
    project.write("src/core/a.h", '#include "core/b.h"\nenum Tone { Low };\n')
    project.write("src/core/b.h", "\n")
    for folder in ("src", "src/core"):
        assert "include_dirs: src}" in scan.generate(scan=folder).err
