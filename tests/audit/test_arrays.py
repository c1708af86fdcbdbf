"""An array against the enum that indexes it: its length, its order, its #ifs and its bounds."""

from support.auditing import (
    COLOR,
    SKIPPED,
    SOUND,
    array,
    cases,
    check,
    enum,
    function,
    indexed,
    long_enum,
    note,
    under,
    warning,
)

COUNTED = enum("RED, GREEN, BLUE, N_HUES")


def sizes(entries, *first, index="c"):
    reader = function("int size(enum color c)", *first, f"return sizes[{index}];")
    return f"static const int sizes[] = {{{entries}}};\n{reader}"


LENGTHS = {
    "one for each": (COLOR + indexed("r g b"), SOUND),
    "too few": (COLOR + indexed("r g"), warning("names color BLUE -GREEN", "t.cpp:2")),
    "too few numbers": (COLOR + sizes("1, 2"), warning("sizes BLUE")),
    "enough numbers": (COLOR + sizes("1, 1, 2"), SOUND),
    "placeholder, and a label twice": (
        enum("RED, GREEN, BLUE, OTHER") + indexed("r gr gr"),
        *[note("OTHER"), warning("GREEN BLUE")],
    ),
    "lost comma": (COLOR + indexed('"r", "g" "b"'), warning("BLUE")),
    "null entry": (COLOR + indexed('"r", NULL, "b"'), SOUND),
    "none for the sentinel": (COUNTED + indexed("r g b"), SOUND),
    "none for a placeholder": (enum("RED, GREEN, UNKNOWN") + indexed("r g"), note("UNKNOWN")),
    "none for an alias": (enum("RED, GREEN, LIME = GREEN") + indexed("r g"), SOUND),
    "none for a negative member": (enum("OFF = -1, RED, GREEN") + indexed("r g"), SOUND),
    "less than half": (long_enum(5) + indexed("a b"), note("M_AC M_AE")),
    "half": (long_enum(4) + indexed("a b"), warning("M_AC M_AD")),
    "member tested first": (COLOR + indexed("r g", first=['if (c == BLUE) return "b";']), SOUND),
    "member only named": (COLOR + indexed("r g", first=["log(BLUE);"]), warning("BLUE")),
    "numbers for a range": (
        long_enum(6) + sizes("1, 2, 3", "if (c > M_AC) return 0;"),
        note("M_AD M_AF"),
    ),
    "numbers for a range that ends before a member": (
        long_enum(6) + sizes("1, 2, 3", "require(c < M_AC);"),
        note("M_AD M_AF"),
    ),
    "numbers with no range": (long_enum(6) + sizes("1, 2, 3"), warning("M_AD M_AF")),
    "numbers for all but two": (
        long_enum(5) + sizes("1, 2, 3", "if (c > M_AC) return 0;"),
        warning("M_AD M_AE"),
    ),
    "labels for a range": (
        long_enum(6) + indexed("a b c", first=['if (c > M_AC) return "?";']),
        warning("M_AD M_AF"),
    ),
    "too many": (COLOR + indexed('"r", "g", "b",\n"pink", "teal"'), warning("pink", "t.cpp:3")),
    "too many, at the sentinel": (COUNTED + indexed("r g b pink"), warning("pink")),
    "too many numbers": (COLOR + sizes("1, 2, 3, 4"), SOUND),
    "null at the end": (COLOR + indexed('"r", "g", "b", NULL'), SOUND),
    "placeholder at the end": (COLOR + indexed('"r", "g", "b", "n/a"'), SOUND),
    "count at the end": (COLOR + indexed('"r", "g", "b", "<max>"'), SOUND),
    "sentinel's name at the end": (COUNTED + indexed("r g b n_hues"), SOUND),
    "member's name at the end": (COLOR + indexed("r g b red"), warning("red")),
}


@cases(LENGTHS)
def test_length(project, case):
    check(project, *case)


SHIFTS = "RED = 1 << 0, GREEN = 1 << 1"
THREE_SETS = indexed("r g yellow", "c - 1")

FLAGS = {
    "written as shifts": (enum(SHIFTS) + THREE_SETS, SOUND),
    "written in hex": (enum("RED = 0x1, GREEN = 0x2") + THREE_SETS, SOUND),
    "1 and 2 alone": (enum("RED = 1, GREEN = 2") + THREE_SETS, warning("yellow")),
    "named as flags": (
        (enum("RED = 1, GREEN = 2") + THREE_SETS).replace("color", "color_flags"),
        SOUND,
    ),
    "1, 2 and 4": (enum("RED = 1, GREEN = 2, BLUE = 4") + indexed("k r g y b m c w"), SOUND),
    "with a union": (enum(SHIFTS + ", BOTH = RED | GREEN, BOLD = 8") + THREE_SETS, note("BOLD")),
    "with zero and padding": (enum(f"OFF = 0, {SHIFTS}, FORCE_DWORD = 99") + THREE_SETS, SOUND),
    "sets of the low flags": (enum(SHIFTS + ", BOLD = 1 << 8") + THREE_SETS, note("BOLD")),
    "number that is no flag": (enum(SHIFTS + ", BOLD = 9") + THREE_SETS, warning("BOLD")),
    "length that is no power of two": (
        enum(SHIFTS + ", BOLD = 8") + indexed("r g y z", "c - 1"),
        warning("BOLD"),
    ),
    "sets beside the flags' own names": (enum(SHIFTS) + indexed("red green both", "c - 1"), SOUND),
    "flags as if counted": (
        enum(SHIFTS + ", BLUE = 1 << 2") + indexed("red green blue", "c - 1"),
        warning("BLUE"),
    ),
}


@cases(FLAGS)
def test_index_that_is_a_set_of_flags(project, case):
    check(project, *case)


ROW = "struct row { enum color key; const char* text; };\n"
BY_INDEX = function("const char* name(enum color c)", "return rows[c].text;")
BY_KEY = function(
    "const char* name(enum color c)",
    "for (int i = 0; i < sizeof rows / sizeof rows[0]; i++)",
    "  if (rows[i].key == c) return rows[i].text;",
    'return "?";',
)


def rows(members, entry='{{{}, "{}"}}'):
    entries = ", ".join(entry.format(name, name.lower()) for name in members.split())
    return f"static const struct row rows[] = {{{entries}}};\n"


ORDERS = {
    "labels in order": (COLOR + indexed("red green blue"), SOUND),
    "labels swapped": (
        COLOR + indexed('"red",\n"blue", "green"'),
        warning("names blue GREEN BLUE", "t.cpp:3"),
    ),
    "swapped, without the prefix": (
        enum("C_RED, C_GREEN, C_BLUE") + indexed("red blue green"),
        warning("C_GREEN C_BLUE"),
    ),
    "swapped, with the prefix": (
        enum("C_RED, C_GREEN, C_BLUE") + indexed("c_red c_blue c_green"),
        warning("C_GREEN C_BLUE"),
    ),
    "one finding for order and length": (COLOR + indexed("red blue"), warning("GREEN BLUE")),
    "label of an alias": (enum("RED, GREEN, LIME = GREEN") + indexed("red lime"), SOUND),
    "label that ends its own name too": (
        enum("RED, DARK_BLUE, BLUE") + indexed("red blue azure"),
        SOUND,
    ),
    "label that its owner has too": (
        enum("RED, OTHER, BLUE") + indexed("red blue blue"),
        note("OTHER BLUE"),
    ),
    "placeholder that is also a member": (enum("NONE, RED, BLUE") + indexed("off red none"), SOUND),
    "pairs in order": (COLOR + ROW + rows("RED GREEN BLUE") + BY_INDEX, SOUND),
    "pairs swapped": (COLOR + ROW + rows("RED BLUE GREEN") + BY_INDEX, warning("rows BLUE")),
    "pairs swapped, and searched": (COLOR + ROW + rows("RED BLUE GREEN") + BY_KEY, SOUND),
    "pairs swapped, and indexed by a number": (
        COLOR + ROW + rows("RED BLUE GREEN") + BY_INDEX.replace("enum color", "int"),
        SOUND,
    ),
    "pairs swapped, with unknown numbers": (
        enum("RED = 0, GREEN = SDK_A, BLUE = 2") + ROW + rows("RED BLUE GREEN") + BY_INDEX,
        SOUND,
    ),
    "designators in any order": (
        COLOR + indexed('[BLUE] = "b", [RED] = "r", [GREEN] = "g"'),
        SOUND,
    ),
    "map in any order": (
        COLOR
        + 'std::map<color, std::string> names = {{BLUE, "b"}, {RED, "r"}, {GREEN, "g"}};\n'
        + function("std::string name(color c)", "return names[c];"),
        SOUND,
    ),
}


@cases(ORDERS)
def test_order(project, case):
    check(project, *case)


WIDE_ROW = ROW.replace("text;", "text; int cost;")
WIDE = rows("RED GREEN", '{{{}, "{}", 1}}')
LISTS = "for (auto& r : rows) puts(r.text);"


def within(head, *lines):
    return COLOR + ROW + function(head, *lines)


def designated(*entries):
    return "const int sizes[] = {" + ", ".join(entries) + "};\n"


GAPS = {
    "pairs": (COLOR + rows("RED GREEN"), warning("rows BLUE", "t.cpp:2")),
    "pairs with an end mark": (
        COLOR + rows("RED GREEN").replace("};", ", {0, NULL}};"),
        warning("BLUE"),
    ),
    "pair with an unnamed key": (COLOR + rows("RED GREEN 2"), SKIPPED),
    "designators": (COLOR + array('[RED] = "r", [BLUE] = "b"'), warning("names GREEN")),
    "designator of a null": (COLOR + array('[RED] = "r", [GREEN] = NULL, [BLUE] = "b"'), SOUND),
    "designators and an entry without": (COLOR + array('[RED] = "r", "g", [BLUE] = "b"'), SKIPPED),
    "reader names the member": (
        COLOR + ROW + rows("RED GREEN") + BY_KEY.replace('"?"', 'c == BLUE ? "b" : "?"'),
        SOUND,
    ),
    "reader hands the rest on": (
        COLOR + ROW + rows("RED GREEN") + BY_KEY.replace('"?"', "other_name(c)"),
        warning("BLUE"),
    ),
    "wide rows list a subset": (COLOR + WIDE_ROW + WIDE, note("BLUE")),
    "rows from a macro's list are a subset": (
        COLOR
        + '#define WARM {"r", RED}, {"g", GREEN},\n'
        + "struct { char* text; int id; } names[] = { WARM {0} };\n",
        note("BLUE"),
    ),
    "wide rows, searched by member": (COLOR + WIDE_ROW + WIDE + BY_KEY, warning("BLUE")),
    "wide rows, searched by text": (
        COLOR
        + WIDE_ROW
        + WIDE
        + function(
            "enum color parse(const char* s)",
            "for (auto& r : rows) if (!strcmp(r.text, s)) return r.key;",
            "abort();",
        ),
        note("BLUE"),
    ),
    "wide rows, indexed": (COLOR + WIDE_ROW + WIDE + BY_INDEX, warning("BLUE")),
    "wide rows, with designators": (
        COLOR + rows("RED GREEN", '[{}] = {{"{}", 1, 2}}'),
        warning("BLUE"),
    ),
    "function's own list": (within("void help()", rows("RED GREEN"), LISTS), note("BLUE")),
    "function's own list, searched": (
        COLOR + ROW + BY_KEY.replace("{", "{\n" + rows("RED GREEN"), 1),
        warning("BLUE"),
    ),
    "function's own list, indexed": (
        within("void show(color c)", rows("RED GREEN"), "puts(rows[c].text);"),
        warning("BLUE"),
    ),
    "function's own designators": (
        within("void help()", array('[RED] = "r", [GREEN] = "g"'), "use(names);"),
        warning("BLUE"),
    ),
    "function's own map": (
        within("void help()", 'std::map<color, Text> m = {{RED, "r"}, {GREEN, "g"}};', "use(m);"),
        warning("BLUE"),
    ),
    "numbers for nearly all": (
        long_enum(4) + designated("[M_AA] = 1", "[M_AB] = 2", "[M_AC] = 3"),
        warning("sizes M_AD"),
    ),
    "numbers for some": (COLOR + designated("[RED] = 1", "[GREEN] = 2"), SOUND),
    "numbers for all but a placeholder": (
        enum("NONE, RED, GREEN") + designated("[RED] = 1", "[GREEN] = 2"),
        SOUND,
    ),
    "one number marks a set": (
        long_enum(4) + designated("[M_AA] = 1", "[M_AB] = 1", "[M_AC] = 1"),
        SOUND,
    ),
    "structs of numbers are no set": (
        long_enum(4) + designated("[M_AA] = {1, 2}", "[M_AB] = {3, 4}", "[M_AC] = {5, 6}"),
        warning("M_AD"),
    ),
    "map to numbers": (
        long_enum(4) + "std::map<color, int> cost = {{M_AA, 1}, {M_AB, 2}, {M_AC, 3}};",
        SKIPPED,
    ),
}


@cases(GAPS)
def test_entries_that_name_their_members(project, case):
    check(project, *case)


def bounded(test, members=COLOR, labels="r g b"):
    return members + indexed(labels, first=[f'if ({test}) return "?";'])


BOUNDS = {
    "number that is too low": (bounded("c >= 2"), warning("name names BLUE", "t.cpp:4")),
    "number that fits": (bounded("c >= 3"), SOUND),
    "member that was the last": (bounded("c > GREEN"), warning("BLUE")),
    "length of the array": (bounded("c >= sizeof(names) / sizeof(names[0])"), SOUND),
    "hides a placeholder": (bounded("c >= 2", enum("RED, GREEN, UNKNOWN")), SOUND),
    "hides a null": (bounded("c >= 2", labels='"r", "g", NULL'), SOUND),
    "hides the first": (bounded("c < 1"), SOUND),
    "conditional expression": (
        COLOR + array("r g b") + function("auto name(color c)", 'return c < 2 ? names[c] : "?";'),
        warning("BLUE"),
    ),
    "through a variable": (
        COLOR + indexed("r g b", "n", first=["int n = (int)c;", 'if (n > 1) return "?";']),
        warning("BLUE"),
    ),
    "macro of a header": (
        {
            "color.h": COLOR + "#define LIMIT 2\n",
            "t.c": bounded("c >= LIMIT", '#include "color.h"\n'),
        },
        warning("BLUE", "t.c:4"),
    ),
    "scoped enum, through auto": (
        COLOR.replace("enum", "enum class")
        + indexed("r g b", "n", first=["auto n = static_cast<int>(c);", 'if (n > 1) return "?";']),
        warning("BLUE"),
    ),
    "after other code": (
        COLOR + indexed("r g b", first=["trace();", 'if (c > 1) return "?";']),
        warning("BLUE"),
    ),
    "with an offset": (
        enum("RED = 1, GREEN, BLUE") + indexed("r g b", "c - 1", first=['if (c > 2) return "?";']),
        warning("BLUE -GREEN"),
    ),
    "with a test for a null entry": (bounded("c >= 2 || names[c] == NULL"), warning("BLUE")),
    "constant of the file": (
        bounded("c >= limit", COLOR + "const int limit = 2;\n"),
        warning("BLUE"),
    ),
    "length less one": (bounded("c >= sizeof(names) / sizeof(char*) - 1"), warning("BLUE")),
    "input that is a number": (
        COLOR + indexed("r g b", kind="int", first=['if (c > GREEN) return "?";']),
        warning("BLUE"),
    ),
    "designators": (
        bounded("c >= 2", labels='[BLUE] = "b", [RED] = "r", [GREEN] = "g"'),
        warning("BLUE -GREEN"),
    ),
    "designators of a header's enum": (
        {
            "color.h": COLOR,
            "t.c": bounded("c >= 2", "", '[BLUE] = "b", [RED] = "r", [GREEN] = "g"'),
        },
        warning("BLUE -GREEN"),
    ),
    "index that is masked": (
        COLOR + indexed("r g b", "c & 3", first=['if (c > 1) return "?";']),
        SKIPPED,
    ),
    "loop that stops before an end mark": (
        COLOR
        + ROW
        + rows("RED GREEN").replace("};", ", {BLUE, NULL}};")
        + BY_KEY.replace("sizeof rows / sizeof rows[0]", "2"),
        SOUND,
    ),
    "loop that stops early": (
        COLOR + ROW + rows("RED GREEN BLUE") + BY_KEY.replace("sizeof rows / sizeof rows[0]", "2"),
        warning("name rows BLUE", "t.cpp:5"),
    ),
}


@cases(BOUNDS)
def test_bound_that_hides_entries(project, case):
    check(project, *case)


IF_GREEN = enum("RED," + under("A", "GREEN,") + "BLUE")
IF_G = '"r",' + under("A", '"g",') + '"b"'

CONDITIONS = {
    "only in the enum": (IF_GREEN + indexed("r g b"), warning("color names A", "t.cpp:6")),
    "only in the array": (COLOR + indexed(IF_G), warning("color names A", "t.cpp:2")),
    "in both": (IF_GREEN + indexed(IF_G), SOUND),
    "in both, and too few": (
        IF_GREEN.replace("BLUE", "BLUE, PINK") + indexed(IF_G),
        warning("PINK"),
    ),
    "in both, but different": (IF_GREEN + indexed(IF_G.replace("A", "B")), SKIPPED),
    "at the end of the enum": (
        enum("RED, GREEN," + under("A", "BLUE,") + "COUNT") + indexed("r g b"),
        SKIPPED,
    ),
    "past the enum's last member": (enum("RED") + indexed(IF_G), SKIPPED),
    "with an #else": (
        enum("RED," + under("A", "GREEN,\n#else\nLIME,") + "BLUE") + indexed("r g b"),
        SKIPPED,
    ),
    "around the whole array": (IF_GREEN + under("A", indexed("r g b")), SKIPPED),
    "same macro around the whole array": (IF_GREEN + under("A > 1", indexed("r g b")), SKIPPED),
    "another macro around the whole array": (IF_GREEN + under("B", indexed("r g b")), warning("A")),
    "members with unknown numbers": (
        IF_GREEN.replace("BLUE", "BLUE = SDK_A") + indexed("r g b"),
        SKIPPED,
    ),
    "members that are not all known": (
        IF_GREEN.replace("BLUE", "BLUE, MORE(x)") + indexed("r g b"),
        SKIPPED,
    ),
    "members with numbers": (IF_GREEN.replace("BLUE", "BLUE = 2") + indexed("r g b"), SOUND),
    "entry that may be a list": (IF_GREEN + indexed('"r", MORE, "b"'), SKIPPED),
    "order that is not known": (IF_GREEN + indexed("r g b", "c - base"), SKIPPED),
}


@cases(CONDITIONS)
def test_conditional_members_and_entries(project, case):
    check(project, *case)
