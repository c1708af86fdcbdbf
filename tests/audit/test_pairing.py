"""Which enum a table belongs to."""

from support.auditing import (
    COLOR,
    SKIPPED,
    SOUND,
    UNSEEN,
    array,
    cases,
    check,
    enum,
    function,
    indexed,
    long_enum,
    note,
    parser,
    switch,
    warning,
)

# The member that is reported shows which enum was chosen.
PINK = enum("RED, GREEN, PINK")
BLUE_IT_IS = warning("BLUE")
TYPED = switch("RED GREEN")
UNTYPED = switch("RED GREEN", head="name(int c)")


def space(name, code):
    return f"namespace {name} {{\n{code}}}\n"


def qualified(qualifier, kind="int"):
    return switch(f"{qualifier}::RED {qualifier}::GREEN", head=f"name({kind} c)")


def including(header, code=TYPED):
    return f'#include "{header}"\n{code}'


FILES = {
    "header that is not included": ({"a/color.h": COLOR, "t.c": TYPED}, BLUE_IT_IS),
    "enum of another source file": ({"color.c": COLOR, "t.c": TYPED}, SKIPPED),
    "no enum": (TYPED, SKIPPED),
    "own enum before a header's": ({"color.h": PINK, "t.c": COLOR + TYPED}, BLUE_IT_IS),
    "nearest header": ({"a/color.h": PINK, "b/color.h": COLOR, "b/t.c": TYPED}, BLUE_IT_IS),
    "included header before a nearer one": (
        {"a/hue.h": COLOR, "b/color.h": PINK, "b/t.c": including("a/hue.h")},
        BLUE_IT_IS,
    ),
    "header included through another": (
        {"a/hue.h": COLOR, "a/all.h": including("hue.h", ""), "b/color.h": PINK}
        | {"b/t.c": including("all.h")},
        BLUE_IT_IS,
    ),
    "folder that the #include names": (
        {"a/color.h": COLOR, "b/color.h": PINK, "b/t.c": including("../a/color.h")},
        BLUE_IT_IS,
    ),
    "nearest of two headers with one name": (
        {"a/color.h": PINK, "b/inc/color.h": COLOR, "b/t.c": including("color.h")},
        BLUE_IT_IS,
    ),
    "nearest enum lacks a key": (
        {"a/color.h": COLOR, "b/color.h": enum("RED, PINK"), "b/t.c": TYPED},
        BLUE_IT_IS,
    ),
    "last of a header's enums": (
        {
            "color.h": enum("DOT, LINE", "shape") + "void f(void) {\n  g();\n}\n" + COLOR,
            "t.c": TYPED,
        },
        BLUE_IT_IS,
    ),
    "headers that include each other": (
        {"a.h": including("b.h", COLOR), "b.h": including("a.h", ""), "t.c": including("b.h")},
        BLUE_IT_IS,
    ),
    "key that the enum lacks": (COLOR + switch("RED GREEN TEAL"), SKIPPED),
}


@cases(FILES)
def test_enum_is_found_across_files(project, case):
    check(project, *case)


TWO = space("a", PINK) + space("b", COLOR)
SCOPED = COLOR.replace("enum", "enum class")

SCOPES = {
    "type of the input": (enum("RED, GREEN, PINK", "tint") + COLOR + TYPED, BLUE_IT_IS),
    "type of a parser's result": (
        PINK.replace("color", "tint") + COLOR + parser("RED GREEN"),
        BLUE_IT_IS,
    ),
    "typedef": (
        "typedef enum { RED, GREEN, BLUE } hue;\n" + qualified("", "hue").replace("::", ""),
        BLUE_IT_IS,
    ),
    "namespace of the table": (TWO + space("b", UNTYPED), BLUE_IT_IS),
    "innermost namespace": (PINK + space("b", COLOR + UNTYPED), BLUE_IT_IS),
    "outer namespace": (COLOR + space("a", PINK) + space("b", UNTYPED), BLUE_IT_IS),
    "namespace that is not open": (space("b", COLOR) + UNTYPED, SKIPPED),
    "type from a namespace that is not open": (space("b", COLOR) + TYPED, BLUE_IT_IS),
    "namespace before the keys": (TWO + qualified("b"), BLUE_IT_IS),
    "namespace and enum before the keys": (TWO + qualified("b::color"), BLUE_IT_IS),
    "enum before the keys, from a closed namespace": (
        space("b", COLOR) + qualified("color"),
        BLUE_IT_IS,
    ),
    "another name before the keys": (COLOR + qualified("other"), SKIPPED),
    "scoped enum needs its name": (SCOPED + UNTYPED, SKIPPED),
    "scoped enum with its name": (SCOPED + qualified("color"), BLUE_IT_IS),
    "using-directive": (TWO + "using namespace b;\n" + UNTYPED, BLUE_IT_IS),
    "alias of the type": (
        space("b", SCOPED) + "using T = b::color;\n" + qualified("T", "T"),
        BLUE_IT_IS,
    ),
    "class of a method": (
        f"struct Ink {{ {PINK} }};\nstruct Pen {{ {COLOR} }};\n"
        + switch("RED GREEN", head="Pen::name(int c)"),
        BLUE_IT_IS,
    ),
    "base class": (
        f"struct Ink {{ {PINK} }};\nstruct Pen {{ {COLOR} }};\nstruct Quill : Pen {{\n{UNTYPED}}};",
        BLUE_IT_IS,
    ),
    "array: innermost type": (PINK + space("b", COLOR + indexed("r g")), BLUE_IT_IS),
    "array: qualified type": (TWO + indexed("r g", kind="b::color"), BLUE_IT_IS),
    "array: type by a using-directive": (TWO + "using namespace b;\n" + indexed("r g"), BLUE_IT_IS),
    "array: type that is not in scope": (space("b", COLOR) + indexed("r g"), SKIPPED),
    "array: a member is no type": (COLOR + indexed("r g", kind="RED"), SKIPPED),
}


@cases(SCOPES)
def test_enum_is_found_through_scopes(project, case):
    check(project, *case)


SHAPE = enum("DOT, LINE, FAR = 50", "shape")

FOREIGN = {
    "all cases": (
        enum("RED, GREEN") + enum("DOT, LINE", "shape") + switch("DOT LINE"),
        warning("name color DOT shape", "t.cpp:5"),
    ),
    "one case": (COLOR + SHAPE + switch("RED LINE"), warning("LINE shape", "t.cpp:6"), SKIPPED),
    "number that extends the enum": (COLOR + SHAPE + switch("RED GREEN BLUE FAR"), SKIPPED),
    "unnamed constant": (COLOR + enum("DOT, LINE", "") + switch("RED LINE"), SKIPPED),
    "case that takes its number from the enum": (
        COLOR + enum("LINE = GREEN", "shape") + switch("RED LINE"),
        SKIPPED,
    ),
    "input that mirrors the other enum": (
        SHAPE + enum("RED = DOT, GREEN = LINE") + switch("DOT LINE FAR"),
        SOUND,
    ),
    "input whose members are not all known": (
        enum("RED, GREEN, MORE(x)") + SHAPE + switch("DOT LINE FAR"),
        SOUND,
    ),
    "input that is a number": (COLOR + SHAPE + switch("DOT LINE FAR", head="name(int c)"), SOUND),
    "parser": (COLOR + SHAPE + parser("DOT LINE FAR"), SOUND),
}


@cases(FOREIGN)
def test_case_of_another_enum(project, case):
    check(project, *case)


COUNTED = enum("RED, GREEN, BLUE, N_HUES")
TO_COUNT, TO_TWO = "for (k = 0; k < N_HUES; k++) ", "for (k = 0; k < 2; k++) "
PEN = "struct pen {\n  enum color ink;\n};\n"


def using(*lines, head="void show(int n)", members=COUNTED):
    return members + array("r g", "words") + function(head, *lines)


def from_one(index, labels="r g"):
    return enum("RED = 1, GREEN, BLUE") + indexed(labels, index)


def numbers(*lines, head):
    return COUNTED + "static const int sizes[] = {1, 2};\n" + function(head, *lines)


INDEXES = {
    "cast": (COLOR + indexed("r g", "(int)c"), BLUE_IT_IS),
    "static_cast": (COLOR + indexed("r g", "static_cast<size_t>(c)"), BLUE_IT_IS),
    "cast like a call": (COLOR + indexed("r g", "int(c)"), BLUE_IT_IS),
    "cast to a typedef": (COLOR + indexed("r g", "(index_t)c - 0"), BLUE_IT_IS),
    "call": (COLOR + indexed("r g", "slot(c)"), SKIPPED),
    "arithmetic": (COLOR + indexed("r g", "c / 2"), SKIPPED),
    "number": (COLOR + indexed("r g", "0"), SKIPPED),
    "beside a number": (COLOR + indexed("r g", first=["puts(names[0]);"]), BLUE_IT_IS),
    "copy of a copy": (COLOR + indexed("r g", "n", first=["int m = c;", "int n = m;"]), SKIPPED),
    "number with a qualified bound": (using("if (n < color::N_HUES) puts(words[n]);"), BLUE_IT_IS),
    "bound on another number": (using("if (m < N_HUES) puts(words[n]);"), UNSEEN),
    "long function": (
        COLOR + indexed("r g", first=["f(1);"] * 100),
        BLUE_IT_IS,
    ),
    "local array of another function": (
        COLOR
        + function("void f()", array("r g"), "g(names);")
        + function("auto g(color c)", "return names[c];"),
        SKIPPED,
    ),
    "array before its reader, and one after": (
        COLOR + space("a", indexed("r g")) + space("b", indexed("r g b")),
        warning("BLUE", "t.cpp:3"),
    ),
    "less a number": (from_one("c - 1"), warning("BLUE -GREEN")),
    "less a number, and enough": (from_one("c - 1", "r g b"), SOUND),
    "less a member": (from_one("c - RED"), warning("BLUE -GREEN")),
    "plus a number": (enum("RED = -1, GREEN, BLUE") + indexed("r g", "c + 1"), BLUE_IT_IS),
    "less a variable": (from_one("c - base"), SKIPPED),
    "two offsets": (COLOR + indexed("r g", first=["puts(names[c - 1]);"]), SKIPPED),
    "input that is changed": (COLOR + indexed("r g", first=["c = next(c);"]), SKIPPED),
    "local of the enum": (using("enum color c = pick();", "puts(words[c]);"), BLUE_IT_IS),
    "copy of the input": (COLOR + indexed("r g", "n", first=["int n = c;"]), BLUE_IT_IS),
    "copy that is changed": (COLOR + indexed("r g", "n", first=["int n = c;", "n /= 2;"]), SKIPPED),
    "copy less a number": (COLOR + indexed("r g", "n - 1", first=["int n = c;"]), SKIPPED),
    "field": (PEN + using("puts(words[p->ink]);", head="void show(pen* p)"), BLUE_IT_IS),
    "field of a header": (
        {
            "pen.h": COLOR + PEN,
            "t.c": including(
                "pen.h", using("puts(words[p.ink]);", head="void f(pen p)", members="")
            ),
        },
        BLUE_IT_IS,
    ),
    "fields of two types": (
        PEN + "struct pot { shape ink; };\n" + SHAPE + using("puts(words[p->ink]);"),
        UNSEEN,
    ),
    "field in a method": (PEN + using("puts(words[ink]);", head="void pen::show()"), BLUE_IT_IS),
    "number with a member for its bound": (using("if (n < N_HUES) puts(words[n]);"), BLUE_IT_IS),
    "number that only equals a member": (using("if (n != N_HUES) puts(words[n]);"), UNSEEN),
    "bound from an enum of two": (
        using("if (n < LIMIT) puts(words[n]);", members=enum("RED = 2, LIMIT")),
        UNSEEN,
    ),
    "loop to the count": (
        using("int k;", TO_COUNT + "puts(words[k]);", TO_TWO + "f(k);"),
        BLUE_IT_IS,
    ),
    "another loop to the count": (
        using("int k;", TO_COUNT + "f(k);", TO_TWO + "puts(words[k]);"),
        UNSEEN,
    ),
    "field with the array's name": (
        COLOR + indexed("r g").replace("return ", "return p->"),
        SKIPPED,
    ),
    "parameter with the array's name": (
        COLOR + indexed("r g").replace("color c", "color c, char** names"),
        SKIPPED,
    ),
    "local with the array's name": (COLOR + indexed("r g", first=["char** names = f();"]), SKIPPED),
    "within sizeof": (COLOR + indexed("r g").replace("names[c]", "sizeof(names[c])"), SKIPPED),
    "last array of its name": (
        COLOR + space("a", indexed("r g b")) + space("b", indexed("r g")),
        warning("BLUE", "t.cpp:9"),
    ),
    "array defined after its reader": (
        COLOR + function("const char* name(color c)", "return names[c];") + array("r g"),
        BLUE_IT_IS,
    ),
    "numbers, by a reference": (numbers("f(sizes[c]);", head="void g(const color& c)"), BLUE_IT_IS),
    "numbers, by a bound": (
        numbers("if (n >= 0 && n < N_HUES) f(sizes[n]);", head="void g(int n)"),
        BLUE_IT_IS,
    ),
    "numbers, by a field": (
        PEN.replace("ink", "kind") + numbers("f(sizes[p->kind]);", head="void g(pen* p)"),
        BLUE_IT_IS,
    ),
    "numbers, by a header's enum": (
        {
            "color.h": COUNTED,
            "t.c": numbers("f(sizes[c]);", head="void g(enum color c)")[len(COUNTED) :],
        },
        BLUE_IT_IS,
    ),
    "numbers that are not known": (enum("RED = SDK_A, GREEN, BLUE") + indexed("r g"), SKIPPED),
}


@cases(INDEXES)
def test_index_shows_the_enum_of_an_array(project, case):
    check(project, *case)


MONTHS = enum("JAN = 1, FEB, MAR, APR, N_MONTHS", "month")
FIVE = enum("C_RED, C_GREEN, C_BLUE, C_PINK, C_TEAL")

UNINDEXED = {
    "size is the count": (COUNTED + array("r g", "words", "N_HUES"), BLUE_IT_IS),
    "size of numbers is the count": (COUNTED + "int sizes[N_HUES] = {1, 2};", BLUE_IT_IS),
    "size from an enum of two": (enum("RED, LIMIT = 3") + array("r g", "words", "LIMIT"), UNSEEN),
    "size is an expression": (COUNTED + array("r g", "words", "N_HUES - 1"), SKIPPED),
    "size is an expression, and labels spell": (
        COUNTED + array("red green", "words", "N_HUES + 1"),
        BLUE_IT_IS,
    ),
    "size is the count, with an odd index": (
        COUNTED + array("r g", "words", "N_HUES") + function("void f(int n)", "g(words[n - 1]);"),
        SKIPPED,
    ),
    "enum from 1, and labels spell": (
        MONTHS + array("jan feb mar", size="N_MONTHS"),
        warning("APR"),
    ),
    "enum from 1, and one label spells": (MONTHS + array("jan x y", size="N_MONTHS"), SKIPPED),
    "labels spell the members": (FIVE + array("red green blue pink"), warning("C_TEAL")),
    "labels start after the first member": (FIVE + array("green blue pink teal"), SOUND),
    "labels spell an included enum": (
        {"color.h": FIVE, "t.c": including("color.h", array("red green blue pink"))},
        warning("C_TEAL"),
    ),
    "labels spell an enum that is not included": (
        {"color.h": FIVE, "t.c": array("red green blue pink")},
        SKIPPED,
    ),
    "only two labels spell": (enum("RED, GREEN, BLUE, PINK") + array("red green x"), SKIPPED),
    "two thirds spell": (long_enum(7) + array("aa ab ac ad x y"), warning("M_AG")),
    "under two thirds spell": (long_enum(7) + array("aa ab ac x y"), SKIPPED),
    "under two thirds of many spell": (long_enum(8) + array("aa ab ac ad x y z"), SKIPPED),
    "half of the members are spelt": (long_enum(6) + array("aa ab ac"), warning("M_AD")),
    "under half of the members are spelt": (long_enum(7) + array("aa ab ac"), SKIPPED),
    "one label spells many members": (enum("A_X, B_X, C_X, D") + array("x y z"), SKIPPED),
    "two enums are spelt alike": (
        FIVE + enum("RED, GREEN, BLUE, X", "b") + array("red green blue"),
        SKIPPED,
    ),
    "one enum is spelt better": (
        FIVE + enum("RED, GREEN, BLUE, X", "b") + array("red green blue pink"),
        warning("C_TEAL"),
    ),
    "placeholder at the end": (
        enum("RED, GREEN, BLUE, OTHER") + array("red green blue"),
        note("OTHER"),
    ),
}


@cases(UNINDEXED)
def test_size_or_labels_show_the_enum_of_an_array(project, case):
    check(project, *case)
