"""Each enum in a header is taken, or passed over for a known reason, or reported."""

import pytest
from support.messages import assert_reported

TEMPLATES = """
#include <cstddef>
template <std::size_t N, std::size_t M = 0> struct Sized { static constexpr int value = N + M; };
"""


@pytest.mark.parametrize(
    "head",
    [
        "struct Crate : Sized<std::size_t{4}>",
        "struct Crate : Sized<Sized<1>{}.value, int{2}>, Sized<9>",
        "struct Crate : decltype(Sized<1>{})",
        "template <class> struct Strong {};\nstruct Crate : Strong<class CrateTag>",
        "template <class> struct Strong {};\nenum Tag { One };\nstruct Crate : Strong<enum Tag>",
        "#define NOTHING(x)\nNOTHING(1) struct Crate",
        "#if 0\n#else\nstruct\n#endif\nCrate final",
    ],
)
def test_an_odd_head_hides_no_enum_of_its_class(scan, head):
    assert not scan.generate(f"{TEMPLATES}{head} {{ enum Lid {{ Shut, Open }}; }};").err
    scan.holds('is(Crate::Open, "Open")')


@pytest.mark.parametrize("value", ["Sized<1, 2>::value", "Sized<(1 > 0), Sized<2>::value>::value"])
def test_a_comma_between_template_arguments_parts_no_members(scan, value):
    scan.generate(f"{TEMPLATES}enum E {{ A, B = {value}, C = 1 < 2, D = 9 + (2 > 1) }};")
    scan.holds('is(E(3), "B") && is(E(1), "C") && is(E(10), "D")')


@pytest.mark.parametrize(
    ("enum", "member"),
    [
        ("enum __packed pump { Off };", "Off"),
        ("typedef enum { Off } PACKED PUMP_STATE;", "Off"),
        ("struct PUMP FINAL { enum State { Off }; };", "PUMP::Off"),
    ],
)
def test_a_macro_that_is_not_read_is_no_name(scan, enum, member):
    assert not scan.generate(enum).err
    scan.holds(f'is({member}, "Off")', flags=["-D__packed=", "-DPACKED=", "-DFINAL=final"])


def test_a_base_that_is_a_macro(scan):
    scan.generate(
        """
        #ifdef OLD
        #define BASED_ON(type)
        #define BYTE_SIZED
        #else
        #define BASED_ON(type) : type
        #define BYTE_SIZED : unsigned char
        #endif
        enum Side BASED_ON(unsigned char) { Left, Right };
        enum Tone BYTE_SIZED { Low, High };
        """
    )
    for flags in ([], ["-DOLD"]):
        scan.holds('is(Right, "Right") && tone_from_string("High") == High', flags=flags)


def test_a_namespace_that_is_a_class_in_another_build(scan):
    scan.generate("#ifndef DOC\nnamespace\n#else\nclass\n#endif\nkit { enum E { A }; };\n")
    scan.holds('is(kit::A, "A")', flags=["-Wno-pedantic"])
    scan.holds("sizeof(kit) > 0", flags=["-DDOC"])


def test_an_enum_that_is_scoped_in_one_build(scan):
    scan.generate("#ifdef NEW\nenum class E { A, B };\n#else\nenum E { A };\n#endif\n")
    scan.holds('is(A, "A") && !e_from_string("B")')
    scan.holds('is(E::B, "B")', flags=["-DNEW"])


@pytest.mark.parametrize(
    ("access", "is_taken"),
    [
        ("public:\n#if X\nprivate: int x; public:\n#endif", True),
        ("public:\n#if X\npublic:\n#else\nprotected: int x; public:\n#endif", True),
        ("#if X\nprivate:\n#endif\npublic:", True),
        ("public:\n#if X\nprivate:\n#endif", False),
        ("#if X\npublic:\n#endif", False),
        ("#if X\nprivate:\n#else\npublic:\n#endif", False),
    ],
)
def test_an_enum_is_taken_if_it_is_public_in_every_build(scan, access, is_taken):
    scan.generate(f"enum Other {{ One }};\nclass Box {{\n{access}\nenum Lid {{ Open }}; }};\n")
    assert ("Open" in scan.project.read("n.hpp")) == is_taken
    for flags in ([], ["-DX"]):
        scan.holds('is(One, "One")', flags=flags)


def test_an_unknown_namespace_macro_matters_only_until_its_end(scan):
    said = scan.refuse("NS_BEGIN\nenum In { A };\nNS_END\nenum Out { B };\n")
    assert "'In'" in said and "Out" not in said


def test_a_marker_opens_no_namespace(scan):
    header = """
        #include <QObject>
        namespace net { Q_NAMESPACE enum class Link { Up }; Q_ENUM_NS(Link) }
        namespace ui { Q_NAMESPACE_EXPORT(UI_API) enum class Skin { Pale }; }
    """
    scan.project.write("qt/QObject", "#define Q_NAMESPACE\n#define Q_NAMESPACE_EXPORT(api)\n")
    assert not scan.generate(header).err
    scan.holds(
        'is(net::Link::Up, "Up") && is(ui::Skin::Pale, "Pale")', flags=["-Iqt", "-DQ_ENUM_NS(x)="]
    )


@pytest.mark.parametrize(
    "hidden",
    [
        "typedef NS_ENUM(int, Tone) { Low, High };",
        "enum NAMED(Tone) { Low, High };",
        "typedef enum { Low } NAMED(Tone);",
    ],
)
def test_an_enum_that_is_not_read_is_reported(scan, hidden):
    header = f"#include <system>\n{hidden}\nenum Other {{ One }};\n"
    assert_reported(scan.generate(header).err, "a.hpp:2 not read 'defines' 'skip'")
    assert not scan.generate(scan="{paths: a.hpp, skip: Tone}").err
    assert not scan.generate(scan="{paths: a.hpp, only: Other}").err


def test_what_the_manual_passes_over_is_not_reported(scan):
    header = """
        enum { Unnamed };
        enum __attribute__((packed)) { Packed };
        enum Empty {};
        enum class Opaque : int;
        class Box { enum Secret { A }; protected: enum Guarded { B }; };
        template <class T> struct Generic { enum Kind { C }; };
        inline int f() { enum Local { D }; struct In { enum Deep { E }; }; return D; }
        inline auto lambda = [] { enum Local { F }; return 0; };
        #if 0
        enum Dead { G };
        #endif
        #ifndef __cplusplus
        enum OnlyC { H };
        #endif
        #define NEVER_CALLED enum Unused { I };
        enum Taken { J };
    """
    assert not scan.generate(header).err


def test_a_sentinel_that_a_later_macro_redefines(scan):
    header = "enum lane { SLOW, FAST, TOP };\n#define TOP (TOP - 1)\n"
    assert_reported(scan.refuse(header), "a.hpp:1:25 'TOP' macro sentinels")
    scan.generate(scan="{paths: a.hpp, sentinels: TOP}")
    scan.holds('is(SLOW, "SLOW") && is(FAST, "FAST") && !lane_from_string("TOP")')
