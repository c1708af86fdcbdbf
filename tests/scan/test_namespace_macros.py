"""Namespaces that macros open, which builds may define differently."""

import pytest
from support.tools import need_header

CHOSEN = """
#ifdef KIT_NS
#define KIT_BEGIN namespace KIT_NS {
#define KIT_END }
#else
#define KIT_BEGIN
#define KIT_END
#endif
"""
DEFAULT = """
#ifndef LIB_BEGIN
#define LIB_BEGIN namespace lib { inline namespace v9 {
#define LIB_END } }
#endif
"""
LINKAGE = """
#ifndef PLAIN
#define C_BEGIN extern "C" {
#define C_END }
#else
#define C_BEGIN
#define C_END
#endif
"""
NINE = "A, B, C, D, F, G, H, J, K"


@pytest.mark.parametrize("flags", [[], ["-DKIT_NS=mine"]])
def test_every_item_compiles_in_every_build(project, flags):
    need_header("fmt/format.h", "libfmt-dev")
    header = f"""
        namespace top {{ KIT_BEGIN namespace in {{
        C_BEGIN int f(); C_END
        enum class Tone {{ {NINE} }};
        }} KIT_END }}
        enum class Outside {{ {NINE} }};
        #ifdef KIT_NS
        using top::KIT_NS::in::Tone;
        #else
        using top::in::Tone;
        #endif
    """
    project.write("a.hpp", "#pragma once" + CHOSEN + LINKAGE + header)
    project.generate("""
        version: 1
        scan: a.hpp
        enums: {Outside: {columns: {tone: {type: Tone, default: K}}}}
        outputs:
          n.hpp: {emit: [to_string, from_string, getter, formatter, traits, generic, x_macro]}
    """)
    main = """
        #include "n.hpp"
        int main() {
          fmt::print("{} {} {}", to_string(Tone::B), tone(*outside_from_string("A")),
                     enumsmith::enum_name(*enumsmith::enum_cast<Tone>("J")));
        }
    """
    assert project.execute(main, "-DFMT_HEADER_ONLY", *flags) == "B K J"


def test_a_default_names_the_enum_and_a_build_may_replace_it(scan):
    header = f"LIB_BEGIN\nenum class Color {{ {NINE} }};\nLIB_END\nenum Other {{ {NINE} }};\n"
    scan.generate(DEFAULT + header, enums="'lib::Color': {labels: lowercase}")
    scan.holds('is(lib::Color::A, "a") && other_from_string("K")')
    flags = ["-DLIB_BEGIN=namespace my {", "-DLIB_END=}"]
    scan.holds('is(my::Color::A, "a") && other_from_string("K")', flags=flags)


def test_macros_that_exist_only_with_their_enums(scan):
    scan.project.write("lib.hpp", CHOSEN)
    header = '#ifdef HAS\n#include "lib.hpp"\nKIT_BEGIN enum E { %s }; KIT_END\n#endif\n'
    scan.generate(header % NINE + f"enum class Always {{ {NINE} }};\n")
    scan.holds('is(Always::B, "B") && always_from_string("K")')
    scan.holds('is(my::A, "A")', flags=["-DHAS", "-DKIT_NS=my"])


def test_constants_in_such_a_namespace(scan):
    family = "err: {kind: constants, names: kErr*}"
    scan.generate(CHOSEN + "KIT_BEGIN constexpr int kErrDisk = 1; KIT_END\n", enums=family)
    scan.holds("my::err_to_string(1)[0] == 'D'", flags=["-DKIT_NS=my"])


@pytest.mark.parametrize(
    "header",
    [
        CHOSEN + "KIT_BEGIN enum E { A }; KIT_END\n#undef KIT_END\n",
        CHOSEN + "KIT_BEGIN enum E { A }; KIT_END\n#undef KIT_NS\n",
        CHOSEN + "KIT_BEGIN enum E { A };\n",
        CHOSEN + "#ifdef X\nKIT_BEGIN\n#endif\nenum E { A };\n#ifdef X\nKIT_END\n#endif\n",
        CHOSEN.replace("namespace KIT_NS", "struct KIT_NS") + "KIT_BEGIN enum E { A }; KIT_END\n",
        CHOSEN.replace("NS {", "NS { struct Tag {};") + "KIT_BEGIN enum E { A }; KIT_END\n",
        CHOSEN.replace("namespace KIT_NS", "namespace") + "KIT_BEGIN enum E { A }; KIT_END\n",
    ],
)
def test_what_generated_code_cannot_repeat(scan, header):
    assert "'KIT_BEGIN' may put it in a namespace" in scan.refuse(header)


def test_macros_that_take_the_name(scan):
    macros = CHOSEN.replace("KIT_BEGIN namespace KIT_NS", "KIT_BEGIN(x) namespace x")
    macros = macros.replace("KIT_BEGIN\n", "KIT_BEGIN(x)\n")
    header = "KIT_BEGIN(kit) enum class E { A }; KIT_END\n"
    scan.generate(macros + header, enums="'kit::E': {labels: lowercase}", emit="generic, traits")
    scan.holds('enumsmith::enum_name(E::A) == "a"')
    scan.holds('enumsmith::enum_name(kit::E::A) == "a"', flags=["-DKIT_NS"])


def test_macros_that_each_header_defines_and_undefines(scan):
    scan.project.write("def.inc", "#define OPEN namespace p {\n#define CLOSE }\n")
    scan.project.write("undef.inc", "#undef OPEN\n#undef CLOSE\n")
    around = '#include "def.inc"\n%s\n#include "undef.inc"\n'
    scan.generate(around % "" + around % "OPEN enum E { A }; CLOSE")
    scan.holds('is(p::A, "A")')


@pytest.mark.parametrize("closer", ["END", "} }"])
def test_only_the_opening_macro_differs(scan, closer):
    macros = "#ifdef NEW\n#define BEGIN namespace l { namespace v2 {\n#else\n"
    macros += "#define BEGIN namespace l { namespace v1 {\n#endif\n#define END }}\n"
    scan.generate(f"{macros}BEGIN enum E {{ A }}; {closer}\nenum Out {{ B }};\n")
    scan.holds('is(l::v1::A, "A") && is(B, "B")')
    scan.holds('is(l::v2::A, "A")', flags=["-DNEW"])
