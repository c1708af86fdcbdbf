"""A `generate` region: which rows change, and that all else stays."""

import os
import runpy
import textwrap

import pytest

TONE = "enum tone { LOW, HIGH };"
WORDS = "generate tone {row: '{{ word }},'}"
CASES = """generate tone {row: 'case {{ word }}: return "{{ word | lower }}";'}"""
NUMBERS = "generate tone {row: '{{ word }} = {{ value }},'}"
JAVA = """generate tone {row: '{{ word }}({{ value }}){{ ";" if loop.last else "," }}'}"""
NOTED = "generate tone {row: '{{ value }}, /* {{ word }} */'}"


def test_a_switch_follows_its_enum(marked):
    marked.enum("enum class Level { Debug, Info, Warn };")
    marked.write(
        "t.hpp",
        """
        #include "inc/e.h"
        const char* name(Level level) {
          switch (level) {
            // enumsmith: generate Level {row: 'case Level::{{ word }}: return "{{ word }}";'}
            case Level::Debug: return "Debug";

            // Seen by operators.
            case Level::Info:  return "Info";
            case Level::Warn :
              return "Warn" ;  // Kept short.
            // enumsmith: end
          }
          return "?";
        }
        """,
    )
    marked.fresh()
    before = marked.read("t.hpp")
    marked.edit("inc/e.h", "Debug,", "Debug, Trace,")
    assert "t.hpp:4:8: error: stale: this list lacks the row of 'Trace'" in marked.unchanged(
        1, "check"
    )
    assert marked.update() == "wrote t.hpp\n"
    row = '    case Level::Trace: return "Trace";\n'
    assert marked.read("t.hpp") == before.replace('"Debug";\n', '"Debug";\n' + row)
    main = '#include <cstdio>\n#include "t.hpp"\nint main() { std::puts(name(Level::Trace)); }'
    assert marked.execute(main) == "Trace\n"


@pytest.mark.parametrize(
    ("marker", "members", "before", "after"),
    [
        (WORDS, "LOW, HIGH", "", "LOW,\nHIGH,\n"),
        (WORDS, "LOW, MID, HIGH", "LOW, HIGH, // Loud.\n", "LOW, MID, HIGH, // Loud.\n"),
        (WORDS, "LOW, HIGH", "LOW, MID, HIGH,\nLOW,\n", "LOW, HIGH,\n"),
        (WORDS, "OFF, LOW", "// All.\n\n// Soft.\nLOW,\n", "// All.\n\nOFF,\n// Soft.\nLOW,\n"),
        (
            WORDS,
            "HIGH, LOW, MID",
            "LOW,\nMID,\n/** Loud. */\nHIGH, // Very\n      // loud.\n",
            "/** Loud. */\nHIGH, // Very\n      // loud.\nLOW,\nMID,\n",
        ),
        (
            NUMBERS,
            "LOW = -1, MID, HIGH",
            "LOW  = 0, // Soft.\nHIGH = /* Loud. */ -7,\n",
            "LOW  = -1, // Soft.\nMID = 0,\nHIGH = /* Loud. */ 1,\n",
        ),
        (
            "generate tone {head: 'class C:', row: ['  {{ word }} =', '    {{ value }}']}",
            "OFF, LOW, HIGH",
            "class C:\n  LOW =\n    1\n",
            "class C:\n  OFF =\n    0\n  LOW =\n    1\n  HIGH =\n    2\n",
        ),
        (
            "generate tone {head: 'class C:', row: '  {{ word }},'}",
            "LOW",
            "",
            "class C:\n  LOW,\n",
        ),
        (
            r"generate tone {head: '#define A \', "
            r"""row: 'X({{ word }}){{ " \\" if not loop.last }}'}""",
            "LOW, HIGH",
            "#define A \\\nX(LOW)\n",
            "#define A \\\nX(LOW) \\\nX(HIGH)\n",
        ),
        (
            "generate tone {row: ['case {{ word }}:', '  break;']}",
            "MID, HIGH",
            "<<<<<<< a\ncase MID:\n=======\n// Loud.\ncase HIGH:\n>>>>>>> b\n  break;\n",
            "case MID:\n  break;\n// Loud.\ncase HIGH:\n  break;\n",
        ),
        (
            WORDS,
            "\n#if A\nMID = 1,\n#endif\n#if B\nHIGH = 2\n#endif\n",
            "<<<<<<< a\n#if A\nMID,\n=======\n#if B\nHIGH,\n>>>>>>> b\n#endif\n",
            "#if A\nMID,\n#endif\n#if B\nHIGH,\n#endif\n",
        ),
        (
            WORDS,
            "MID, HIGH",
            "<<<<<<< a\nHIGH, // Ours.\n=======\nMID, // Theirs.\n>>>>>>> b\n",
            "MID, // Theirs.\nHIGH, // Ours.\n",
        ),
        (
            "generate tone {row: ['/// {{ word }}', 'X({{ word }}),']}",
            "LOW, HIGH",
            "// Deprecated\n/// LOW\nX(LOW),\n",
            "// Deprecated\n/// LOW\nX(LOW),\n/// HIGH\nX(HIGH),\n",
        ),
        (CASES, "LOW", 'case LOW:  return " low";\n', 'case LOW:  return "low";\n'),
        (JAVA, "LOW, HIGH", "LOW(0);\n", "LOW(0),\nHIGH(1);\n"),
        (JAVA, "LOW", "LOW(0),\nHIGH(1);\n", "LOW(0);\n"),
        (
            NOTED,
            "LOW, MID, HIGH",
            "0, /* LOW */\n1, // HIGH\n",
            "0, /* LOW */\n1, /* MID */\n2, // HIGH\n",
        ),
        (
            """generate tone {row: '{{ word }}{{ "," if not loop.last }}'}""",
            "LOW, HIGH",
            "LOW // Soft.\n",
            "LOW, // Soft.\nHIGH\n",
        ),
        (
            "generate tone {row: '// - {{ word }}: {{ value }}'}",
            "MID, HIGH",
            "// All tones:\n\n// - LOW: 0\n// - HIGH: 2\n",
            "// All tones:\n\n// - MID: 0\n// - HIGH: 1\n",
        ),
        (
            "generate tone {row: '{% if value %}{{ full_name }},{% endif %}'}",
            "OFF, LOW",
            "OFF,\n",
            "LOW,\n",
        ),
        (
            "generate tone {row: ['#ifdef {{ word }}', 'X({{ word }})', '#endif']}",
            "LOW, HIGH",
            "#ifdef LOW\nX(LOW)\n#endif\n#ifdef MID\nX(MID)\n#endif\n",
            "#ifdef LOW\nX(LOW)\n#endif\n#ifdef HIGH\nX(HIGH)\n#endif\n",
        ),
        (
            "generate tone {ordered: false, prefix: T_, as: {GREY: GRAY}, row: '{{ word }},'}",
            "T_RED, T_PINK, T_GREY, T_BLUE",
            "BLUE,\nRED,\nGRAY,\n",
            "BLUE,\nRED,\nPINK,\nGRAY,\n",
        ),
        (
            JAVA.replace("{row", "{ordered: false, row"),
            "LOW, MID, HIGH",
            "HIGH(1),\nLOW(0);\n",
            "HIGH(2),\nLOW(0),\nMID(1);\n",
        ),
        (
            WORDS,
            "LOW, MID, HIGH",
            "LOW,\n<<<<<<< HEAD\nHIGH,\n||||||| base\nOLD,\n=======\nMID,\n>>>>>>> other\n",
            "LOW,\nMID,\nHIGH,\n",
        ),
    ],
)
def test_only_the_rows_that_differ_change(marked, marker, members, before, after):
    marked.enum(f"enum tone {{ {members} }};")
    marked.region("t.c", marker, before)
    marked.update()
    assert marked.body("t.c") == after


def test_it_prints_each_line_that_it_changes_or_removes(marked):
    marked.enum(TONE)
    marked.region("t.c", NUMBERS, "LOW = 0,\nMID = 1,\nHIGH = 2,")
    assert marked.update() == "wrote t.c\nt.c:3: removed: MID = 1,\nt.c:4: changed: HIGH = 2,\n"
    marked.enum("enum tone { HIGH = 1, LOW = 0 };")
    assert marked.update() == "wrote t.c\nt.c:3: moved: HIGH = 1,\n"


@pytest.mark.parametrize(
    ("marker", "body"),
    [("generate tone {row: '{{ word }}, /* a'}", ""), (WORDS, "f(); // enumsmith: end")],
)
def test_no_marker_is_hidden_or_made(marked, marker, body):
    marked.enum("enum tone { LOW };")
    marked.region("t.c", marker, body)
    assert "t.c:1:4: error" in marked.unchanged(2, "generate", "--force")


@pytest.mark.parametrize("row", ["'{{ label }}',", "{{ label }},"])
def test_spaces_count_in_a_label(marked, row):
    marked.enum("enum op { ADD, NEG };", 'enums: {op: {members: {ADD: "x+y", NEG: "-x"}}}')
    body = row.replace("{{ label }}", "x + y") + " " + row.replace("{{ label }}", "-x") + "\n"
    marked.region("t.py", f'generate op {{row: "{row}"}}', body)
    marked.update()
    assert marked.body("t.py").split() == body.replace("x + y", "x+y").split()


@pytest.mark.parametrize(
    ("marker", "body", "line", "forced"),
    [
        (CASES, 'case LOW: return "low";\ncase HIGH: ring(); return "high";', 3, None),
        (WORDS, 'LOW,\nHIGH,\n*plugins(load("x")), // Ours.', 4, "LOW,\nHIGH,\n// Ours.\n"),
        (WORDS, "LOW,\n/** Gone. */\nMID,\n/** Loud. */\nHIGH,", 4, "LOW,\n/** Loud. */\nHIGH,\n"),
        (WORDS, "LOW,\n#ifdef X\nHIGH,\n#endif", 3, "LOW,\nHIGH,\n"),
        (WORDS, "LOW,\nHIGH,\n#define X", 4, "LOW,\nHIGH,\n"),
        (NOTED, "0, /* LOW */\n1, /* Far too loud. */", 3, "0, /* LOW */\n1, /* HIGH */\n"),
        (WORDS, "LOW,\n<<<<<<<\nHIGH,\n=======\nring();\n>>>>>>>", 6, "LOW,\nHIGH,\n"),
        (
            "generate tone {row: '{{ word }}, // {{ value }}'}",
            "LOW, // 0\nHIGH, // FIXME",
            3,
            "LOW, // 0\nHIGH, // 1\n",
        ),
        ("generate tone {row: '{{ word }}'}", "LOW\nHIGH\nsee the manual", 4, "LOW\nHIGH\n"),
    ],
)
def test_other_text_stays_unless_forced(marked, marker, body, line, forced):
    marked.enum(TONE)
    marked.region("t.c", marker, body)
    assert marked.unchanged(2, "generate").startswith(f"t.c:{line}:")
    assert "--force" in marked.unchanged(1, "check")
    marked.git("init", "-q")
    old = marked.read("t.c")
    result = marked.run("generate", "--force", "s.yaml")
    assert marked.body("t.c") == (forced or body.replace("ring(); ", "") + "\n")
    assert marked.git("show", result.err.split()[-1]).stdout == old
    marked.fresh()


@pytest.mark.parametrize("body", ["LOW,\n=======\nHIGH,\n>>>>>>> other", "LOW,\n#endif", "#if X"])
def test_half_a_conflict_or_half_an_if_is_never_touched(marked, body):
    marked.enum(TONE)
    marked.region("t.c", WORDS, body)
    assert marked.unchanged(2, "generate", "--force").startswith("t.c:")


@pytest.mark.parametrize(
    "row", ['"{{ label }}",', "x, // {{ label }}", "x, /* {{ label }} */", "{{ label }}"]
)
def test_a_label_stays_text(marked, row):
    label = r'"*/ \" */\n// enumsmith: end\n"'
    marked.enum(TONE, f"enums: {{tone: {{members: {{HIGH: {label}}}}}}}")
    marked.region("t.c", f"generate tone {{row: '{row}'}}", "")
    assert marked.unchanged(2, "generate").startswith("t.c:1:")


def test_a_backslash_needs_c_string(marked):
    marked.enum(TONE, r"enums: {tone: {members: {HIGH: 'a\n'}}}")
    marked.region("t.c", """generate tone {row: '"{{ label }}"'}""", "")
    assert "c_string" in marked.unchanged(2, "generate")
    marked.region("t.c", "generate tone {row: '{{ label | c_string }}'}", "")
    marked.update()
    main = '#include <cstdio>\nint main() { std::puts(\n#include "t.c"\n); }'
    assert marked.execute(main) == "LOWa\\n\n"


def test_conditions_a_private_enum_and_an_unreadable_neighbour(marked):
    marked.enum(
        """
        #include <cerrno>
        class Link {
          enum class Kind {
            Wire = EAGAIN,
        #ifdef RADIO
            Radio = 9000,
        #if RADIO(2)
            Fast,
        #endif
        #endif
            Light = 9900,
          };
         public:
          static int count() {
            const Kind all[] = {
                // enumsmith: generate Kind {row: 'Kind::{{ word }},'}
                // enumsmith: end
            };
            return int(sizeof all / sizeof *all);
          }
        };
        enum Unreadable { FIRST, MORE_ROWS(X) };"""
    )
    marked.update()
    main = '#include <cstdio>\n#include "inc/e.h"\nint main() { std::printf("%d", Link::count()); }'
    for radio, count in [("-URADIO", "2"), ("-DRADIO(n)=0", "3"), ("-DRADIO(n)=1", "4")]:
        assert marked.execute(main, "-DMORE_ROWS(X)=SECOND", radio) == count


@pytest.mark.parametrize("use", ["value", "value | tojson", "value == 0", "1 if value else 0"])
def test_an_unknown_number_is_never_guessed(marked, use):
    marked.enum("enum tone { LOW, HIGH = EAGAIN };")
    marked.region("t.py", f"generate tone {{row: '{{{{ {use} }}}},'}}", "")
    assert "'EAGAIN'" in marked.unchanged(2, "generate")


def test_the_users_own_ifs_stay_and_take_new_rows(marked):
    rows = "A,\n#ifdef X\nB,\nC,\n#else\nD,\n#endif // X\n"
    marked.enum(f"enum tone {{\n{rows}}};")
    marked.region("t.c", WORDS, rows)
    marked.fresh()
    rows = rows.replace("B,", "B,\nNEW,") + "LAST,\n"
    marked.enum(f"enum tone {{\n{rows}}};")
    marked.update()
    assert marked.body("t.c") == rows


def test_the_comment_of_an_if_is_not_lost(marked):
    marked.enum("enum tone { LOW,\n#ifdef X\nMID,\n#endif\nHIGH, TOP };")
    marked.region("t.c", WORDS, "LOW,\nHIGH,\nTOP,\n#ifdef X // Only on Linux.\nMID,\n#endif // X")
    assert marked.unchanged(2, "generate").startswith("t.c:5:10: error: this #if must go or move")


def test_a_last_row_that_some_builds_lack_is_refused(marked):
    marked.enum("enum tone { LOW,\n#ifdef X\nHIGH\n#endif\n};")
    marked.region("t.c", JAVA, "")
    assert "in a build with no 'HIGH'" in marked.unchanged(2, "generate")


def test_in_a_macro(marked):
    marked.enum("enum tone { LOW, MID, HIGH };")
    lines = ["#define EACH(X)", "/* enumsmith: generate tone {row: 'X({{ word }})'} */"]
    lines += ["  X(OFF)", "  X(LOW)", "  X(HIGH)"]
    text = "".join(f"{line:60}\\\n" for line in lines) + "/* enumsmith: end */\n"
    marked.write("t.h", text)
    marked.update()
    assert marked.read("t.h") == text.replace("LOW", "MID").replace("OFF", "LOW")
    main = '#include <cstdio>\n#include "t.h"\n#define S(x) #x\nint main() { std::puts(EACH(S)); }'
    assert marked.execute(main) == "LOWMIDHIGH\n"
    marked.write("t.h", marked.read("t.h").replace(f"{'  X(HIGH)':60}\\", "  X(HIGH)"))
    marked.edit("inc/e.h", "HIGH", "HIGH, TOP")
    marked.update()
    assert marked.execute(main) == "LOWMIDHIGHTOP\n"
    marked.edit("t.h", "X(HIGH) \\", "X(HIGH)")
    assert marked.unchanged(2, "check").startswith("t.h:5:10: error: the macro ends")
    marked.edit("inc/e.h", "HIGH", "\n#if X\nHIGH\n#endif\n")
    assert "a macro cannot hold one" in marked.unchanged(2, "generate")


def test_a_note_after_an_item_is_no_row(marked):
    marked.enum(TONE)
    marked.region("t.md", "generate tone {row: '- {{ word }}'}", "- LOW - deprecated\n- HIGH")
    assert marked.unchanged(2, "generate").startswith("t.md:2:7")


@pytest.mark.parametrize("blank", ["", "\n", "\n\n"])
def test_restructured_text_gets_its_blank_lines(marked, blank):
    marked.enum(TONE)
    marked.write(
        "t.rst",
        f".. enumsmith: generate tone {{row: '- {{{{ word }}}}'}}\n{blank}.. enumsmith: end\n",
    )
    marked.update()
    assert marked.body("t.rst") == "\n- LOW\n- HIGH\n\n"


def test_a_table_in_markdown(marked):
    marked.enum("enum tone { LOW, HIGH };", "enums: {tone: {members: {HIGH: it's loud}}}")
    marker = (
        "generate tone {head: ['| tone | n |', '|---|---|'], row: '| {{ label }} | {{ value }} |'}"
    )
    table = "| tone      | n |\n| --------- | ----- |\n| LOW       | 0 |\n| it's loud | 1 |\n"
    marked.region("t.md", marker, table)
    marked.fresh()
    marked.edit("inc/e.h", "LOW,", "LOW, MID,")
    marked.update()
    assert marked.body("t.md") == table.replace("| it's loud | 1", "| MID | 1 |\n| it's loud | 2")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "latin-1", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r", "\n"])
def test_a_file_as_it_was_saved(marked, encoding, line_end):
    marked.enum(TONE)
    text = "\ufeff" * encoding.endswith("e") + "# café\nALL = [\r\n"
    text += f"\t# enumsmith: {WORDS}\n\tLOW,\n\t# enumsmith: end\n]".replace("\n", line_end)
    real = marked.write("real/.t", text.encode(encoding))
    real.chmod(0o751)
    (marked.root / "t.py").symlink_to("real/.t")
    marked.update()
    assert real.read_bytes() == text.replace("LOW,", f"LOW,{line_end}\tHIGH,").encode(encoding)
    assert (marked.root / "t.py").is_symlink() and real.stat().st_mode & 0o777 == 0o751


def test_utf8_is_not_mixed_into_another_encoding(marked):
    marked.enum(TONE, "enums: {tone: {members: {HIGH: élevé}}}")
    marked.region("t.py", """generate tone {row: '"{{ label }}",'}""", "")
    marked.write("t.py", "# café\n".encode("latin-1") + marked.read("t.py").encode())
    assert "UTF-8" in marked.unchanged(2, "generate")


def test_a_hard_link_stays_and_a_fresh_file_is_not_touched(marked):
    marked.enum(TONE)
    marked.region("t.py", "generate tone {row: '{{ word }} = {{ value }}'}", "")
    os.link(marked.root / "t.py", marked.root / ".twin")
    marked.update()
    assert runpy.run_path(marked.root / ".twin")["HIGH"] == 1
    os.utime(marked.root / "t.py", (0, 0))
    marked.fresh()
    assert (marked.root / "t.py").stat().st_mtime == 0


COPY = textwrap.dedent(
    """
    enum kit_tone {
      /* enumsmith: generate tone {row: 'KIT_{{ word }} = {{ value }},'} */
    %s  /* enumsmith: end */
    };
    """
)


@pytest.mark.parametrize(
    "rows", ["", "  KIT_LOW = 0,\n", "<<<<<<< a\n  KIT_LOW = 0,\n=======\n>>>>>>> b\n"]
)
def test_a_copy_that_is_scanned_too(marked, rows):
    marked.enum(TONE, "outputs: {names.hpp: {emit: [to_string: {for: kit_tone}]}}")
    marked.write("inc/api.h", COPY % rows)
    marked.region("t.c", WORDS.replace("tone", "kit_tone"), "")
    marked.update()
    assert marked.body("t.c") == "KIT_LOW,\nKIT_HIGH,\n"
    main = '#include <cstdio>\n#include "names.hpp"\nint main() { std::puts(to_string(KIT_HIGH)); }'
    assert marked.execute(main) == "KIT_HIGH\n"


def test_regions_that_feed_each_other_do_not_run_for_ever(marked):
    marked.enum(COPY.replace("tone {row", "kit_tone {row").replace("enum kit_", "enum ") % "A,\n")
    marked.edit("inc/e.h", "enum tone {\n", "enum tone {\nFIRST = 9,\n")
    marked.edit("inc/e.h", "A,\n", "")
    marked.write("inc/api.h", COPY % "KIT_A = 0,\n")
    assert "each other" in marked.unchanged(2, "generate")


def test_rows_that_would_not_be_read_back_are_not_written(marked):
    marked.enum(TONE)
    marked.region("t.c", "generate tone {row: '{{ word }}, /* open'}", "")
    assert "would not be read back" in marked.unchanged(2, "generate", "--force")


def test_a_conflict_of_which_no_side_can_stay_is_not_touched(marked):
    marked.enum(TONE)
    marked.region("t.c", WORDS, "LOW,\n<<<<<<< a\n#if A\n=======\n#if B\n>>>>>>> b\nHIGH,")
    said = marked.unchanged(2, "generate", "--force")
    assert said.startswith("t.c:3:") and "neither side" in said


def test_a_note_in_place_of_a_rows_comment_is_kept(marked):
    marked.enum(TONE)
    row = """generate tone {row: '"{{ word }}", /* {{ word }} */'}"""
    marked.region("t.c", row, '"LOW", /* LOW */\n"HIGH", /* FIXME */')
    assert marked.unchanged(2, "generate").startswith("t.c:3:9:")


def test_two_schemas_cannot_give_a_file_different_rows(marked):
    marked.enum(TONE)
    marked.write("o.yaml", marked.read("s.yaml") + "enums: {tone: {members: {LOW: deep}}}\n")
    marked.region("t.c", "generate tone {row: '{{ label | c_string }},'}", "")
    assert "two schemas" in marked.unchanged(2, "generate", "o.yaml")
