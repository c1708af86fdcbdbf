"""Where `mark` puts its markers, and what they say. Each case is a file as `mark` must leave it."""

import re
import textwrap

import pytest
from support.auditing import cases

HEADER = """\
#pragma once
enum tone { TONE_LOW, TONE_MID, TONE_HIGH, TONE_DEEP_BASS, TONE_MUTE };
namespace app { enum class Fan { Off, Slow, Fast, Auto, NightMode, Count }; }
"""
TONES = ["LOW", "MID", "HIGH", "DEEP_BASS", "MUTE"]
FANS = ["Off", "Slow", "Fast", "Auto", "NightMode"]
FREE = ["hum", "a b", "ring", "boom", "none"]


def expanded(text):
    """A line with `@` is repeated for each member, as are those with `+` before them after it."""

    def row(text, n):
        word = TONES[n]
        parts = {"T": f"TONE_{word}", "W": word, "w": word.lower(), "F": FANS[n], "x": FREE[n]}
        parts |= {"n": str(n), "r": str(n * n + 3)}
        return re.sub(r"(?m)^\+|@(\w)", lambda found: parts.get(found[1], ""), text)

    def rows(found):
        return "".join(row(found[0], n) for n in range(len(TONES)))

    return re.sub(r".*@[TWwFnxr].*\n(?:\+.*\n)*", rows, textwrap.dedent(text).lstrip("\n"))


def without_markers(text):
    """Their lines have `$` before them, which the file does not."""
    return re.sub(r"(?m)^\$.*\n", "", text), re.sub(r"(?m)^\$", "", text)


def mark(project, name, text, *arguments, header=HEADER):
    before, after = without_markers(expanded(text))
    project.write("e.hpp", header)
    project.write(name, before.encode())
    result = project.run("mark", *arguments)
    assert result.status == 0, result
    assert project.read(name) == after
    assert project.run("check").status == 0
    assert project.run("generate").status == project.run("mark", *arguments).status == 0
    assert project.read(name) == after
    return result


CODE = {
    "switch that one row gives": """
        const char* f(tone t) {
          switch (t) {
        $  // enumsmith: generate tone {prefix: TONE_,
        $  // row: 'case {{ identifier }}: return "{{ word | lower }}";'}
          case @T:   return "@w";
        $  // enumsmith: end
          default: return "?";
          }
        }
        """,
    "rows of several lines, less a sentinel": """
        void f(Fan x) {
          switch (x) {
        $  // enumsmith: generate Fan {except: Count,
        $  // row: ['case Fan::{{ identifier }}:', '  puts({{ label | c_string }});',
        $  // '  break;']}
          case Fan::@F:
        +    puts("@F");  // @x
        +    break;
        $    // enumsmith: end
          }
        }
        """,
    "row that starts with a brace": """
        Row rows[] = {
        $  // enumsmith: generate tone {row: '{ {{- identifier }}, {{ value }}},'}
          {@T, @n},
        $  // enumsmith: end
          {0, 0},
        };
        """,
    "number in a comment": """
        tone all[] = {
        $  // enumsmith: generate tone {row: '{{ identifier }}, /* {{ value }} */'}
          @T, /* @n */
        $  // enumsmith: end
        };
        """,
    "numbers in hexadecimal": """
        void f() {
        $  // enumsmith: generate tone
        $  // {row: 'add({{ identifier }}, {{ "0x%02x" | format(value) }});'}
          add(@T, 0x0@n);
        $  // enumsmith: end
        }
        """,
    "other order, and no last comma": """
        Row rows[] = {
        $  // enumsmith: generate tone {ordered: false,
        $  // row: '{ {{- identifier }}, {{ value }}}{{ "," if not loop.last }}'}
          {TONE_MID, 1},
          {TONE_LOW, 0},
          {TONE_HIGH, 2},
          {TONE_MUTE, 4},
          {TONE_DEEP_BASS, 3}
        $  // enumsmith: end
        };
        """,
    "bare list": """
        tone all[] = {
        $  // enumsmith: check tone
          @T,
        $  // enumsmith: end
        };
        """,
    "array of names": """
        const char* tone_names[] = {
        $  // enumsmith: check tone {ordered: true}
          "@w",
        $  // enumsmith: end
        };
        """,
    "array on one line": """
        $// enumsmith: check tone {ordered: true}
        const char* tone_names[] = {"low", "mid", "high", "deep-bass", "mute"};
        $// enumsmith: end
        """,
    "array with no equals sign": """
        constexpr std::array<const char*, 5> tone_names{{
        $  // enumsmith: check tone {ordered: true}
          "@w",
        $  // enumsmith: end
        }};
        """,
    "array of structs that the enum indexes": """
        Row rows[] = {
        $  // enumsmith: check tone {ordered: true}
          {@T, "@x"},
        $  // enumsmith: end
        };
        Row row_of(tone t) { return rows[t]; }
        """,
    "array that is searched": """
        Row rows[] = {
        $  // enumsmith: check tone
          {@T, "@x"},
        $  // enumsmith: end
        };
        Row first(int i) { return rows[i]; }
        """,
    "array whose comments name the members": """
        int gains[] = {
        $  // enumsmith: check tone {ordered: true}
          // @T
        +  @r,
        $  // enumsmith: end
        };
        """,
    "array with designators": """
        int gains[] = {
        $  // enumsmith: check tone
          [@T] = @r,
        $  // enumsmith: end
        };
        """,
    "list on the lines of its brackets": """
        int n;
        $// enumsmith: check tone
        tone all[] = {TONE_LOW, TONE_MID, TONE_HIGH,
                      TONE_DEEP_BASS, TONE_MUTE};
        $// enumsmith: end
        int m;
        """,
    "chain of calls": """
        void bind(module m) {
          m.doc() = "x";
        $  // enumsmith: check tone
          enum_<tone>(m, "Tone")
            .value("@w", @T)
            .export_values();
        $  // enumsmith: end
          done(m);
        }
        """,
    "parser, less its fallback": """
        tone f(Text s) {
          tone last = TONE_LOW;
        $  // enumsmith: check tone
          if (s == "@x") {
        +    return @T;
        +  }
        $  // enumsmith: end
          return TONE_LOW;
        }
        """,
    "chain with its last branch": """
        void f(tone t) {
        $  // enumsmith: check tone
          if (!t)
            stop();
          else if (t == @T)
        +    play(@r);
          else
            abort();
        $  // enumsmith: end
          done();
        }
        """,
    "two lists in one function": """
        void f() {
        $  // enumsmith: check tone
          open(@T, "@x");
        $  // enumsmith: end
          wait();
        $  // enumsmith: check tone
          close(@T, @r);
        $  // enumsmith: end
        }
        """,
    "list in a list": """
        void f(int t, int u) {
          switch (t) {
        $  // enumsmith: check tone
          case @T:
        +    first(@r);
        +    second(@r);
        +    third(@r);
        +    break;
          case TONE_MUTE + 0:
        $    // enumsmith: check Fan {except: Count}
            use(Fan::@F);
        $    // enumsmith: end
        $    // enumsmith: end
          }
        }
        """,
    "map between two enums": """
        Fan f(int t) {
          switch (t) {
        $  // enumsmith: check tone
          case @T: return Fan::@F;
        $  // enumsmith: end
          }
        }
        """,
    "comments and #ifs of the first and last rows": """
        void f() {
          start();
        $  // enumsmith: check tone
        #if A
          // NOLINTNEXTLINE
          use(TONE_LOW);
        #endif
          use(TONE_MID, TONE_HIGH, TONE_DEEP_BASS);
        #if B
          use(TONE_MUTE);  /* This goes
          on. */
        #endif
        $  // enumsmith: end
        #if C
          stop();
        #endif
        }
        """,
    "switch that the compiler checks": """
        int f(const tone& t) {
          switch (t) {
          case @T: return @r;
          }
        }
        int g(Unknown u) {
          switch (u.fan()) {
          case Fan::@F: return @r;
          }
        }
        """,
    "switch on a number": """
        int f(tone t) {
          switch ((int)t) {
        $  // enumsmith: check tone
          case @T: return @r;
        $  // enumsmith: end
          }
        }
        """,
    "members that are strewn about": """
        void f() {
          if (ready(@r)) {
        +    a();
        +    b();
        +    c();
        +  }
        +  d();
        +  e();
        +  g();
        +  state(@T);
        }
        """,
    "under #if 0": "#if 0\ntone all[] = {\n  @T,\n};\n#endif\n",
    "ignored": "// enumsmith: ignore\ntone all[] = {\n  @T,\n};\n",
}


@cases(CODE)
def test_in_cpp(project, case):
    mark(project, "t.cpp", case)


OTHER_FILES = {
    "t.c": """
        /* No comment of this file has slashes. */
        enum tone all[] = {
        $  /* enumsmith: check tone */
          @T,
        $  /* enumsmith: end */
        };
        """,
    "slashes.c": """
        // This one has.
        enum tone all[] = {
        $  // enumsmith: check tone
          @T,
        $  // enumsmith: end
        };
        """,
    "copy.py": """
        class Tone(IntEnum):
            "The tones."

        $    # enumsmith: generate tone {prefix: TONE_, row: '{{ word }} = {{ value }}'}
            @W = @n
        $    # enumsmith: end

            def is_loud(self):
                return False
        """,
    "count.py": """
        $# enumsmith: generate Fan {row: 'FAN_{{ word | upper }} = {{ value }}'}
        FAN_OFF = 0
        FAN_SLOW = 1
        FAN_FAST = 2
        FAN_AUTO = 3
        FAN_NIGHTMODE = 4
        FAN_COUNT = 5
        $# enumsmith: end
        """,
    "iota.go": """
        const (
        $\t// enumsmith: check tone {ordered: true}
        \tTONE_LOW Tone = iota
        \tTONE_MID
        \tTONE_HIGH
        \tTONE_DEEP_BASS
        \tTONE_MUTE
        $\t// enumsmith: end
        )
        """,
    "numbered.md": """
        The tones.

        $<!-- enumsmith: check tone {prefix: TONE_, name: '. `TONE_{{ word }}`:'} -->
        7. First, choose one.

        @n. `@T`: @x
        +
        9. Last, play it.
        $<!-- enumsmith: end -->

        The end.
        """,
    "paragraph.md": """
        $<!-- enumsmith: check tone {prefix: TONE_, name: '`TONE_{{ word }}`'} -->
        The tones:
        `@T` says @x,
        and that is all.
        $<!-- enumsmith: end -->
        """,
    "examples.md": """
        $<!-- enumsmith: check tone {prefix: TONE_, name: '## `TONE_{{ word }}`'} -->
        ## `@T`
        +```sh
        +# Plays it.
        +```
        $<!-- enumsmith: end -->
        """,
    "terms.rst": """
        $.. enumsmith: check tone {prefix: TONE_, name: '``TONE_{{ word }}``'}
        $
        Tones
           are these.

        ``@T``
        +   says @x.
        +
        Others
           are none.
        $
        $.. enumsmith: end
        """,
    "auto.py": """
        class Tone(IntEnum):
        $    # enumsmith: check tone {ordered: true}
            @W = auto()
        $    # enumsmith: end
        """,
    "chain.py": """
        def parse(text):
            text = text.strip()
        $    # enumsmith: check tone
            if not text:
                return None
            elif text == "@x":
        +        return @T
            else:
                raise ValueError(text)
        $    # enumsmith: end


        def other():
            pass
        """,
    "Tone.java": """
        enum Tone {
        $  // enumsmith: generate tone {prefix: TONE_,
        $  // row: '{{ word }}({{ value }}){{ ";" if loop.last else "," }}'}
          /** It is the first. */
          LOW(0),
          MID(1),
          HIGH(2),
          DEEP_BASS(3),
          MUTE(4);
        $  // enumsmith: end

          private final int number;
        }
        """,
    "t.proto": """
        enum Tone {
        $  // enumsmith: generate tone {row: '{{ identifier }} = {{ value }};'}
          @T = @n;
        $  // enumsmith: end
        }
        """,
    "t.rs": """
        fn gain<'a>(t: &'a Tone) -> u8 {
            match t {
        $        // enumsmith: check tone
                @T => @r,
        $        // enumsmith: end
                _ => 0,
            }
        }
        """,
    "t.yaml": """
        name: x
        tones:
        $  # enumsmith: check tone
          @T:
        +    gain: @r
        $  # enumsmith: end
        other: 1
        """,
    "CMakeLists.txt": "set(ALL\n$  # enumsmith: check tone\n  @T\n$  # enumsmith: end\n)\n",
    "items.md": """
        The tones:
        $<!-- enumsmith: check tone {prefix: TONE_, name: '- `TONE_{{ word }}`:'} -->
        - `@T`: @x,
        +  and more.
        $<!-- enumsmith: end -->

        The end.
        """,
    "table.md": """
        # Tones

        $<!-- enumsmith: check tone {prefix: TONE_, name: '| TONE_{{ word }} |'} -->
        | tone | gain |
        | --- | --- |
        | @T | @r |
        $<!-- enumsmith: end -->
        """,
    "numbers.md": """
        $<!-- enumsmith: generate tone {head: ['| tone | number |', '| --- | --- |'], -->
        $<!-- row: '| {{ identifier }} | {{ value }} |'} -->
        | tone | number |
        | --- | --- |
        | @T | @n |
        $<!-- enumsmith: end -->
        """,
    "sections.md": """
        # Tones

        $<!-- enumsmith: check tone {prefix: TONE_, name: '## TONE_{{ word }} ('} -->
        ## @T (@r)
        +
        +Unlike TONE_LOW, it says @x.
        +
        ### More

        Of the last.
        $<!-- enumsmith: end -->

        # Other things
        """,
    "retired.md": """
        $<!-- enumsmith: check tone {name: '{{ "## " ~ identifier }}'} -->
        ## @T
        ## TONE_GONE
        ## TONE_LOW
        $<!-- enumsmith: end -->
        """,
    "t.3": """
        .SH TONES
        $.\\" enumsmith: check tone {prefix: TONE_, name: '.IP TONE_{{ word }}'}
        .IP @T
        +It says @x.
        $.\\" enumsmith: end
        .PP
        Of something else.
        """,
    "t.rst": """
        The tones:

        $.. enumsmith: check tone {prefix: TONE_, name: '- ``TONE_{{ word }}``:'}
        $
        - ``@T``: @x
        $
        $.. enumsmith: end

        The end.
        """,
}


@pytest.mark.parametrize("name", OTHER_FILES)
def test_in_other_languages(project, name):
    mark(project, name, OTHER_FILES[name])


ROWS, BACKSLASH = "  @T\n", "\\\n"
UNSAFE = {
    "raw.cpp": f'void f() {{\n  puts(R"(\n{ROWS})");\n}}\n',
    "macro.h": "#define EACH(X) \\\n  X(@T) \\\n  X(0)\n",
    "condition.cpp": "void f() {\n  if (\n    t == @T ||\n    0) {\n  a();\n  b();\n  c();\n}\n}\n",
    "string.py": f'print("""\n{ROWS}""")\n',
    "continued.py": f"x = 0 + \\\n  len([\\\n{ROWS.replace(chr(10), ',' + BACKSLASH)}])\n",
    "here.sh": f"cat <<END\n{ROWS}END\n",
    "quoted.sh": f"echo 'the tones:\n{ROWS}'\n",
    "quoted.cmake": f'set(A "\n{ROWS}")\n',
    "bracket.cmake": f"set(A [=[\n{ROWS}]=])\n",
    "block.yaml": f"text: |\n{ROWS}",
    "verbatim.cs": f'var s = @"\n{ROWS}";\n',
    "markup.js": f"let a = <p>\n<b></b>\n{ROWS}</p>;\n",
    "words.rb": f"ALL = %w[\n{ROWS}]\n",
    "unknown.txt": ROWS,
    "Makefile.inc": "A = 1\nA += @T\n",
    "fenced.md": "```\n- @T\n```\n",
    "front.md": "---\ntones:\n\n- @T\n\n---\n",
    "prose.md": "@T says @x.\n",
    "nested.md": "- tones\n  - `@T`\n",
    "no_line_break.py": "class Tone:\n    @W = 1\n    MUTE = 2",
}


@pytest.mark.parametrize("name", UNSAFE)
def test_a_list_is_left_where_a_marker_could_do_harm(project, name):
    assert re.search(rf"{name}:\d+: left a list of tone: ", mark(project, name, UNSAFE[name]).err)


MANY = "enum op { " + ", ".join(f"OP_{a}{a}" for a in "ABCDEFGHIJ") + " };\n"


def ops(letters, marker=None):
    rows = "".join(f"  OP_{a}{a},\n" for a in letters)
    rows = f"$  // enumsmith: {marker}\n{rows}$  // enumsmith: end\n" if marker else rows
    return f"op some[] = {{\n{rows}}};\n"


def test_a_list_that_lacks_a_tenth_gets_except_and_a_note(project):
    result = mark(project, "t.cpp", ops("ABCDEFGHI", "check op {except: OP_JJ}"), header=MANY)
    assert "t.cpp:2:1: note: found no OP_JJ" in result.err


def test_one_that_lacks_more_is_marked_only_if_its_file_is_named(project):
    result = mark(project, "t.cpp", ops("ABCDEFGH"), header=MANY)
    assert "left 1 list with" in result.err and "t.cpp" not in result.err
    text = ops("ABCDEFGH", "check op {except: [OP_II, OP_JJ]}")
    assert "OP_II, OP_JJ" in mark(project, "t.cpp", text, "t.cpp", header=MANY).err


@pytest.mark.parametrize(
    ("limit", "marker"),
    [
        (0, "$  // enumsmith: generate tone {row: 'add({{ identifier }}, {{ value }});'}\n"),
        (
            40,
            "$  // enumsmith: generate tone\n$  // {row: 'add({{ identifier }},\n"
            "$  // {{ value }});'}\n",
        ),
    ],
)
def test_a_marker_is_wrapped_at_the_column_limit(project, limit, marker):
    project.write(".clang-format", f"BasedOnStyle: LLVM\nColumnLimit: {limit}\n")
    mark(project, "t.cpp", f"void f() {{\n{marker}  add(@T, @n);\n$  // enumsmith: end\n}}\n")


@pytest.mark.parametrize("zero", ["NONE", "EMPTY"])
def test_a_list_of_flags_needs_no_zero_or_union(project, zero):
    bits = ", ".join(f"TONE_{word} = 1 << {n}" for n, word in enumerate(TONES))
    header = f"enum tone {{ TONE_{zero} = 0, {bits}, TONE_BOTH = TONE_LOW | TONE_MID }};"
    text = f"tone all[] = {{\n$  // enumsmith: check tone {{except: [TONE_{zero}, TONE_BOTH]}}\n"
    result = mark(project, "t.cpp", text + "  @T,\n$  // enumsmith: end\n};\n", header=header)
    assert "note" not in result.err


def test_to_lack_a_member_for_no_value_is_no_choice(project):
    text = "tone all[] = {\n$  // enumsmith: check tone {except: TONE_UNKNOWN}\n"
    text += "  @T,\n$  // enumsmith: end\n};\n"
    mark(project, "t.cpp", text, header=HEADER.replace("TONE_MUTE", "TONE_MUTE, TONE_UNKNOWN"))


def test_an_indexed_array_in_another_order_gets_a_note(project):
    array = 'char* tone_names[] = {"mid", "low", "high", "deep_bass", "mute"};'
    text = f"$// enumsmith: check tone\n{array}\n$// enumsmith: end\n"
    text += "char* f(tone t) { return tone_names[t]; }\n"
    assert "'ordered: true'" in mark(project, "t.cpp", text).err


def test_no_more_of_a_name_is_cut_than_the_rows_need(project):
    header = "enum e { " + ", ".join(f"E_TONE_{word}" for word in TONES) + " };"
    text = "void f() {\n$  // enumsmith: generate e {prefix: E_,\n"
    text += "$  // row: 'add({{ identifier }}, \"{{ word | lower }}\");'}\n"
    mark(
        project, "t.cpp", text + '  add(E_@T, "tone_@w");\n$  // enumsmith: end\n}\n', header=header
    )


def test_the_rows_that_make_an_enum_are_no_list_of_it(project):
    header = '#define X(name) name,\nenum tone {\n#include "tones.def"\n};\n'
    mark(project, "tones.def", "// The tones.\n\nX(@T)\n", header=header)


def test_a_list_goes_to_the_enum_that_it_fits_best(project):
    names = ", ".join(f"TONE_{word}" for word in TONES)
    header = f"namespace a {{ enum tone {{ {names} }}; }}\n"
    header += f"namespace b {{ enum tone {{ {names}, TONE_TOP }}; }}\n"
    text = "tone all[] = {\n$  // enumsmith: check b::tone\n  @T,\n  TONE_TOP,\n"
    text += "$  // enumsmith: end\n};\n"
    mark(project, "t.cpp", text, header=header)
    mark(project, "t.cpp", without_markers(text)[0], "--enum", "a::tone", header=header)


def test_the_user_chooses_between_enums_that_fit_equally(project):
    names = ", ".join(f"TONE_{word}" for word in TONES)
    header = "".join(f"namespace {n} {{ enum tone {{ {names} }}; }}\n" for n in "ab")
    text = "tone all[] = {\n$  // enumsmith: check b::tone\n  @T,\n$  // enumsmith: end\n};\n"
    assert "--enum" in mark(project, "t.cpp", without_markers(text)[0], header=header).err
    mark(project, "t.cpp", text, "--enum", "b::tone", header=header)


def test_the_source_of_a_generated_enum_is_no_copy(project):
    text = "enum Tone {\n  @T = @n;\n}\n"
    mark(project, "t.proto", text, header="// Generated by protoc. Do not edit.\n" + HEADER)


def test_a_copy_with_an_alias_has_its_numbers_checked(project):
    header = HEADER.replace("TONE_MUTE }", "TONE_MUTE, TONE_OFF = TONE_MUTE }")
    copy = """
        class Tone(IntEnum):
        $    # enumsmith: check tone {prefix: TONE_, name: '{{ word }} = {{ value }}'}
            @W = @n  # @x
            OFF = 4
        $    # enumsmith: end
        """
    mark(project, "t.py", copy, header=header)
    project.edit("e.hpp", "TONE_DEEP_BASS,", "TONE_DEEP_BASS = 9,")
    assert "lacks 'TONE_DEEP_BASS'" in project.run("check").out


def test_rows_with_negative_numbers_are_generated(project):
    header = "enum tone {" + "".join(f"TONE_{w} = {-n}, " for n, w in enumerate(TONES)) + "};"
    rows = "".join(f'    {-number}: "TONE_{word}",\n' for number, word in enumerate(TONES))
    opener = """$    # enumsmith: generate tone {row: '{{ value }}: "{{ identifier }}",'}\n"""
    mark(project, "t.py", f"NAMES = {{\n{opener}{rows}$    # enumsmith: end\n}}\n", header=header)
