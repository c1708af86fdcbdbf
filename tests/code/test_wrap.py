"""The option `wrap`: the user's code around each string literal."""

import json
import re

import pytest
from support.tools import WARNINGS, need, run

WORDS = [f"Step{n}" for n in range(12)]  # Enough for a table, were there no wrap.
STEPS = f"[{', '.join(WORDS)}]"
HARD_LABELS = ["é1", "😀a", "\x017", "\x859\x7f", 'a"\\u00e9\n\t', "??/", "*/ü", "$text"]


def schema(emit, values=STEPS, keys="", top="", output="s.hpp: {"):
    return (
        f"version: 1\n{top}\nenums:\n  Op: {{{keys}values: {values}}}\n"
        f"outputs:\n  {output}emit: [enum, {emit}]}}\n"
    )


def labelled(labels):
    quoted = (json.dumps(label, ensure_ascii="😀" not in label) for label in labels)
    return "[" + ", ".join(f"M{n}: {label}" for n, label in enumerate(quoted)) + "]"


@pytest.mark.parametrize("strategy", ["auto", "switch", "chain"])
def test_each_literal_has_its_own_wrap_beside_functions_with_none(project, strategy):
    wrap = f"strategy: {strategy}, wrap: MARK($text)"
    project.generate(
        schema(
            f"to_string, to_string: {{name: marked, {wrap}}}, getter: {{{wrap}}}, "
            f"ostream: {{unknown: {{text: none}}, {wrap}}}",
            STEPS.replace("Step1,", "Step1: [first],"),
            "columns: {note: {type: text, default: plain}}, ",
        )
    )
    printed = project.execute(r"""
        #include <iostream>
        #define MARK(literal) "<" literal ">"
        #include "s.hpp"
        static_assert(*to_string(Op::Step0) == 'S' && !noexcept(marked(Op::Step0)));
        int main() {
          for (Op op : {Op::Step1, Op::Step11, Op(50)})
            std::cout << to_string(op) << marked(op) << note(op) << op << '\n';
        }
    """)
    assert printed.split() == [
        "Step1<Step1><first><Step1>",
        "Step11<Step11><plain><Step11>",
        "<unknown><<unknown>><plain><none>",
    ]


@pytest.mark.parametrize("optimize", ["speed", "review"])
@pytest.mark.parametrize("language", ["c", "c++17"])
def test_scanned_enum_in_a_header_a_pair_and_a_fragment(project, language, optimize):
    project.write("op.h", f"#pragma once\nenum op {{ {STEPS[1:-1]},\n#if MORE\nExtra,\n#endif\n}};")
    project.write("mark.h", "const char* mark(const char* text);\n")
    project.generate(f"""
        version: 1
        language: {language}
        optimize: {optimize}
        scan: op.h
        outputs:
          alone.h: {{includes: mark.h, emit: [to_string: {{name: alone, wrap: mark($text)}}]}}
          pair.{"c" if language == "c" else "cpp"}:
            header: pair.h
            includes: mark.h
            emit: [to_string: {{name: paired, wrap: mark($text), if: MORE, otherwise: stub}}]
          part.inc: {{emit: [to_string: {{name: part, wrap: mark($text)}}]}}
    """)
    main = """
        #include <stdio.h>
        #include "alone.h"
        #include "pair.h"
        #include "part.inc"
        const char* mark(const char* text) { return text + 1; }
        int main(void) { printf("%s %s %s", alone(LAST), paired(LAST), part(LAST)); }
    """
    source, standard = ("pair.c", "c99") if language == "c" else ("pair.cpp", "c++17")
    for macros, expected in [
        (["-DMORE=1", "-DLAST=Extra"], "xtra xtra xtra"),
        (["-DMORE=0", "-DLAST=Step11"], "tep11 tub tep11"),
    ]:
        assert project.execute(main, source, *macros, standard=standard) == expected


@pytest.mark.parametrize(
    ("family", "standard"), [("gcc", "c11"), ("clang", "c11"), ("gcc", "c++20"), ("clang", "c++11")]
)
def test_prefixed_literals_hold_characters(project, family, standard):
    wraps = [
        ("wchar_t", "L$text", "utf-32"),
        ("char16_t", "u${text}", "utf-16"),
        ("char32_t", "U$text", "utf-32"),
        ("char8_t" if standard == "c++20" else "char", "u8$text", "utf-8"),
        ("wchar_t", 'L"" $text', "utf-32"),
        ("char16_t", '$text u""', "utf-16"),
        ("wchar_t", "TEXT($text)", "utf-32"),
        ("char", "($text)", "utf-8"),
    ]
    emit = ", ".join(
        f"to_string: {{signature: 'static inline const {unit}* f{n}($type value)', wrap: '{wrap}'}}"
        for n, (unit, wrap, _) in enumerate(wraps)
    )
    top = f"language: {standard if '++' in standard else 'c'}"
    project.generate(schema(emit, labelled(HARD_LABELS), top=top, output="s.h: {"))
    shows = "".join(f"SHOW({unit}, f{n})" for n, (unit, _, _) in enumerate(wraps))
    main = f"""
        #include <stdio.h>
        #include <uchar.h>
        #define TEXT(literal) L##literal
        #include "s.h"
        #define SHOW(unit, f) for (int n = 0; n < {len(HARD_LABELS)}; ++n, puts("")) \\
          for (const unit* p = f((Op)n); *p; ++p) \\
            printf("%0*x", (int)sizeof *p * 2, sizeof *p > 1 ? (unsigned)*p : (unsigned char)*p);
        int main(void) {{ {shows} }}
    """
    assert project.execute(main, family=family, standard=standard).split() == [
        label.encode(encoding if encoding == "utf-8" else f"{encoding}-be").hex()
        for _, _, encoding in wraps
        for label in HARD_LABELS
    ]


def test_wrap_is_one_expression_with_the_usual_placeholders(project):
    project.generate(
        schema(
            "to_string: {signature: inline std::string_view view($type op), input: op, "
            "wrap: 'std::string_view($text, sizeof $text - 2) // cut'}, "
            "ostream: {wrap: '$input == $type::A ? \"$name.$column\" : $text'}, "
            "getter: {signature: inline char initial($type value), found: return *$cell;, "
            "wrap: $text + 1}",
            "[A: [xy], Bee: [pq]]",
            "columns: {note: text}, ",
        )
    )
    printed = project.execute("""
        #include <iostream>
        #include "s.hpp"
        int main() { std::cout << view(Op::Bee) << Op::A << Op::Bee << Op(7) << initial(Op::Bee); }
    """)
    assert printed == "Beop.labelBeeOp(7)q"


def test_wide_signatures_bring_their_headers(project):
    project.generate("""
        version: 1
        language: c
        enums: {Op: {values: [Go]}}
        outputs:
          s.h:
            emit:
              - enum
              - to_string: {signature: static inline const wchar_t* wide(Op value), wrap: L$text}
          s.cpp:
            language: c++17
            header: s.hpp
            emit: [ostream: {signature: 'void put(std::wostream& os, Op value)', wrap: L$text}]
    """)
    project.compile("-c", project.write("u.c", '#include "s.h"\n'), standard="c99")
    project.compile("-c", "s.cpp")


def test_function_of_another_type_is_a_plain_switch(project):
    project.generate(
        schema(
            "to_string: {signature: const Log *name($type value), wrap: LOG($text), "
            "unknown: {text: none}, default_case: true}",
            output="s.inc: {",
        )
    )
    cases = "".join(f'case Op::{word}: return LOG("{word}"); ' for word in WORDS)
    body = f'name(Op value) {{ switch (value) {{ {cases}default: return LOG("none"); }} }}'
    assert body in " ".join(project.read("s.inc").split())


def test_xgettext_finds_every_label(project):
    labels = [*WORDS, "é1", "😀", 'say "why??"']
    project.generate(schema("to_string: {wrap: _($text)}", labelled(labels)))
    xgettext = [need("xgettext", "gettext"), "-k_", "--from-code=UTF-8", "-o-", "s.hpp"]
    found = re.findall(r'(?m)^msgid (".+")', run(xgettext, cwd=project.root).stdout)
    assert list(map(json.loads, found)) == [*labels, "<unknown>"]


def test_labels_in_avr_flash_take_no_ram(project):
    def ram(options, *flags):
        output = "s.c: {header: s.h, includes: <avr/pgmspace.h>, "
        project.generate(schema(f"to_string: {{{options}}}", top="language: c", output=output))
        main = '#include "s.h"\nint main(void) { return pgm_read_byte(op_to_string((Op)PINB)); }\n'
        sources = [project.write("main.c", main), "s.c"]
        avr = [need("avr-gcc", "gcc-avr"), "-mmcu=atmega328p", "-Os", *WARNINGS, *flags]
        run([*avr, *sources, "-o", "program"], cwd=project.root)
        assert b"Step11\0" in (project.root / "program").read_bytes()
        _, data, bss = run(["avr-size", "program"], cwd=project.root).stdout.split()[6:9]
        return int(data) + int(bss)

    assert ram("strategy: chain") > len("".join(WORDS))
    assert ram("strategy: chain, wrap: PSTR($text)") == 0
    assert ram("wrap: PSTR($text)", "-fno-tree-switch-conversion") == 0


@pytest.mark.parametrize(
    ("emit", "keys", "message"),
    [
        ("to_string: {wrap: tr}", "", "must use $text"),
        ("to_string: {wrap: tr($$text)}", "", "must use $text"),
        ("to_string: {wrap: tr($txet)}", "", "unknown placeholder '$txet'"),
        ("to_string: {wrap: 'tr(\"$text\")'}", "", "literal"),
        ("to_string: {wrap: 'tr($text\")'}", "", "quote"),
        ("to_string: {wrap: R$text}", "", "'R'"),
        ("to_string: {wrap: tr($text}", "", "is no expression"),
        ("to_string: {wrap: return tr($text)}", "", "is no expression"),
        ("to_string: {wrap: tr($text), strategy: table}", "", "'strategy: table'"),
        ("to_string: {wrap: L$text}", "", "needs a 'signature'"),
        ("ostream: {wrap: u$text}", "", "needs a 'signature'"),
        ("to_string: {wrap: tr($text)}", "flags: true, ", "flags 'Op'"),
        ("getter: {wrap: tr($text)}", "columns: {n: {type: int, default: 0}}, ", "'n' holds int"),
        ("from_string: {wrap: tr($text)}", "", "'wrap'"),
    ],
)
def test_refused(project, emit, keys, message):
    errors = project.refuse(schema(emit, keys=keys))
    assert message in errors and errors.startswith("s.yaml:6:")


@pytest.mark.parametrize(
    ("old", "new", "change"),
    [
        ("", "wrap: PSTR($text)", "from none to 'PSTR($text)'"),
        ("wrap: _($text)", "", "from '_($text)' to none"),
        ("wrap: '\"a \" $text'", "wrap: '\"a\" $text'", "is changed"),
        ("wrap: _($text)", "wrap: '_( ${text} )'", None),
    ],
)
def test_compat_finds_a_changed_wrap(project, old, new, change):
    for name, options in (("old.yaml", old), ("new.yaml", new)):
        project.write(name, schema(f"to_string: {{name: plain}}, to_string: {{{options}}}"))
    result = project.run("compat", "old.yaml", "new.yaml")
    assert result.status == (1 if change else 0)
    assert (result.out + result.err).count(change or "error") == bool(change)
