"""The rules of `audit --since`: which enums grew, what is a place, and which findings are new."""

from textwrap import indent

import pytest
from support.auditing import (
    COLOR,
    array,
    assert_reports,
    cases,
    enum,
    function,
    indexed,
    note,
    parser,
    switch,
    warning,
    write,
)
from support.checkout import commit_all

WORDS = ["OAK", "ELM", "YEW", "FIR", "ASH", "BAY", "BOX", "SILVER_BIRCH"]
NAMES = [f"TREE_{word}" for word in WORDS]
LOWER = [word.lower() for word in WORDS]
PASCAL = [word.title().replace("_", "") for word in WORDS]


def each(pattern, names=NAMES):
    return "".join(pattern.replace("@", name) for name in names)


def tree(more="", names=NAMES, name="tree"):
    return enum(each("@, ", names) + more, name)


def listing(names=NAMES, title="plant", line="use(@);"):
    """A function that names members, from its second line on, and is no table."""
    return function(f"void {title}(void)", *(line.replace("@", name) for name in names))


def changed(project, before, after, *expected):
    """`after` has the files that differ. None stands for one that is deleted."""
    write(project, before)
    commit_all(project)
    for name, text in after.items():
        if text is None:
            (project.root / name).unlink()
        else:
            project.write(name, text)
    if after.keys() - before.keys():
        project.git("add", "-A")
    assert_reports(project.run("audit", "--since", "HEAD"), expected)


LIME, LEFT = "TREE_LIME", warning("TREE_LIME")
FIVE, FOUR = NAMES[:5], NAMES[:4]


def header(before, after, *expected, names=NAMES):
    return {"tree.h": before, "t.c": listing(names)}, {"tree.h": after}, *expected


def gains(member, *expected):
    return header(tree(), tree(member), *expected)


def rows(name, spelling=None):
    """The enum takes its members from the file `name`."""
    including = "#define X(n) n,\n" + enum(f'\n#include "{spelling or name}"\n', "tree")
    before = {name: each("X(@)\n"), "tree.h": including, "t.c": listing()}
    return before, {name: each("X(@)\n", [*NAMES, LIME])}, LEFT


GROWTH = {
    "new member": gains(LIME, warning("plant tree TREE_LIME", "t.c:2")),
    "place below the enum, in its file": (
        {"tree.h": tree() + listing()},
        {"tree.h": tree(LIME) + listing()},
        LEFT,
    ),
    "two new members": gains("TREE_LIME, TREE_PALM", warning("TREE_LIME TREE_PALM")),
    "five members": header(tree("", FIVE), tree(LIME, FIVE), LEFT, names=FIVE),
    "four members": header(tree("", FOUR), tree(LIME, FOUR), names=FOUR),
    "four and a sentinel": header(tree("TREE_CNT", FOUR), tree("TREE_LIME, TREE_CNT", FOUR)),
    "alias": gains("TREE_DEFAULT = TREE_OAK"),
    "union": gains("TREE_MIXED = TREE_ELM | TREE_YEW | 64"),
    "placeholder": gains("TREE_RESERVED3"),
    "last entry": gains("TREE_LASTENTRY"),
    "sentinel": gains("TREE_NUM_SORTS"),
    "bare count": gains("TREE_COUNT"),
    "last of the enum": gains("TREE_LAST_TREE"),
    "last value": gains("TREE_MAX_VALUES"),
    "bound of a range": gains("TREE_END_MAX"),
    "member that starts as a sentinel does": gains("TREE_LAST_PLANTED", warning()),
    "renamed enum": header(tree(), tree(LIME, name="wood"), warning("wood TREE_LIME")),
    "moved enum": (
        {"tree.h": tree() + COLOR, "wood.h": "", "t.c": listing()},
        {"tree.h": COLOR, "wood.h": tree(LIME)},
        LEFT,
    ),
    "new enum with the members of one that stays": header(
        tree(), tree() + f"namespace b {{ {tree(LIME)} }}"
    ),
    "enum that keeps half": header(tree(), tree("", [LIME, *FOUR])),
    "enum that also loses a member": header(
        tree(), tree(LIME, NAMES[1:]), LEFT, warning("TREE_OAK")
    ),
    "comment with the word enum": header(
        *(f"/* This enum lists them. */\n{tree(more)}" for more in ("", LIME)), LEFT
    ),
    "braces in a comment of the enum": header(tree("/** @{ */"), tree(f"/** @{{ */ {LIME}"), LEFT),
    "attribute in its head": header(
        *(tree(more, name="__attribute__((packed)) tree") for more in ("", LIME)), LEFT
    ),
    "first enum of a file": header("", tree(LIME)),
    "former self has the same name": header(
        tree("TREE_LIME, TREE_X", name="wood") + f"namespace b {{ {tree()} }}",
        f"namespace b {{ {tree(LIME)} }}",
        LEFT,
    ),
    "former self is in the same file": (
        {"a.h": tree("TREE_X, TREE_Y, TREE_Z, TREE_W"), "b.h": tree(), "t.c": listing()},
        {"a.h": "", "b.h": tree(LIME)},
        LEFT,
    ),
    "list in a header": rows("trees.def"),
    "list in another folder": rows("lists/trees.def", "trees.def"),
    "unnamed enum": header(tree(name=""), tree(LIME, name=""), LEFT),
    "list under another suffix": rows("trees.tbl"),
}


@cases(GROWTH)
def test_growth(project, case):
    changed(project, *case)


def grown(project, files, *expected, after=None):
    changed(
        project, {"tree.h": tree(), **files}, {"tree.h": tree(LIME), **(after or {})}, *expected
    )


QUOTED = '"@", '
RETURNS = "if (f()) return @;"
SPREAD = "\n  g();" * 5
CODE = {
    "switch of three quarters": (listing(NAMES[:6], line="case @: f();"), LEFT),
    "switch of less": (listing(FIVE, line="case @: f();"),),
    "other code that lacks more than a tenth": (listing(NAMES[:7]),),
    "mask of chosen flags": (f"int all(void) {{ return {each('@ | ', NAMES[:7])}0; }}",),
    "strings of an initialiser": (f"char* all[] = {{{each(QUOTED, LOWER)}}};", warning("all")),
    "comments of an initialiser": (f"int all[] = {{{each('1, /* @ */ ')}}};", warning("all")),
    "strings of calls": (listing(LOWER, line='use("@");'),),
    "member named twice counts once": (listing(FIVE * 2),),
    "members in a comment": (listing(line="/* @ */"),),
    "members after a comment": (listing(line="/* Next. */ use(@);"), LEFT),
    "call at the top of a file": (
        f"int n;\nREGISTER({each('@, ')}0);",
        warning("REGISTER", "t.cpp:2"),
    ),
    "declaration with no list": (f"int all = {each('@ | ')}0;",),
    "after an #include and a namespace": (
        f"#include <a.h>\nnamespace a {{ int f(); }}\n{listing()}",
        warning("plant", "t.cpp:4"),
    ),
    "functions of a namespace": ("namespace a {\n" + each("int f_@() { return @; }\n") + "}",),
    "initialiser of a struct": (f"struct row all[] = {{{each('@, ')}}};", warning("all")),
    "function in a namespace": (f"namespace a {{\n{listing()}}}", warning("plant", "t.cpp:3")),
    "blocks of one function": (listing(line="if (f()) { use(@); }"), LEFT),
    "two functions": (listing() + listing(title="fell"), warning("plant"), warning("fell")),
    "long function that returns each": (listing(line=RETURNS + SPREAD),),
    "short function that returns each": (listing(line=RETURNS), LEFT),
    "long function that tests each": (listing(line="if (t == @) f();" + SPREAD), LEFT),
    "comment above names it": ("// Not TREE_LIME,\n// which is new.\n" + listing(),),
    "comment after names it": (listing().rstrip() + " // Not TREE_LIME.",),
    "comment above other code": ("// Not TREE_LIME.\nint n;\n" + listing(), LEFT),
    "comment after other code": ("int n; // Not TREE_LIME.\n" + listing(), LEFT),
    "ignored": ("// enumsmith: ignore\n" + listing(),),
    "enum before the members": (listing(line="use(tree::@);"), LEFT),
    "alias before the members": ("using T = tree;\n" + listing(line="use(T::@);"), LEFT),
    "another name before the members": (listing(line="use(wood::@);"),),
    "another namespace before the enum": (listing(line="use(b::tree::@);"),),
    "file with an enum of its own": (tree() + listing(),),
    "file with an unrelated enum": (COLOR + listing(), LEFT),
}


@cases(CODE)
def test_place_in_code(project, case):
    code, *expected = case
    grown(project, {"t.cpp": code}, *expected)


@pytest.mark.parametrize(
    ("head", "line", "expected"),
    [
        ("class tree", "use(@);", []),
        ("class tree", "using enum tree; use(@);", [LEFT]),
        ("class tree", "use(a::tree::@);", [LEFT]),
        ("class tree", "use(a::@);", []),
        ("tree", "use(a::@);", [LEFT]),
    ],
)
def test_members_of_a_scoped_enum_need_its_name(project, head, line, expected):
    before, after = (f"namespace a {{ {tree(more, name=head)} }}" for more in ("", LIME))
    changed(
        project, {"tree.hpp": before, "t.cpp": listing(line=line)}, {"tree.hpp": after}, *expected
    )


def test_place_in_the_file_of_the_enum(project):
    place = f"template <class T>\n{listing()}"
    changed(project, {"t.cpp": place + tree()}, {"t.cpp": place + tree(LIME)}, LEFT)


SHORT = each("@\n", WORDS)
AMONG_OTHERS = each("@ @ish @less\n", WORDS)
TEXTS = {
    "full names": (each("@\n"), warning("TREE_LIME", "list.txt:1")),
    "short names": (SHORT, LEFT),
    "switch of three quarters": ("tree\n" + each("case @:\n", WORDS[:6]), LEFT),
    "list that lacks more than a tenth": (each("@\n", WORDS[:7]) + each("@ish\n", WORDS),),
    "full names far apart": (each("@" + "\n" * 80), LEFT),
    "full names too far apart": (each("@" + "\n" * 81),),
    "short names apart": (each("@" + "\n" * 8, WORDS), LEFT),
    "short names too far apart": (each("@" + "\n" * 9, WORDS),),
    "full names among other words": (each("@ @ish @less\n"), LEFT),
    "short names among other words": (AMONG_OTHERS,),
    "short names among numbers": ("".join(f"{w} {n} 1{n}\n" for n, w in enumerate(WORDS)), LEFT),
    "other words, under the enum's name": ("TreeKinds\n" + AMONG_OTHERS, LEFT),
    "capitals with one other word each": (each("@ @ish\n", WORDS[1:]) + "OAK OAKish", LEFT),
    "lower case with one other word each": (each("@,@ish\n", LOWER),),
    "words after other words": ("tree\n" + each("the @.\n", LOWER),),
    "words before other words": ("tree\n" + each("@ grows\n", LOWER),),
    "words that start items": ("tree\n" + each("- @ grows\n", LOWER), LEFT),
    "words after case": ("tree\n" + each("case @:\n", LOWER), LEFT),
    "capitals in sentences": ("tree\n" + each("the @ grows\n", WORDS), LEFT),
    "compounds in sentences": (each("the Tree@ grows\n", PASCAL), LEFT),
    "new name in a sentence, beside capitals": (SHORT + "the lime grows", LEFT),
    "new name in a sentence, beside lower case": (each("@\n", LOWER) + "the lime grows",),
    "capitalised new name in a sentence": (SHORT + "the Lime grows",),
    "list that starts again": (SHORT + "LIME\n" + SHORT, warning(at="list.txt:10")),
    "list that starts again on its line": (each("@ ", WORDS) + "LIME " + each("@ ", WORDS),),
    "minified line": (each("@,") + "x," * 10_000,),
    "first member twice": ("OAK\nLIME\n" + SHORT,),
    "few members after the list": (SHORT + "OAK\nLIME\n",),
    "ignored": ("# enumsmith: ignore\n" + SHORT,),
}


@cases(TEXTS)
def test_place_in_text(project, case):
    text, *expected = case
    grown(project, {"list.txt": text}, *expected)


@pytest.mark.parametrize("name", ["plant", ""])
def test_full_names_need_no_other_sign_of_the_enum(project, name):
    before = {"e.h": tree(name=name), "a.txt": each("@ @ish @less\n"), "b.txt": AMONG_OTHERS}
    changed(project, before, {"e.h": tree(LIME, name=name)}, warning(at="a.txt:1"))


def test_names_without_a_prefix_are_short_names(project):
    before = {"e.h": tree("", WORDS[:7]), "a.txt": SHORT, "b.txt": AMONG_OTHERS}
    changed(project, before, {"e.h": tree("LIME", WORDS[:7])}, warning("LIME", "a.txt:1"))


def test_short_name_of_an_enum_must_be_a_word(project):
    before = {
        "e.h": tree(name="op"),
        "a.txt": "op\n" + AMONG_OTHERS,
        "b.txt": "top\n" + AMONG_OTHERS,
    }
    changed(project, before, {"e.h": tree(LIME, name="op")}, warning(at="a.txt:2"))


def test_place_must_name_the_enum_if_another_has_its_members(project):
    files = {
        "wood.hpp": f"namespace b {{ {tree(name='wood')} }}",
        "bare.c": listing(),
        "named.c": listing().replace("(void)", "(enum tree t)"),
        "bare.txt": SHORT,
        "tree.txt": SHORT,
    }
    grown(project, files, warning(at="named.c:2"), warning(at="tree.txt:1"))


def test_exempt_files(project):
    exempt = """ChangeLog.md docs/release-notes.md NEWS changes/1.md a_test.py unittests/a.py
        testdata/a.txt generated/a.py prebuilt/a.py fix.patch"""
    files = dict.fromkeys([*exempt.split(), "latest.py", "tree_changes.md"], SHORT) | {
        "made.py": "# Do not edit.\n" + SHORT,
        "late.py": SHORT + "\n" * 20 + "# Do not edit.\n",
        "schema.yml": SHORT + "outputs:\n",
        "plain.yml": SHORT,
        "outputs.txt": SHORT + "outputs:\n",
    }
    others = "latest.py", "tree_changes.md", "late.py", "plain.yml", "outputs.txt"
    grown(project, files, *(warning(at=f"{name}:1") for name in others))


def test_bare_rows_are_a_list_only_in_a_file_for_rows(project):
    files = {"a.def": each("X(@)\n"), "b.h": each("X(@)\n"), "c.inc": listing()}
    grown(project, files, warning(at="a.def:1"), warning("plant", "c.inc:2"))


@pytest.mark.parametrize(
    ("names", "expected"),
    [(NAMES[:-1], []), (NAMES, [warning("TREE_SILVER_FIR")])],
    ids=["left out", "partly named"],
)
def test_family_that_a_place_leaves_out(project, names, expected):
    before = {"tree.h": tree("TREE_SILVER_ELM"), "t.c": listing(names, line="case @: f();")}
    changed(project, before, {"tree.h": tree("TREE_SILVER_ELM, TREE_SILVER_FIR")}, *expected)


SEVEN = each("case @:\n", WORDS[:7])
FULL = SEVEN.replace("OAK", "TREE_OAK")
EDITS = {
    "gains the member": ("t.c", listing(), listing([*NAMES, LIME])),
    "gains another member": ("t.c", listing(NAMES[:7]), listing(), LEFT),
    "is renamed": ("t.c", listing(), listing(title="sow"), warning("sow")),
    "is another place": ("t.c", listing(NAMES[:7]), listing(title="sow")),
    "is new in its file": ("t.c", "", listing()),
    "is deleted": ("t.c", listing(), None),
    "with names of its own, gains a word": ("t.txt", SEVEN, SEVEN + "LINDEN\n"),
    "with names of its own, is moved": ("t.txt", SEVEN, "\n" + SEVEN, LEFT),
    "with every name, gains a word": ("t.txt", SHORT, SHORT + "LINDEN\n", LEFT),
    "with full names, gains a word": ("t.txt", FULL, FULL + "LINDEN\n", LEFT),
}


@cases(EDITS)
def test_place_that_the_change_edits(project, case):
    name, before, after, *expected = case
    grown(project, {name: before}, *expected, after={name: after})


def renamed(old, new, names=NAMES):
    return [new if name == old else name for name in names]


SPRUCE = renamed("TREE_FIR", "TREE_SPRUCE")
MANY = renamed("TREE_OAK", "TREE_CORK", renamed("TREE_BOX", "TREE_HOLLY", SPRUCE))
NO_FIR = tree("", [name for name in NAMES if name != "TREE_FIR"])
LOSSES = {
    "copy that still has it": (NO_FIR, SHORT, None, warning("TREE_FIR", "t.txt:4")),
    "copy that has followed": (NO_FIR, SHORT, SHORT.replace("FIR\n", "")),
    "copy that must keep it": (NO_FIR, "# enumsmith: ignore\n" + SHORT, None),
    "name that stays as a macro": (NO_FIR + "#define TREE_FIR TREE_ASH\n", SHORT, None),
    "name that stays in a comment": (
        NO_FIR + "// No TREE_FIR.\n",
        SHORT,
        None,
        warning("TREE_FIR"),
    ),
    "rename": (tree("", SPRUCE), SHORT, None, note("TREE_FIR TREE_SPRUCE")),
    "rename that was followed": (tree("", SPRUCE), SHORT, SHORT.replace("FIR", "SPRUCE")),
    "rename that keeps an alias": (tree("TREE_FIR = TREE_SPRUCE", SPRUCE), SHORT, None),
    "followed renames beside a new member": (
        tree(LIME, MANY),
        each("@\n"),
        each("@\n", MANY),
        LEFT,
    ),
    "new prefix beside a new member": (
        tree(LIME).replace("TREE_", "WOOD_"),
        *[SHORT, None, warning("WOOD_LIME")],
    ),
    "other number in its place": (
        tree("", renamed("TREE_SILVER_BIRCH", "TREE_LIME = 40")),
        *[SHORT, None, LEFT, warning("TREE_SILVER_BIRCH")],
    ),
}


def test_a_removed_member_may_stay_in_a_comment(project):
    after = {"tree.h": NO_FIR, "t.py": SHORT.replace("FIR", "# FIR")}
    changed(project, {"tree.h": tree(), "t.py": SHORT}, after)


@cases(LOSSES)
def test_member_that_is_removed_or_renamed(project, case):
    header, copy, edited_copy, *expected = case
    after = {"tree.h": header, "t.txt": edited_copy or copy}
    changed(project, {"tree.h": tree(), "t.txt": copy}, after, *expected)


def marked(code, marker):
    first, *rows, last = code.splitlines(keepends=True)
    return "".join([first, f"// enumsmith: {marker}\n", *rows, "// enumsmith: end\n", last])


TABLE = switch(" ".join(NAMES), head="name(enum tree c)")
TOLD = {
    "table": ({"t.c": TABLE}, warning("name TREE_LIME", "t.c:1")),
    "table and another place": ({"t.c": TABLE + listing()}, warning("name"), warning("plant")),
    "place of the same name elsewhere": (
        {"t.c": TABLE, "u.c": listing(title="name")},
        *[warning(at="t.c:1"), warning(at="u.c:2")],
    ),
    "table that gets only a note": (
        {"t.c": TABLE.replace('"?"', "other_name(c)")},
        *[note(at="t.c:1"), warning(at="t.c:3")],
    ),
    "array in a function": (
        {
            "t.c": function(
                "char* f(enum tree t)", f"char* all[] = {{{each(QUOTED)}}};", "return all[t];"
            )
        },
        warning("all TREE_LIME"),
    ),
    "generated table": ({"t.c": "// Do not edit.\n" + TABLE}, warning("name", "t.c:2")),
}


REGIONS = {
    "list": (marked(listing(), "check tree"),),
    "table": (marked(TABLE, "check tree"),),
    "list below another use": (marked(listing(), "check tree").replace("{", "{ f(TREE_OAK);", 1),),
    "family": (marked(listing(), "check TREE_*"),),
    "list beside a marked one": (marked(listing(), "check tree") + listing(title="fell"), LEFT),
    "region of another enum": (marked(listing(), "check wood"), LEFT),
}


@cases(REGIONS)
def test_what_a_region_checks_is_not_reported(project, case):
    grown(project, {"t.c": case[0]}, *case[1:])


@pytest.mark.parametrize(
    ("keys", "expected"), [("", [warning("TREE_FIR")]), ("{name: 'use({{ word }})'}", [])]
)
def test_a_region_settles_a_leftover_only_if_it_finds_it(project, keys, expected):
    before = {"tree.h": tree(), "t.c": marked(listing(), f"check tree {keys}")}
    changed(project, before, {"tree.h": NO_FIR}, *expected)


@cases(TOLD)
def test_table_is_reported_once(project, case):
    grown(project, *case)


def test_finding_about_something_else_does_not_settle_a_table(project):
    table = TABLE.replace('"?"', '"lime"')
    after = {"t.c": table.replace("tree_elm", "tree_oak")}
    grown(project, {"t.c": table}, warning("TREE_OAK TREE_ELM"), LEFT, after=after)


WHOLE, GAP = switch("RED GREEN BLUE"), switch("RED GREEN")
PINK, TEAL = enum("RED, GREEN, BLUE, PINK"), enum("RED, GREEN, BLUE, PINK, TEAL")
OTHER_ENUM = enum("DOT", "shape")
BY_FIELD = '#include "e.h"\n' + indexed("r g b", "c->hue", kind="struct s*")
FROM_MACRO = '#include "e.h"\n#include "n.h"\n' + indexed("r").replace('{"r"}', "NAMES")
BY_MACRO = WHOLE.replace('"blue"', "B")
LISTED = enum('\n#include "hues.def"\n')


def edited(before, after, *expected):
    return {"e.h": COLOR, "t.c": before}, {"t.c": after}, *expected


def swapped(code, between=""):
    """The file gets the enum through another header, and two members change places."""
    before, after = (enum(f"{two}, BLUE, COLOR_COUNT") for two in ("RED, GREEN", "GREEN, RED"))
    files = {
        "e.h": before,
        "app.h": f'#include "e.h"\n{between}',
        "t.cpp": f'#include "app.h"\n{code}',
    }
    return files, {"e.h": after}, warning("names")


STD = "std::array<const char*, COLOR_COUNT> names"
BOUNDED = indexed("r g b", first=['if (c >= MOST) return "?";'])
PASTED = "#define CASE(x) case C_##x: return #x;\n" + function(
    "const char* name(int c)", "switch (c) { CASE(A) CASE(B) CASE(C) }", 'return "?";'
)
NEW_FINDINGS = {
    "table loses a case": edited(WHOLE, GAP, warning("name BLUE", "t.c:1")),
    "array loses an entry": edited(indexed("r g b"), indexed("r g"), warning("names BLUE")),
    "new file": ({"e.h": COLOR}, {"t.c": GAP}, warning("BLUE")),
    "small enum grows": ({"e.h": COLOR, "t.c": WHOLE}, {"e.h": PINK}, warning("PINK")),
    "new note": (
        {"e.h": COLOR, "t.c": WHOLE},
        {"e.h": PINK.replace("PINK", "COUNT")},
        note("COUNT"),
    ),
    "old gap": ({"e.h": COLOR, "t.c": GAP}, {"e.h": COLOR + OTHER_ENUM}),
    "partial table lacks one more": (
        {"e.h": TEAL, "t.c": switch(RED="r: ", GREEN="g: ", BLUE="b: ")},
        {"e.h": TEAL.replace("TEAL", "TEAL, LIME")},
    ),
    "old note": edited(switch(RED="r: ", GREEN="g: "), switch(RED="x: ", GREEN="g: ")),
    "gap widens": ({"e.h": COLOR, "t.c": GAP}, {"e.h": PINK}, warning("BLUE PINK")),
    "gap narrows": ({"e.h": TEAL, "t.c": WHOLE}, {"e.h": PINK}),
    "note becomes a finding": edited(switch(RED="r: ", GREEN="g: "), GAP, warning("BLUE")),
    "finding becomes a note": edited(GAP, switch(RED="r: ", GREEN="g: ")),
    "table is renamed": edited(GAP, GAP.replace("name", "label")),
    "table is moved": (
        {"e.h": COLOR, "t.c": GAP + "int n;", "u.c": "int m;"},
        {"t.c": "int n;", "u.c": GAP},
    ),
    "same gap in a second table": edited(
        GAP + WHOLE.replace("name", "label"), GAP + GAP.replace("name", "label"), warning("label")
    ),
    "same gap in a table of another changed file": (
        {"e.h": COLOR, "t.c": GAP, "u.c": WHOLE.replace("name", "label")},
        {"t.c": GAP + "int n;", "u.c": GAP.replace("name", "label")},
        warning("label", "u.c:1"),
    ),
    "same gap in a second file": (
        {"e.h": COLOR, "t.c": GAP, "u.c": WHOLE},
        {"u.c": GAP},
        warning(at="u.c:1"),
    ),
    "parser in another file breaks": (
        {"e.h": COLOR, "t.c": WHOLE, "u.c": parser("RED GREEN BLUE")},
        {"u.c": parser("RED GREEN", BLUE="navy")},
        warning("parse BLUE", "t.c:5"),
    ),
    "parser in another file was broken": (
        {"e.h": COLOR, "t.c": WHOLE, "u.c": parser("RED GREEN", BLUE="navy")},
        {"e.h": COLOR + OTHER_ENUM},
    ),
    "array that a field indexes": (
        {"e.h": COLOR + "struct s { enum color hue; };", "t.c": BY_FIELD},
        {"e.h": PINK + "struct s { enum color hue; };"},
        warning("PINK"),
    ),
    "array that only spells the members": (
        {"e.h": COLOR, "t.c": '#include "e.h"\n' + array("red green blue")},
        {"e.h": enum("RED, PINK, GREEN, BLUE")},
        warning("PINK"),
    ),
    "members change places": (
        {"e.h": COLOR, "t.c": indexed("red green blue")},
        {"e.h": enum("GREEN, RED, BLUE")},
        warning("names"),
    ),
    "macro of another file loses a label": (
        {"e.h": COLOR, "n.h": '#define NAMES {"r", "g", "b"}', "t.c": FROM_MACRO},
        {"n.h": '#define NAMES {"r", "g"}'},
        warning("BLUE"),
    ),
    "macro of the file's rows changes": edited(
        f'#define B "b"\n{BY_MACRO}', f'#define B "red"\n{BY_MACRO}', warning("RED BLUE")
    ),
    "method of a class": edited(
        *(f"struct a {{\n{indent(t, '  ')}}};" for t in (WHOLE, GAP)), warning()
    ),
    "size of a std::array": swapped(
        array("red green blue").replace("const char* const names[]", STD)
    ),
    "size by a macro": swapped(array("red green blue", size="N"), "#define N COLOR_COUNT\n"),
    "copy of a field": swapped(
        indexed("red green blue", "i", kind="struct s*", first=["int i = c->hue;"]),
        "struct s { enum color hue; };",
    ),
    "head of two lines": swapped(indexed("red green blue", kind="enum color\n")),
    "cases that a macro pastes": (
        {"e.h": enum("C_A, C_B, C_C"), "t.c": PASTED},
        {"e.h": enum("C_A, C_B, C_C, C_D")},
        warning("C_D"),
    ),
    "parser of an array in another file": (
        {"e.h": COLOR, "t.c": indexed("red green blue"), "u.c": parser("RED GREEN BLUE")},
        {"u.c": parser("RED GREEN", BLUE="navy")},
        warning("parse BLUE"),
    ),
    "bound in the file": edited(
        *(f"const int MOST = {n};\n{BOUNDED}" for n in (3, 2)), warning("BLUE")
    ),
    "bound in a header": (
        {"e.h": COLOR + "#define N0 3\n#define MOST N0\n", "t.c": '#include "e.h"\n' + BOUNDED},
        {"e.h": COLOR + "#define N0 2\n#define MOST N0\n"},
        warning("BLUE"),
    ),
    "number from a macro": (
        {
            "e.h": "#define ONE 0\n" + enum("RED = ONE, GREEN, BLUE"),
            "t.c": indexed("red green blue"),
        },
        {"e.h": "#define ONE 1\n" + enum("RED = ONE, GREEN, BLUE")},
        warning("names"),
    ),
    "included rows": (
        {"e.h": COLOR, "n.inc": '"r",\n"g",\n"b",\n', "t.c": indexed('\n#include "n.inc"\n')},
        {"n.inc": '"r",\n"g",\n'},
        warning("BLUE"),
    ),
    "header is moved": (
        {"e.h": COLOR, "t.c": '#include "e.h"\n' + GAP},
        {"e.h": None, "inc/f.h": COLOR, "t.c": '#include "inc/f.h"\n' + GAP},
    ),
    "no longer ignored": edited("// enumsmith: ignore\n" + GAP, GAP, warning("BLUE")),
    "other header": (
        {"e.h": COLOR, "f.h": PINK, "t.c": '#include "e.h"\n' + WHOLE},
        {"t.c": '#include "f.h"\n' + WHOLE},
        warning("PINK"),
    ),
    "member of an old gap is renamed": (
        {"e.h": COLOR, "t.c": GAP},
        {"e.h": COLOR.replace("BLUE", "NAVY")},
    ),
    "included list grows": (
        {"hues.def": "RED,\nGREEN,\n", "t.c": LISTED + GAP},
        {"hues.def": "RED,\nGREEN,\nBLUE,\n"},
        warning("BLUE"),
    ),
}


@cases(NEW_FINDINGS)
def test_finding_of_the_plain_audit_is_reported_if_new(project, case):
    changed(project, *case)
