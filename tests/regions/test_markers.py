"""What is a marker, in which files markers are sought, and which enums they can name."""

import re

import pytest
from support.checkout import commit_all
from support.project import Project

TONE = "enum tone { LOW, HIGH };"
LACKING = "// enumsmith: check tone\nLOW\n// enumsmith: end\n"


@pytest.mark.parametrize(
    ("text", "place", "said"),
    [
        ("// enumsmith: check tone\nLOW HIGH", "1:4", "no end"),
        ("int a;\n// enumsmith: end", "2:4", "ends no region"),
        ("// enumsmith: chek tone\n// enumsmith: end", "1:4", "'check'?"),
        ("// Enumsmith: check tone\n// Enumsmith: end", "1:4", "misspelt"),
        ("// enumsmith check tone\n// enumsmith end", "2:4", "misspelt"),
        ("// enumsmith: check tone (all) {ordered: true}\n// enumsmith: end", "1:4", "in braces"),
        ("// enumsmith: check\nLOW\n// enumsmith: end", "1:4", "names no enum"),
        ("// enumsmith: check tune\n// enumsmith: end", "1:4", "'tone'?"),
        ("// enumsmith: check NO_*\n// enumsmith: end", "1:4", "no integer constant"),
        ("// enumsmith: check tone {exept: LOW}\n// enumsmith: end", "1:27", "'except'?"),
        ("// enumsmith: check tone {\n//  except: LWO}\n// enumsmith: end", "2:13", "'LOW'?"),
        ("// enumsmith: check tone ordered: true\n// enumsmith: end", "1:4", "in braces"),
        ("// enumsmith: check tone {except: *W}\n// enumsmith: end", "1:35", "quotes"),
        ("// enumsmith: check tone {prefix: T_}\n// enumsmith: end", "1:35", "starts with"),
        ("// enumsmith: check tone {as: {MID: X}}\n// enumsmith: end", "1:32", "no member"),
        ("// enumsmith: check tone {row: x}\n// enumsmith: end", "1:27", "'generate'"),
        ("// enumsmith: generate tone\n// enumsmith: end", "1:4", "'row'"),
        ('// enumsmith: generate tone {row: "{{ wrod }}"}\n// enumsmith: end', "1:35", "'word'?"),
        ('// enumsmith: generate tone {row: "{{ word }"}\n// enumsmith: end', "1:35", "'}'"),
        ('// enumsmith: generate tone {row: "{{ doc }}"}\n// enumsmith: end', "1:35", "'LOW'"),
        ('// enumsmith: generate tone {row: "x"\nint b;\n// enumsmith: end', "1:4", "never closed"),
        ("// enumsmith: generate tone {row: x} enumsmith: end", "1:4", "a line"),
        ("// enumsmith: generate tone {row: x}\n" + LACKING, "1:4", "only a 'check'"),
    ],
)
def test_a_bad_marker_is_an_error_at_its_place(marked, text, place, said):
    marked.enum(TONE)
    marked.write("t.c", text + "\n")
    errors = marked.unchanged(2, "generate")
    assert errors.startswith(f"t.c:{place}: error") and said in errors


@pytest.mark.parametrize(
    ("name", "first", "last"),
    [
        ("t.c", "/* enumsmith: check tone {except: MID} */", "/*enumsmith:end*/"),
        (
            "t.c",
            "// enumsmith:\n// check\n// tone\n// {except:\n// MID} A remark.",
            "// enumsmith: end",
        ),
        ("t.c", "/*\n * enumsmith: check tone {\n * except: MID}\n */", "/// enumsmith: end of it"),
        (
            "t.def",
            "/* enumsmith: check tone */ \\\n/* {except: MID} */ \\",
            "/* enumsmith: end */ \\",
        ),
        ("t.lua", "-- enumsmith: check tone {except: MID}", "-- enumsmith: end"),
        ("t.rst", ".. enumsmith: check tone\n   {except: MID}\n", "\n.. enumsmith: end"),
        ("t.xml", "<!-- enumsmith: check tone\n {except: MID} -->", "<!--enumsmith: end-->"),
        ("CMakeLists.txt", "# enumsmith: check tone {except: MID}", "# enumsmith: end"),
        ("t.h.in", "/* enumsmith: check tone {except: MID} */", "/* enumsmith: end */"),
        ("t.1", '.\\" enumsmith: check tone {except: MID}', '.\\" enumsmith: end'),
        (
            "t.md",
            "- ```\n  a\n  ```\n<!-- enumsmith: check tone {except: MID} -->",
            "<!-- enumsmith: end -->",
        ),
        ("t.tex", "% enumsmith: check tone {except: MID}", "% enumsmith: end"),
        ("t.js", "f(/[/*`]/, `/*\n`)\n// enumsmith: check tone {except: MID}", "// enumsmith: end"),
        ("t.rs", 'f::<\'a>("/*\n");\n// enumsmith: check tone {except: MID}', "// enumsmith: end"),
        (
            "t.yml",
            "version: 2\nregions:\n# enumsmith: check tone {except: MID}",
            "# enumsmith: end",
        ),
        ("t.unknown", "# enumsmith: check tone {except: MID}", "// enumsmith: end"),
    ],
)
def test_forms_of_a_marker(marked, name, first, last):
    marked.enum("enum tone { LOW, MID, HIGH };")
    marked.write(name, f"{first}\nLOW\n{last}".encode())
    assert re.findall(r"lacks '(\w+)'", marked.unchanged(1, "check")) == ["HIGH"]


@pytest.mark.parametrize(
    ("name", "text", "warns"),
    [
        ("t.cpp", f'auto s = R"(\n{LACKING})";', False),
        ("t.py", f'"""\n{LACKING.replace("//", "#")}"""', False),
        ("t.md", "```html\n<!-- enumsmith: check tone -->\n```\n`<!-- enumsmith: end -->`", False),
        ("t.md", "So:\n\n    // enumsmith: check tone", False),
        ("t.c", '// enumsmith: ignore\n// enumsmith: {flags: true}\n// enumsmith: "a"', False),
        ("t.c", "switch (t) { // enumsmith: check tone\n} // enumsmith: end", True),
        ("t.c", f"/* Old:\n{LACKING}*/", True),
        ("t.md", LACKING, True),
        ("t.unknown", "/* enumsmith: check tone */\n/* enumsmith: end */", True),
        *((name, f"s = `\n{LACKING}`", True) for name in ("t.js", "t.go")),
        ("t.rs", f'let s = r#"\n{LACKING}"#;', True),
        ("t.sh", "cat <<'END'\n# enumsmith: check tone\nEND", True),
        ("t.rst", "So::\n\n   .. enumsmith: check tone", False),
    ],
)
def test_what_is_no_marker(marked, name, text, warns):
    marked.enum(TONE)
    marked.write(name, text + "\n")
    assert ("this is no marker" in marked.unchanged(0, "check")) == warns


def test_scan_passes_over_markers(marked):
    marked.enum(
        "enum a { A1 };\nenum b {\n  // enumsmith:\n  // check a\n  B_A1 = A1, ///< first\n"
        "  /// enumsmith: end\n  /// second\n  B2\n};",
        "enums: {b: {labels: comment}}",
    )
    marked.region("t.c", "check b", '"first", "second"')
    assert marked.unchanged(0, "check") == "2 regions checked: all fresh\n"


LEFT_OUT = [".hidden/t.c", "build/t.c", "t.log", "vendor/t.c", "sub/t.c", "t.c.j2", "t.c.orig"]


def test_what_a_folder_leaves_out(marked, tmp_path_factory):
    marked.enum(TONE, "outputs: {out.c: {template: in.c}}")
    marked.edit("s.yaml", "regions: .", "regions: {paths: ., exclude: vendor}")
    for name in [*LEFT_OUT, "in.c"]:
        marked.write(name, LACKING)
    marked.write("other.yaml", "version: 1\nenums: {}\nregions: .\n" + LACKING.replace("//", "#"))
    marked.write("t.bin", b"\x7fELF\0\0" + LACKING.encode())
    marked.write(".gitignore", "build/\n*.log\n")
    (marked.root / "link").symlink_to("build")
    (marked.root / "link.c").symlink_to("sub/t.c")
    (marked.root / "broken").symlink_to("nowhere")
    commit_all(Project(marked.root / "sub"))
    marked.git("init", "-q")
    assert "found no marker" in marked.run("generate", "s.yaml").err
    marked.fresh()
    marked.edit("s.yaml", "{paths: ., exclude: vendor}", f"[., out.c, in.c, {', '.join(LEFT_OUT)}]")
    assert sorted(re.findall(r"(?m)^(\S+):1:4", marked.unchanged(1, "check"))) == sorted(LEFT_OUT)


def test_a_stray_nul_does_not_hide_a_file(marked):
    marked.enum(TONE)
    marked.write("t.c", LACKING + "char c = '\0';")
    assert marked.unchanged(2, "check").startswith("t.c:4:11: error: the file holds a NUL")


def test_a_path_that_matches_nothing_is_an_error(marked):
    marked.enum(TONE)
    marked.edit("s.yaml", "regions: .", "regions: src/*.py")
    assert marked.unchanged(2, "check").startswith("s.yaml:3:10: error: found no file")


def test_which_enums_a_marker_can_name(marked):
    marked.enum(
        "namespace a { enum Kind { A }; }\nclass B { enum Kind { B1 }; };\n"
        "template <class T> struct C { enum Size { C1 }; };\n"
        "QT_BEGIN_NAMESPACE\nenum Wrapped { W };\nQT_END_NAMESPACE",
        "enums: {Owned: {values: [O]}, B::Kind: {members: {B1: one}}}",
    )
    marked.write("t.cpp", "namespace { enum Local { L }; }\n")
    marked.edit("s.yaml", "scan: inc", "scan: [inc, t.cpp]")
    names = {
        "a::Kind": "A",
        "B::Kind": "one",
        "Size": "C1",
        "Wrapped": "W",
        "Owned": "O",
        "Local": "L",
    }
    for name, label in names.items():
        marked.region("t.py", f"generate {name} {{row: '{{{{ label }}}},'}}", "")
        marked.update()
        assert marked.body("t.py") == f"{label},\n"
    marked.region("t.py", "check Kind", "A")
    assert "could be 'a::Kind' or 'B::Kind'" in marked.unchanged(2, "check")


def test_no_output_gets_a_private_enum_from_a_marker(marked):
    marked.enum(
        f"{TONE}\nclass B {{ enum Kind {{ B1 }}; }};", "outputs: {n.hpp: {emit: to_string}}"
    )
    marked.run("generate", "s.yaml")
    marked.region("t.py", "check Kind", "B1")
    assert marked.unchanged(0, "check") == "1 output and 1 region checked: all fresh\n"
    marked.edit("s.yaml", "to_string", "[to_string: {for: Kind}]")
    assert "it is private" in marked.unchanged(2, "check")
