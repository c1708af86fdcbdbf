"""Faults that other enum tools have shipped, and hard inputs, under every strategy."""

import pytest
from support.compiled import Compiled
from support.project import Project
from support.tools import need

HARD_LABELS = [
    'say "hi"',
    "back\\slash\\",
    "??/ ??= ???",
    "two\nlines",
    "\x01ab",
    "%s {} {{ x }} $type",
    "grün ☃ 😀",
    "*/ // /*",
    "",
    " ",
    "x" * 4095,
]
STYLES = {
    "word": "LightYear",
    "identifier": "si0_LightYear",
    "lowercase": "lightyear",
    "UPPERCASE": "LIGHTYEAR",
    "snake_case": "light_year",
    "SCREAMING_SNAKE_CASE": "LIGHT_YEAR",
    "kebab-case": "light-year",
    "camelCase": "lightYear",
    "PascalCase": "LightYear",
}
KEY_SETS = {
    "Middle": [f"{'a' * 40}{letter}{'a' * 40}" for letter in "bcdefgh"],
    "Length": ["a" * size for size in range(1, 70)],
    "Scattered": ["a" * at + "b" + "a" * (200 - at) for at in range(0, 200, 3)],
    "Gaps": [*"abcdefghij", *(f"{letter}ong" * n for letter in "klmnopq" for n in (1, 2, 9))],
    "Pool": [f"{number:04}" + "p" * (number % 90) for number in range(1600)],
}


def labelled(prefix, labels):
    return {"prefix": prefix, "values": [{f"M{i}": text} for i, text in enumerate(labels)]}


ENUMS = {
    "Baud": {"values": [{"Slow": {"value": 300}}, {"Fast": {"value": 921600}}]},
    "Mode": {"values": ["Idle", {"Standby": {"same_as": "Idle"}}, "Busy"]},
    "Perm": {"flags": True, "values": [{"Nothing": {"value": 0}}, "Read", "Write"]},
    "Gear": {"values": ["Low", "High"]},
    "Rank": {"values": [{"First": {"value": 1}}]},
    "Tag": {"kind": "enum", "values": ["Head", "Tail"]},
    "Door": {"values": ["Open", "Shut"]},
    "Hash": {
        "labels": "kebab-case",
        "values": ["Sha256", "Crc32", "Conv2D", "HTTPStatus", "L2Norm"],
    },
    "Fold": {"values": [{"Mixed": "Grün@[z"}, {"Other": "a"}, "Third", "Fourth"]},
    "Text": labelled("T_", HARD_LABELS),
    **{name: labelled(name, labels) for name, labels in KEY_SETS.items()},
    **{
        f"Unit{i}": {
            "prefix": f"si{0 if style == 'identifier' else i + 1}_",
            "labels": style,
            "values": ["LightYear", "Mol"],
        }
        for i, style in enumerate(STYLES)
    },
}
WIDE = {
    "Signed": {
        "underlying": "int64_t",
        "values": [{"Min": {"value": -(2**63)}}, {"Max": {"value": 2**63 - 1}}],
    },
    "Unsigned": {"underlying": "uint64_t", "values": ["Zero", {"Max": {"value": 2**64 - 1}}]},
}


@pytest.fixture(
    scope="module",
    params=[
        "c switch strcmp",
        "c table hash",
        "c++17 switch strcmp",
        "c++17 table hash",
        "c auto auto s390x",
    ],
)
def built(request, tmp_path_factory):
    language, printer, parser, *foreign = request.param.split()
    enums = {**ENUMS, **(WIDE if language != "c" else {})}
    if language == "c":
        enums["Tag"] = {"values": ["Head", "Tail"]}
    options = {
        name: {
            "to_string": {"strategy": printer},
            "ostream": {"strategy": printer},
            "from_string": {"strategy": parser, "ignore_case": name == "Fold"},
        }
        for name in enums
    }
    toolchain = None
    if foreign:  # Big-endian, with an unsigned char.
        compiler = need("s390x-linux-gnu-gcc", "g++-s390x-linux-gnu")
        toolchain = [compiler, "-O2", "-static"], [need("qemu-s390x", "qemu-user")]
    project = Project(tmp_path_factory.mktemp("behaviour"))
    with Compiled(project, enums, options, language, toolchain=toolchain) as compiled:
        yield compiled


def round_trips(enum, labels):
    return all(enum.print(n) == text and enum.parse(text) == n for n, text in labels.items())


def test_far_apart_numbers(built):
    assert round_trips(built["Baud"], {300: "Slow", 921600: "Fast"})
    assert built["Baud"].print(301) == "<unknown>"
    if "Signed" in built:
        assert round_trips(built["Signed"], {-(2**63): "Min", 2**63 - 1: "Max"})
        assert round_trips(built["Unsigned"], {0: "Zero", 2**64 - 1: "Max"})
        assert built["Unsigned"].stream(2**63) == "Unsigned(9223372036854775808)"


def test_alias_parses_and_prints_as_its_target(built):
    mode = built["Mode"]
    assert (mode.parse("Standby"), mode.parse("Idle"), mode.print(0)) == (0, 0, "Idle")
    assert mode.values() == [0, 1]


def test_flags(built):
    perm = built["Perm"]
    assert round_trips(perm, {0: "Nothing", 1: "Read", 0x43: "Read|Write|0x40", 0x40: "0x40"})
    assert [perm.parse(text) for text in ("Write | Read", "Read|", "|", "", "Read|x")] == [
        3,
        *[None] * 4,
    ]
    assert perm.is_valid(3) and not perm.is_valid(5)


def test_value_without_a_label(built):
    strays = [("Gear", 77), ("Gear", -1), ("Gear", 2), ("Rank", 0), ("Tag", 200)]
    assert {built[name].print(number) for name, number in strays} == {"<unknown>"}
    if "Signed" in built:
        assert built["Rank"].stream(0) == "Rank(0)"


def test_unknown_text_fails_and_leaves_out_untouched(built):
    assert {built["Door"].parse(text) for text in ("ajar", "Ope", "Opens", "", "Open\0x")} == {None}


def test_label_styles_round_trip(built):
    for i, label in enumerate(STYLES.values()):
        assert round_trips(built[f"Unit{i}"], {0: label})
    expected = ["sha256", "crc32", "conv2d", "http-status", "l2-norm"]
    assert round_trips(built["Hash"], dict(enumerate(expected)))


def test_only_ascii_letters_fold(built):
    texts = ["gRüN@[Z", "A", "GRÜN@[Z", "grün`[z", "grün@{z"]
    assert [built["Fold"].parse(text) for text in texts] == [0, 1, None, None, None]


def test_any_label_comes_out_byte_for_byte(built):
    assert round_trips(built["Text"], dict(enumerate(HARD_LABELS)))


@pytest.mark.parametrize("name", KEY_SETS)
def test_keys_that_are_hard_to_tell_apart(built, name):
    keys = KEY_SETS[name]
    assert round_trips(built[name], dict(enumerate(keys)))
    for key in keys[-3:]:
        typos = [f"{key[:at]}Z{key[at + 1 :]}" for at in range(len(key) + 1)]
        assert {built[name].parse(typo) for typo in typos} == {None}


def test_text_whose_size_no_key_has_is_not_read_past_its_ends(built):
    assert {built["Gaps"].parse("z" * size) for size in range(40)} == {None}
