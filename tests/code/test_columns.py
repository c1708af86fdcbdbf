"""Getters, finders and the other items that read a column."""

import pytest
from support.tools import need, run

FORMATS = """
    version: 1
    namespace: gfx
    enums:
      Unit: {namespace: hw, values: [Alu, Fpu]}
      Format:
        columns:
          bits: uint8_t
          about: text
          is_float: {type: bool, true_for: [Half, Single]}
          wider: {type: Format, partial: true}
          unit: {type: Unit, default: Fpu}
          api: {type: ApiCode, code: true, default: API_NONE}
        row: [label, bits, about]
        values:
          - Byte: {cells: [i8, 8, one byte], unit: Alu}
          - Half: {label: f16, bits: 16, about: two bytes, wider: Single, api: API_HALF | 0}
          - Single: {label: f32, bits: 32, about: four bytes, api: api_single()}
    outputs:
      s.hpp:
        includes: api.h
        emit:
          - enum
          - to_string
          - getter: {column: [bits, about, is_float, unit, api]}
          - getter: {column: wider, unknown: {cell: Byte}}
          - finder: {column: [api, bits]}
          - ostream: {column: about}
          - from_string: {column: about}
          - x_macro: {name: FLOATS, where: is_float, columns: [bits, label, unit]}
"""


@pytest.mark.parametrize("family", ["gcc", "clang"])
def test_every_item_over_columns(project, family):
    project.write(
        "api.h",
        """
        enum ApiCodes { API_NONE, API_HALF };
        typedef unsigned ApiCode;
        inline ApiCode api_single() { return 7; }
        """,
    )
    project.generate(FORMATS)
    main = """
        #include "s.hpp"
        #include <iostream>
        using gfx::Format;
        static_assert(bits(Format::Half) == 16 && bits(Format(9)) == 0 && !is_float(Format::Byte));
        static_assert(wider(Format::Half) == Format::Single);
        static_assert(wider(Format::Single) == Format::Byte);
        static_assert(unit(Format::Byte) == hw::Unit::Alu && unit(Format::Half) == hw::Unit::Fpu);
        static_assert(gfx::format_from_bits(32) == Format::Single && !gfx::format_from_bits(264));
        static_assert(gfx::format_from_string("two bytes") && !gfx::format_from_string("f16"));
        int main() {
          std::cout << Format::Byte << about(Format(9)) << api(Format::Single) << api(Format::Byte)
                    << to_string(*gfx::format_from_api(7)) << bool(gfx::format_from_api(API_NONE));
        #define X(id, bits, label, unit) std::cout << "|" #id << bits << label << int(unit);
          FLOATS(X)
        }
    """
    printed = project.execute(main, family=family)
    assert printed == "one byte<unknown>70f320|Half16f161|Single32f321"


def c_schema(columns, values, emit, keys=""):
    return f"""
        version: 1
        language: c
        enums: {{op: {{{keys}columns: {{{columns}}}, values: [{values}]}}}}
        outputs: {{s.c: {{header: s.h, includes: <stdio.h>, emit: [enum, {emit}]}}}}
    """


def c_prints(project, statements, *flags):
    main = f'#include "s.h"\nint main(void) {{ {statements} return 0; }}\n'
    return project.execute(main, "s.c", *flags, standard="c99")


@pytest.mark.parametrize("strategy", ["switch", "table"])
@pytest.mark.parametrize(
    ("kind", "cells"), [("int", (-5, 70000)), ("bool", ("true", "false"))], ids=["int", "bool"]
)
def test_getter_can_hand_its_cell_over_in_another_way(project, strategy, kind, cells):
    getter = f"""getter: {{strategy: {strategy}, signature: "int get_$column(op value, int* out)",
        found: "*out = -$cell; return 0;", unknown: {{code: return -1;}}}}"""
    values = f"A: [{cells[0]}], B, C: [{cells[1]}]"
    project.generate(c_schema(f"n: {{type: {kind}, partial: true}}", values, getter))
    calls = """for (int i = 0; i < 4; ++i) {
        int n = 9, status = get_n((op)i, &n);
        printf("%d %d,", status, n); }"""
    first, last = (5, -70000) if kind == "int" else (-1, 0)
    assert c_prints(project, calls) == f"0 {first},-1 9,0 {last},-1 9,"


@pytest.mark.parametrize("strategy", ["switch", "hash"])
def test_finder_with_a_narrow_input_matches_no_other_number(project, strategy):
    finder = f"""finder: {{column: n, strategy: {strategy}, signature: "op find(unsigned char n)",
        unknown: {{member: C}}}}"""
    project.generate(c_schema("n: int", "A: [-1], B: [300], C: [0], D: [7]", finder))
    assert c_prints(project, 'printf("%d%d%d", find(255), find(44), find(7));') == "223"


def test_code_is_evaluated_only_when_it_is_asked_for(project):
    values = "A: ['puts(\"a\")'], B: ['(puts(\"b\"), 5)'], C: ['puts(\"c\")']"
    project.generate(
        c_schema("n: {type: int, code: true, default: 0}", values, "getter, finder: {column: n}")
    )
    assert c_prints(project, "op found; op_n(C); op_from_n(5, &found);") == "c\na\nb\n"


def test_column_of_pointers_to_functions(project):
    column = 'run: {type: "int (*)(const char*)", code: true, default: NULL}'
    project.generate(c_schema(column, "A: [puts], B", "getter, finder: {column: run}"))
    calls = 'op found; if (!op_run(B) && op_from_run(puts, &found)) op_run(found)("ran");'
    assert c_prints(project, calls) == "ran\n"


def test_getter_can_have_a_stub(project):
    getter = "getter: {if: defined(SIZES), otherwise: 1}"
    project.generate(c_schema("size: size_t", "A: [4], B: [80000]", getter))
    call = 'printf("%zu", op_size(B));'
    assert (c_prints(project, call), c_prints(project, call, "-DSIZES")) == ("1", "80000")


@pytest.mark.parametrize("first", [0, -30, 1000])
def test_bool_column_of_a_dense_enum_needs_no_table(project, first):
    values = ", ".join([f"W0: {{value: {first}}}", *(f"W{n}" for n in range(1, 64))])
    column = "odd: {type: bool, true_for: [W1, W5, W40, W63]}"
    project.generate(c_schema(column, values, "getter"))
    calls = f'for (int i = -70; i < 140; ++i) if (op_odd((op)(i + {first}))) printf("%d ", i);'
    assert c_prints(project, calls) == "1 5 40 63 "
    project.compile("-c", "-O2", "s.c", standard="c99")
    assert "rodata" not in run([need("objdump", "binutils"), "-h", "s.o"], cwd=project.root).stdout


def test_getters_of_one_enum_share_one_index(project):
    values = ", ".join(f"W{n}: {{value: {n**3}, a: {n}, b: t{n}}}" for n in range(30))
    project.generate(c_schema("a: int, b: text", values, "getter, to_string"))
    assert project.read("s.c").count("uint8_t op_value_slots") == 1
    assert c_prints(project, 'printf("%d%s%s", op_a(W7), op_b(W8), op_to_string(W9));') == "7t8W9"


def test_cell_that_a_narrow_int_cannot_hold_stops_the_compile(project):
    project.generate(c_schema("n: int", "A: [70000]", "getter"))
    project.write("stdio.h", "")
    command = [need("clang-19"), "--target=avr", "-ffreestanding", "-w", "-I.", "-fsyntax-only"]
    assert "op_n_fits_its_type" in run([*command, "s.c"], cwd=project.root, check=False).stderr


def test_flags_print_by_another_column(project):
    column = "letter: {type: text, partial: true}"
    printer = "to_string: {column: letter}"
    project.generate(c_schema(column, "R: [r], W, X: [x]", printer, "flags: true, "))
    calls = "char text[20]; op_to_string((op)7, text, sizeof text); puts(text);"
    assert c_prints(project, calls) == "r|x|0x2\n"


def test_column_of_an_external_enum_includes_its_header(project):
    project.write("pin.h", "enum pin { PIN_A = 3, PIN_B };\n")
    project.generate("""
        version: 1
        language: c
        enums:
          pin: {kind: enum, external: pin.h, prefix: PIN_, values: [A, B]}
          led: {columns: {pin: pin}, values: [RED: [B], GREEN: [A]]}
        outputs:
          s.c: {header: s.h, emit: [enum, getter: {unknown: abort}, finder: {column: pin}]}
    """)
    calls = "led found; if (led_pin(RED) != 4 || !led_from_pin(PIN_A, &found) || !found) return 1;"
    assert c_prints(project, calls) == ""


@pytest.mark.parametrize("family", ["gcc", "clang"])
def test_column_with_no_cell_yet_still_compiles(project, family):
    project.generate("""
        version: 1
        enums: {E: {columns: {n: {type: int, partial: true}}, values: [A, B]}}
        outputs: {s.hpp: {emit: [enum, getter: {unknown: abort}, finder: {column: n}]}}
    """)
    main = '#include "s.hpp"\nint main() { return bool(e_from_n(0)); }\n'
    assert project.execute(main, family=family) == ""


def test_c_predicate_that_returns_int_and_a_list_of_bools(project):
    project.generate("""
        version: 1
        language: c
        enums: {e: {columns: {b: {type: bool, true_for: [B]}}, values: [A, B]}}
        outputs:
          s.c: {header: s.h, emit: [enum, getter: {signature: int is_b(e value)}]}
          list.h: {emit: {x_macro: {columns: [b]}}}
    """)
    main = """
        #include "list.h"
        #include <stdio.h>
        #define SHOW(name, b) printf("%d%d", b, is_b(name));
        int main(void) { E_LIST(SHOW) return 0; }
    """
    assert project.execute(main, "s.c", standard="c99") == "0011"


def test_cell_with_a_comment_and_cells_that_are_all_absent(project):
    project.generate("""
        version: 1
        enums:
          E:
            columns:
              n: {type: int, code: true, default: 8 // eight}
              p: {type: int, partial: true}
            values: [A, B: {p: 1, if: defined(NEVER)}]
        outputs:
          s.hpp:
            emit:
              - enum
              - getter: {column: n}
              - getter:
                  column: p
                  signature: inline bool get(E value, int* out)
                  found: "*out = $cell; return true;"
                  unknown: {code: return false;}
    """)
    main = """
        #include "s.hpp"
        #include <cstdio>
        int main() { std::printf("%d%d", n(E::A), get(E::A, nullptr)); }
    """
    assert project.execute(main) == "80"


@pytest.mark.parametrize(("name", "reason"), [("linux", "as a macro"), ("typeof", "a keyword")])
def test_getter_named_like_a_macro_gets_a_warning(project, name, reason):
    said = project.generate(f"""
        version: 1
        enums: {{E: {{columns: {{{name}: bool}}, values: [A: [true]]}}}}
        outputs: {{s.hpp: {{emit: [enum, getter]}}}}
    """).err
    assert "warning" in said and reason in said
