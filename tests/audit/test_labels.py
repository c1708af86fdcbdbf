"""Labels that repeat, hide each other, or do not come back through the parser."""

from support.auditing import (
    COLOR,
    SKIPPED,
    SOUND,
    arms,
    array,
    cases,
    check,
    enum,
    function,
    indexed,
    long_enum,
    note,
    parser,
    series,
    steps,
    switch,
    under,
    warning,
)

RGB = "RED GREEN BLUE"
FOLDING = '!strcasecmp(s, "{}")'


def twice(label, red="red", members="RED, GREEN, BLUE"):
    """The last two members have one label."""
    _, second, third = members.split(", ")
    return enum(members) + switch(RED=red, **{second: label, third: label})


def conditional(green, blue):
    """GREEN and BLUE have one label, each under its #if."""
    code = COLOR + switch("RED GREEN", BLUE="green")
    for arm, test in zip(arms("GREEN", BLUE="green"), (green, blue), strict=True):
        code = code.replace(arm, under(test, arm) if test else arm)
    return code


REPEATS = {
    "copied line": (twice("green"), warning("name GREEN BLUE green", "t.cpp:6")),
    "copied entry": (COLOR + indexed("r gr gr"), warning("names GREEN BLUE")),
    "shared statement": (
        COLOR + switch("RED GREEN").replace("case GREEN:", "case GREEN: case BLUE:"),
        SOUND,
    ),
    "aliases": (
        enum("RED, GREEN, LIME = GREEN") + switch("RED GREEN", LIME="green"),
        SOUND,
    ),
    "both may be aliases": (
        enum("RED = SDK_A, GREEN = SDK_B, BLUE = SDK_C") + switch("RED GREEN", BLUE="green"),
        SOUND,
    ),
    "under different #ifs": (conditional("A", "B"), SOUND),
    "under the same #if": (conditional("A", "A"), warning("GREEN BLUE")),
    "first under an #if": (conditional("A", None), warning("GREEN BLUE")),
    "second under an #if": (conditional(None, "A"), warning("GREEN BLUE")),
    "two cases with logic": (
        long_enum(4)
        + switch(series(2)).replace("default", "case M_AC: f(); break; case M_AD: g(); default"),
        SOUND,
    ),
    "differ in case": (COLOR + switch("RED GREEN", BLUE="Green"), SOUND),
    "parser": (COLOR + parser("RED GREEN", BLUE="green"), warning("parse GREEN BLUE", "t.cpp:5")),
    "parser, with a placeholder": (COLOR + parser("RED", GREEN="none", BLUE="none"), warning()),
    "parser sorts into no groups": (
        long_enum(4) + parser(M_AA="a", M_AB="a", M_AC="b", M_AD="b"),
        *[warning("M_AA M_AB"), warning("M_AC M_AD")],
    ),
    "parser that heeds case": (COLOR + parser("RED GREEN", BLUE="Green"), SOUND),
    "parser that ignores case": (
        COLOR + parser("RED GREEN", BLUE="Green", test=FOLDING),
        warning("GREEN BLUE"),
    ),
    "placeholder": (twice("<unknown>"), note("GREEN BLUE")),
    "empty label": (twice(""), note("GREEN BLUE")),
    "piece of a message": (twice("green: "), note("GREEN BLUE")),
    "one member is a placeholder": (twice("green", members="RED, GREEN, OTHER"), note("OTHER")),
    "within a larger function": (
        twice("green").replace("switch", "if (loud) switch"),
        note("GREEN BLUE"),
    ),
    "word of both names": (twice("sea", members="RED, SEA_GREEN, SEA_BLUE"), note("SEA_BLUE")),
    "short end of both names": (twice("xl", members="RED, GREEN_XL, BLUE_XL"), note("BLUE_XL")),
    "short label within both names": (twice("re", members="RED, GREEN, GREY"), warning("GREY")),
    "message among messages": (twice("green is out", red="too hot"), note("GREEN BLUE")),
    "message among names": (twice("green is out"), warning("GREEN BLUE")),
    "two words are no message": (twice("green hue", red="too hot"), warning("GREEN BLUE")),
    "free word among free words": (twice("cool", red="warm"), note("GREEN BLUE")),
    "free word among names": (twice("cool"), warning("GREEN BLUE")),
    "free letter among names": (twice("x"), note("GREEN BLUE")),
    "name among signs": (twice("cool", red="+"), note("GREEN BLUE")),
    "rows of many fields": (
        COLOR + 'const row rows[] = {{RED, "red", 1}, {GREEN, "green", 2}, {BLUE, "green", 3}};',
        SOUND,
    ),
    "rows of two fields": (
        COLOR + 'const row rows[] = {{RED, "red"}, {GREEN, "green"}, {BLUE, "green"}};',
        warning("rows GREEN BLUE"),
    ),
}


@cases(REPEATS)
def test_one_label_for_two_members(project, case):
    check(project, *case)


NAME = switch(RGB)
NAVY = parser("RED GREEN", BLUE="navy")
ONE_OFF = warning("name parse BLUE blue navy", "t.cpp:6")


def searching(labels, test="!strcmp(names[i], s)", loop="int i = 0; i < 3; i++", then=None):
    """A parser that goes through an array."""
    step = f"for ({loop}) if ({test}) {then or 'return (enum color)i;'}"
    shown = function("void show(enum color c)", "puts(names[c]);")
    return array(labels) + function("enum color parse(const char* s)", step, "abort();") + shown


def differing(size, wrong, parser_file="parse.c"):
    """A parser that has other labels for the first `wrong` members."""
    members = series(size).split()
    labels = {name: members[(n + 1) % wrong].lower() for n, name in enumerate(members[:wrong])}
    files = {"color.h": long_enum(size), "name.c": switch(series(size))}
    return files | {parser_file: files.get(parser_file, "") + parser(series(size), **labels)}


def apart(odd, inverse=None, text=None):
    """lib/name.c has the to-string function, `odd` a parser that differs, `inverse` another."""
    other = {inverse: text or parser(RGB, name="inverse")} if inverse else {}
    return {"color.h": COLOR, "lib/name.c": NAME, odd: NAVY, **other}


ROUND_TRIPS = {
    "agree": (COLOR + NAME + parser(RGB), SOUND),
    "parser expects another label": (COLOR + NAME + NAVY, ONE_OFF),
    "label comes back as another member": (
        COLOR + NAME + parser("RED", GREEN="blue", BLUE="green"),
        warning("name parse GREEN BLUE", "t.cpp:5"),
    ),
    "label comes back as an alias": (
        enum("RED, GREEN, BLUE, NAVY = BLUE") + NAME + parser("RED GREEN", NAVY="blue"),
        SOUND,
    ),
    "parser has a second label": (COLOR + NAME + parser(RGB, first=steps(BLUE="navy")), SOUND),
    "parser lacks the member": (
        COLOR + NAME + parser("RED GREEN"),
        warning("parse BLUE", "t.cpp:10"),
    ),
    "parser falls back on the member": (
        COLOR + NAME + parser("RED GREEN", BLUE="navy", last="return BLUE;"),
        SOUND,
    ),
    "repeated label is told once": (
        COLOR + switch("RED GREEN", BLUE="green") + parser(RGB),
        warning("GREEN BLUE -parse"),
    ),
    "differ in case": (
        COLOR + switch(RED="Red", GREEN="Green", BLUE="Blue") + parser(RGB),
        warning("name parse RED"),
    ),
    "parser ignores case": (
        COLOR + switch(RED="Red", GREEN="Green", BLUE="Blue") + parser(RGB, test=FOLDING),
        SOUND,
    ),
    "parser changes its input": (COLOR + NAME + NAVY.replace("{", "{ s = lower(s);"), SOUND),
    "parser only checks its input": (COLOR + NAME + NAVY.replace("{", "{ assert(s);"), ONE_OFF),
    "parser has words of its own": (COLOR + NAME + parser("RED", GREEN="g", BLUE="b"), SOUND),
    "parser shares half of the words": (
        long_enum(4) + switch(series(4)) + parser(series(2), M_AC="c", M_AD="d"),
        warning("M_AC"),
    ),
    "parser fits another function": (
        COLOR + NAME + switch("RED GREEN", BLUE="navy", head="word(color c)") + NAVY,
        SOUND,
    ),
    "function with one case of logic": (
        COLOR + NAME.replace('return "blue";', "f(); break;") + parser(RGB),
        SOUND,
    ),
    "two parsers": (COLOR + parser(RGB, name="other") + NAVY, SOUND),
    "parser fits the function in its own case": (
        COLOR
        + switch(RED="RED", GREEN="GREEN", BLUE="BLUE", head="shout(color c)")
        + NAME
        + parser(RGB),
        SOUND,
    ),
    "parser fits the function in its own case, and differs": (
        COLOR + switch(RED="RED", GREEN="GREEN", BLUE="NAVY", head="shout(color c)") + NAME + NAVY,
        warning("name parse BLUE"),
    ),
    "parser of a few members": (
        long_enum(7) + switch(series(7)) + parser(series(2), M_AC="c"),
        *[warning("name parse M_AC"), note("parse M_AD")],
    ),
    "parser within a larger function": (
        COLOR
        + NAME
        + function(
            "enum color parse(const char* s)", "if (s) {", *steps("RED GREEN", BLUE="navy"), "}"
        ),
        SOUND,
    ),
    "function that sorts into groups": (
        long_enum(7) + switch(series(4), M_AE="m_aa", M_AF="m_aa", M_AG="odd") + parser(series(7)),
        SOUND,
    ),
    "parser of another enum": (
        COLOR + NAME + enum("R2, G2, B2", "tint") + parser(R2="green", G2="red", B2="blue"),
        SOUND,
    ),
    "array against a chain": (COLOR + indexed("red green blue") + NAVY, warning("names parse")),
    "function against a searched array": (COLOR + NAME + searching("red green navy"), ONE_OFF),
    "array searched by a comparison of its own": (
        COLOR + NAME + searching("red green navy", "same_eq(names[i], s)"),
        ONE_OFF,
    ),
    "searched array that agrees": (COLOR + NAME + searching("red green blue"), SOUND),
    "in another file": (apart("tool/main.c"), warning("name parse BLUE", "lib/name.c:5")),
    "elsewhere, and differs on most": (differing(9, 5), note("name parse")),
    "elsewhere, and differs on half": (differing(10, 5), warning("name parse")),
    "elsewhere, and differs on only four": (differing(5, 4), warning("name parse")),
    "in the same file, and differs on most": (differing(9, 5, "name.c"), warning("name parse")),
    "a nearer inverse agrees": (apart("tool/main.c", "lib/parse.c"), note("parse BLUE")),
    "an inverse as near agrees": (apart("lib/main.c", "lib/parse.c"), note("parse BLUE")),
    "a farther inverse agrees": (apart("lib/parse.c", "tool/main.c"), warning("parse BLUE")),
    "a nearer parser takes too few to be the inverse": (
        apart("tool/main.c", "lib/parse.c", parser(name="few", first=steps(RED="r"), RED="red")),
        *[warning("parse BLUE"), warning("few GREEN")],
    ),
}


@cases(ROUND_TRIPS)
def test_parser_against_the_to_string_function(project, case):
    check(project, *case)


STARTS = 'strncmp(s, "{}", {}) == 0'
STARTS_FOLDED = '!strncasecmp(s, "{}", {})'
PREFIX = "!strncmp(names[i], s, strlen(names[i]))"
HIDDEN = warning("parse re red")


def chain(*lines):
    return enum("RED, GREEN") + function("enum color parse(const char* s)", *lines, "abort();")


def re_and_red(test, second=None, between=(), red="red"):
    return chain(*steps(GREEN="re", test=test), *between, *steps(RED=red, test=second or test))


def assigning(joint):
    return chain(
        'if (s == "a") c = RED; else if (s == "b") c = GREEN;',
        'else if (!strncmp(s, "re", 2)) c = GREEN;',
        f'{joint} (!strncmp(s, "red", 3)) c = RED;',
    )


PREFIXES = {
    "shorter first": (re_and_red(STARTS), warning("parse re red", "t.cpp:4"), SKIPPED),
    "longer first": (chain(*steps(RED="red", GREEN="re", test=STARTS)),),
    "no prefix": (re_and_red(STARTS, red="pink"),),
    "same label": (re_and_red(STARTS, red="re"),),
    "whole labels": (re_and_red('!strcmp(s, "{}")'), SOUND),
    "by starts_with": (re_and_red('s.starts_with("{}")'), HIDDEN),
    "by memcmp": (re_and_red('!memcmp(s, "{}", {})'), HIDDEN),
    "length by strlen": (re_and_red('!strncmp(s, "{0}", strlen("{0}"))'), HIDDEN),
    "length by sizeof": (re_and_red('!strncmp(s, "{0}", sizeof("{0}") - 1)'), HIDDEN),
    "length with the NUL": (re_and_red('!strncmp(s, "{}", {} + 1)'),),
    "prefix before a whole label": (re_and_red(STARTS, '!strcmp(s, "{}")'), HIDDEN),
    "whole label before a prefix": (re_and_red('!strcmp(s, "{}")', STARTS),),
    "another input": (re_and_red(STARTS, STARTS.replace("(s", "(t")),),
    "other code between": (re_and_red(STARTS, between=["s = next(s);"]),),
    "else if": (assigning("else if"), HIDDEN),
    "later step overrides": (assigning("if"),),
    "same outcome": (chain(*steps(RED="re", test=STARTS), *steps(RED="red", test=STARTS)),),
    "prefix in another case": (re_and_red(STARTS, red="RED"),),
    "prefix that ignores case": (re_and_red(STARTS_FOLDED, red="RED"), warning("re RED")),
    "only the longer ignores case": (re_and_red(STARTS, STARTS_FOLDED),),
    "shorter under an #if": (
        chain(under("A", *steps(GREEN="re", test=STARTS)), *steps(RED="red", test=STARTS)),
    ),
    "longer under an #if": (
        chain(*steps(GREEN="re", test=STARTS), under("A", *steps(RED="red", test=STARTS))),
        HIDDEN,
    ),
    "array": (COLOR + searching("x xy b", PREFIX), warning("parse x xy", "t.cpp:2")),
    "array, longer first": (COLOR + searching("xy x b", PREFIX),),
    "array, with a test of the end": (
        COLOR + searching("x xy b", PREFIX + " && !s[strlen(names[i])]"),
    ),
    "array, from its end": (COLOR + searching("x xy b", PREFIX, "int i = 2; i >= 0; i--"),),
    "array, left by a break": (COLOR + searching("x xy b", PREFIX, then="break;"), warning("xy")),
    "array, with more in its loop": (
        COLOR
        + searching("x xy b", PREFIX).replace("++) if", "++) { if").replace(")i;", ")i; f(); }"),
    ),
    "array, from an offset": (COLOR + searching("x xy b", PREFIX.replace("[i]", "[i] + 1")),),
    "array, searched to its end": (COLOR + searching("x xy b", PREFIX, then="found = i;"),),
    "array, with designators": (
        COLOR + searching('[GREEN] = "re", [RED] = "red", [BLUE] = "b"', PREFIX),
    ),
}


@cases(PREFIXES)
def test_prefix_that_hides_a_longer_label(project, case):
    check(project, *case)
