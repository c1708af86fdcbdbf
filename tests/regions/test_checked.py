"""A `check` region passes only if it really names each member."""

import re

import pytest

TONE = "enum class Tone { Low, Mid, High };"
FAN = "enum fan { FAN_OFF, FAN_LOW, FAN_LOW_NOISE, FAN_AUTO };"
CASES = 'case Tone::Low: return "Low";\ncase Tone::Mid: return "Mid";\n'


def lacking(marked):
    result = marked.run("check", "s.yaml")
    assert result.status == bool(result.out.count("error")) and not result.err, result
    return re.findall(r"lacks '(\w+)'", result.out)


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("t.c", "FAN_AUTO, FAN_LOW_NOISE, FAN_LOW, FAN_OFF"),
        ("t.c", "1, /* FAN_OFF */ 2, /* FAN_LOW */ 3, /* FAN_LOW_NOISE */ 4 // FAN_AUTO"),
        ("t.c", 'puts("modes: off, low, low-noise or auto");'),
        ("t.c", r'"\toff\n\tlow\n\tlow-noise\n\tauto\n"'),
        ("t.py", '"off": 0, "low": 1, "low_noise": None, "auto": low'),
        ("t.py", "Fan.Off, Fan.Low, Fan.LowNoise.value, Fan.Auto"),
        ("t.js", 'off: 0, low: 1, "low-noise": 2, auto: 3'),
        ("t.java", "fanOff, fanLow, fanLowNoise, fanAuto"),
        ("t.yaml", '- "OFF"\n- LOW\n- LOW.NOISE\n- AUTO'),
        ("t.md", "FAN\\_OFF, FAN\\_LOW, FAN\\_LOW\\_NOISE and FAN\\_AUTO"),
        ("t.md", "It's off, low, low noise or auto."),
    ],
)
def test_any_one_spelling_will_do(marked, name, body):
    marked.enum(FAN)
    marked.region(name, "check fan", body)
    marked.fresh()
    marked.enum(FAN.replace("FAN_AUTO", "FAN_AUTO, FAN_NOISE"))
    assert lacking(marked) == ["FAN_NOISE"]


@pytest.mark.parametrize(
    "decoy",
    [
        "// case Tone::High: return 3;",
        "/* Tone::High */",
        "#if 0\ncase Tone::High: return 3;\n#endif",
        "#ifdef High\n#endif",
        "case Tone::HighEnd: return VeryHigh;",
        "default: return Wire::High;",
        "default: return other::Tone::High;",
        "default: return wire.High + wire->High;",
        "default: return High;",
        'default: return "High";',
        'default: log("Tone::High is not handled");',
        "default: return high;",
        "// enumsmith: check Tone {except: [Mid, High]}\nTone::Low\n// enumsmith: end",
    ],
)
def test_what_names_no_member(marked, decoy):
    marked.enum(TONE)
    marked.region("t.cpp", "check Tone", CASES + decoy)
    assert lacking(marked) == ["High"]


@pytest.mark.parametrize(
    ("name", "members", "body"),
    [
        ("t.cpp", "Red, Blue, Dark", "case Color::Red: case Color::Blue: case ::app::Color::Dark:"),
        ("t.cpp", "Red, Blue, Dark", "Color::Red, Color::Blue, Color :: Dark"),
        ("t.cpp", "Red, Blue, Dark", r'"red, blue, " "dark"'),
        ("t.cpp", "Red, Blue, Dark", r'"red", "blue", "dark\n"'),
        ("t.ts", "Red, Blue, Dark", 'Red: 1,\nBlue: 2,\n"Dark": 3,'),
        ("t.rs", "Red, Blue, Dark", "Color::Red, Color::Blue, Self::Dark"),
        ("t.proto", "Red, DarkBlue", "COLOR_RED = 0;\nCOLOR_DARK_BLUE = 1;"),
        ("t.md", "K_A, K_B, K_C, K_UP", "A, B, C, Up"),
    ],
)
def test_a_whole_list_passes(marked, name, members, body):
    marked.enum(f"namespace app {{ enum class Color {{ {members} }}; }}")
    marked.region(name, "check Color", body)
    marked.fresh()


@pytest.mark.parametrize(
    "body",
    [
        "// case Tone::Low: case Tone::Mid: case Tone::High: break;",
        '"l", /* Low */\n"m", /* Mid */\n// "h", /* High */',
    ],
)
def test_code_that_is_commented_out_names_no_member(marked, body):
    marked.enum(TONE)
    marked.region("t.cpp", "check Tone", body)
    assert "High" in lacking(marked) and "does not name it as" in marked.unchanged(1, "check")


def test_a_keyword_or_another_enum_names_no_member(marked):
    marked.enum("enum class Tone { Low, Mid, Default, Shrill };")
    body = "case Wire::Low: return Tone::Low;\ncase Wire::Mid: return Tone::Mid;\n"
    marked.region("t.cpp", "check Tone", body + "case Wire::Shrill: default: throw 0;")
    marked.region("t.py", "check Tone", "LOW = 1\nMID = default\nSHRILL = 3")
    assert lacking(marked) == ["Default", "Shrill", "Default"]


def test_another_enum_does_not_win_by_numbers(marked):
    marked.enum(TONE)
    marked.region("t.cpp", "check Tone", "case Tone::Low: return x ? Wire::Mid : Wire::High;")
    assert lacking(marked) == ["Mid", "High"]


def test_a_leftover_has_the_prefix_that_the_marker_gives(marked):
    marked.enum("enum c { C_DARK_RED, C_DARK_BLUE };")
    marked.region("t.c", "check c {ordered: true, prefix: C_}", "C_DARK_RED, C_LIGHT, C_DARK_BLUE")
    assert marked.unchanged(1, "check").startswith("t.c:2:13: error: 'C_LIGHT'")


def test_a_number_with_a_sign_is_another(marked):
    marked.enum(TONE)
    marked.region(
        "t.py", "check Tone {name: '{{ value }}: {{ word }}'}", "0: Low, -1: Mid, 2: High"
    )
    assert lacking(marked) == ["Mid"]


def test_an_unscoped_member_may_have_its_namespace_or_not(marked):
    marked.enum("namespace app { enum Tone { LOW, MID, HIGH, TOP }; }")
    marked.region("t.cpp", "check Tone", "app::LOW, MID, app::Tone::HIGH, app::TOP")
    marked.fresh()
    marked.edit("t.cpp", "app::TOP", "pb::TOP")
    assert lacking(marked) == ["TOP"]


@pytest.mark.parametrize(
    ("body", "missing"),
    [
        (r'"red", "dark red", "a \"b\"", "+", "+"', []),
        (r'"dark red", "red-ish", "a \"b\"", "+", "+"', ["A"]),
        (r'"red", "dark red", "a \"b\"", "+"', ["E"]),
    ],
)
def test_labels(marked, body, missing):
    labels = """{A: red, B: dark red, C: 'a "b"', D: +, E: +}"""
    marked.enum("enum e { A, B, C, D, E };", f"enums: {{e: {{members: {labels}}}}}")
    marked.region("t.c", "check e", body)
    assert lacking(marked) == missing


def test_aliases_sentinels_conditions_and_exceptions(marked):
    members = "GEAR_LOW, GEAR_HIGH, GEAR_TOP = GEAR_HIGH, GEAR_PARK, GEAR_END"
    marked.enum(f"enum gear {{ {members} }};", "enums: {gear: {sentinels: GEAR_END}}")
    marked.region("t.c", "check gear {except: GEAR_PARK}", "GEAR_LOW\nGEAR_TOP")
    marked.fresh()
    marked.region("u.c", "check gear {except: [GEAR_TOP, '*_PARK', '*_END']}", "GEAR_LOW")
    marked.fresh()
    marked.edit("u.c", "GEAR_TOP", "'*_TOP'")
    assert lacking(marked) == ["GEAR_HIGH"]
    (marked.root / "u.c").unlink()
    marked.edit("inc/e.h", "GEAR_END", "\n#if X\nGEAR_MID = 7,\n#endif\nGEAR_END = 9")
    said = marked.unchanged(1, "generate")
    assert re.match(r"t\.c:1:4: .*'GEAR_MID'.* inc/e\.h:3:1", said) and "line 3" in said
    marked.edit("inc/e.h", "GEAR_PARK,", "")
    assert re.match(r"t\.c:1:\d+: .*'GEAR_PARK' matches no", marked.unchanged(2, "check"))


@pytest.mark.parametrize(
    ("keys", "body"),
    [
        ("{except: ['*_NOISE', FAN_OFF]}", "low auto"),
        ("{prefix: FAN_, except: [OFF, 'LOW*']}", "auto"),
        ("{as: {FAN_AUTO: SMART}}", "off low low-noise smart"),
        ("{as: {FAN_AUTO: SMART}}", "FAN_OFF FAN_LOW FAN_LOW_NOISE FAN_SMART"),
        ("{prefix: FAN_, as: {AUTO: SMART}, name: 'k{{ word }}'}", "kOFF kLOW kLOW_NOISE kSMART"),
        ("{prefix: FAN_, name: '--{{ word | lower }}'}", '"--off --low --low_noise --auto"'),
        ("{name: '{{ value }} is {{ word }}', except: '*LOW*'}", "// 0 is FAN_OFF; 3 is FAN_AUTO"),
    ],
)
def test_keys(marked, keys, body):
    marked.enum(FAN)
    marked.region("t.c", f"check fan {keys}", body)
    marked.fresh()
    marked.enum(FAN.replace("FAN_AUTO", "FAN_AUTO, FAN_TURBO"))
    assert lacking(marked) == ["FAN_TURBO"]


def test_order(marked):
    marked.enum("enum day { DAY_MON, DAY_TUE, DAY_WED };")
    rows = "{DAY_MON, DAY_WED},\n{DAY_TUE, DAY_MON},\n{DAY_WED, DAY_NONE},"
    marked.region("t.c", "check day {ordered: true}", rows)
    wrapped = "case DAY_MON:\n  return DAY_WED;\ncase DAY_TUE:\n  return 0;\ncase DAY_WED:"
    marked.region("v.c", "check day {ordered: true}", wrapped)
    marked.region("w.c", "check day {ordered: true}", "DAY_ROW(DAY_MON) DAY_ROW(DAY_TUE, DAY_WED)")
    marked.fresh()
    marked.region("w.c", "check day {ordered: true}", "DAY_MON,\nDAY_TUE,\nDAY_TUE,\nDAY_WED,")
    assert "w.c:4:1: error: 'DAY_TUE' has a second row" in marked.unchanged(1, "check")
    for name in ("v.c", "w.c"):
        (marked.root / name).unlink()
    marked.region("u.c", "check day", "DAY_WED, DAY_TUE, DAY_MON, DAY_GONE")
    marked.fresh()
    marked.edit("inc/e.h", "DAY_MON, DAY_TUE", "DAY_TUE, DAY_MON")
    assert re.fullmatch(
        r"t\.c:3:2: .*'DAY_TUE' stands after(.*\n){4}", marked.unchanged(1, "check")
    )
    marked.enum("enum day { DAY_MON, DAY_WED };")
    assert re.match(r"t\.c:3:2: error: 'DAY_TUE' .* is none", marked.unchanged(1, "check"))


@pytest.mark.parametrize(
    ("line", "finding"),
    [
        ("D_MON = 1", "lacks 'DAY_MON'"),
        ("D_MON = 0x10", "lacks 'DAY_MON'"),
        ("D_MON = 0 + 1", "lacks 'DAY_MON'"),
        ("D_MON = 0 | 8", "lacks 'DAY_MON'"),
        ("other.D_MON = 0", "lacks 'DAY_MON'"),
        ("OLD_D_MON = 0", "lacks 'DAY_MON'"),
        ("# D_MON = 0", "lacks 'DAY_MON'"),
        ("D_MON = 0\nD_GONE = -1", "t.py:5:1: error: 'D_GONE = -1'"),
    ],
)
def test_name_checks_numbers_and_leftovers(marked, line, finding):
    marked.enum("enum day { DAY_MON, DAY_TUE, DAY_WED, DAY_LAST = DAY_WED };")
    marker = "check day {prefix: DAY_, name: 'D_{{ word }} = {{ value }}'}"
    marked.region("t.py", marker, "D_LAST = 2\nD_TUE=1  # Second.\nD_MON = 0\n")
    marked.fresh()
    marked.edit("t.py", "D_MON = 0", line)
    assert finding in marked.unchanged(1, "check")


def test_an_empty_region_lacks_all_and_a_flood_is_counted(marked):
    marked.enum(f"enum e {{ {', '.join(f'M{n}' for n in range(30))} }};")
    marked.region("t.c", "check e", "")
    assert len(lacking(marked)) == 20 and "10 more members" in marked.unchanged(1, "check")


def test_a_region_around_the_enum_itself_is_refused(marked):
    marked.enum("enum e {\n// enumsmith: check e\nA, B\n// enumsmith: end\n};")
    assert "inc/e.h:2:4: error: this region holds 'e' itself" in marked.unchanged(2, "check")


GEAR = "enum gear { GEAR_LOW, GEAR_MID, GEAR_HIGH, GEAR_TOP = 4 };"


@pytest.mark.parametrize(
    ("body", "leftovers"),
    [
        ('"low", "mid", "half", "high", "", "top",', ['"half"']),
        ('"crawl",\n"low", // First\n"mid",\n"high",\n"?",\n"top"', ['"crawl"']),
        ('"low", "mid", "high", "unused", "top", "count"', []),
        ('"low", "a", "mid", "b", "high", "c", "top", "d"', []),
        ('{"low", "a"}, {"mid"}, {"high"}, {"top"}', []),
    ],
)
def test_a_removed_members_string_that_shifts_an_array(marked, body, leftovers):
    marked.enum(GEAR)
    marked.region("t.c", "check gear {ordered: true}", body)
    said = marked.unchanged(int(bool(leftovers)), "check")
    assert re.findall(r"'(.+)' looks like a member", said) == leftovers
