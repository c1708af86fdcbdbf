"""`binding` for pybind11 and nanobind: one module is built with each, and imported."""

import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path

import pytest
from support.messages import assert_reported
from support.tools import WARNINGS, compiler, missing, run, thorough

HEADER = """
    #pragma once
    #include <cstdint>
    namespace car {
    /// How fast. "Quoted", 100% \\\\ back??/ */ é
    enum class Gear : char { None, Low /**< Slow. */, High, Top = High, name };
    struct Box { enum Kind { Small = -3, Large }; };
    enum Lamp { Dim = 1, Fog = 4,
    #ifdef WITH_BEAM
      Beam = 16,
    #endif
    #ifdef ABSENT
      Laser = 32,
    #endif
    };
    enum class [[deprecated]] Horn { Loud, Quiet [[deprecated]] };
    }
    namespace boat { enum Kind { Kind, Yawl = sizeof(char) + 6 }; }
    enum Bound { bound, scope, a, Bits };
    #ifdef ABSENT
    enum class Ghost { Boo };
    #endif
"""
LEGACY = """
    typedef enum { TONE_WARM, TONE_COOL } tone_t;
    #define OPEN_READ 1
    #define OPEN_SYNC 8
"""
SCANNING = """
    version: 1
    namespace: app
    scan: car.hpp
    enums: {Lamp: {flags: true}}
    outputs:
      scanned.cpp:
        header: scanned.hpp
        forward_declare: true
        emit:
          - binding: {library: LIBRARY, for: [Gear, Box::Kind, Lamp, Horn, Bound, Ghost]}
          - binding: {library: LIBRARY, for: boat::Kind, name: bind_boat}
          - binding: {library: LIBRARY, for: Ghost, name: bind_nothing}
"""
LISTING = r"""
    version: 1
    namespace: app::io
    enums:
      Coin:
        doc: "Two\nlines, \"\"\" ??/ \\ é9 🙂 $a {{ b }} */"
        prefix: COIN_
        values:
          - None
          - 25c: {doc: "%s\t\\"}
          - Quarter: {same_as: 25c, deprecated: Say 25c.}
          - Count: {sentinel: true}
          - End: {same_as: Count, sentinel: true}
      Access:
        flags: true
        underlying: uint64_t
        values: [Read, Write, Both: {value: [Read, Write]}, Top: {value: 0x8000000000000000}]
      Limit: {kind: constants, underlying: int16_t, values: [Low: {value: -5}, High: {value: 9}]}
      tone_t: {external: legacy.h, prefix: TONE_, values: [WARM: {value: 0}, COOL]}
      Open:
        {external: legacy.h, kind: constants, flags: true, prefix: OPEN_,
         values: [READ: {value: 1}, SYNC: {value: 8}]}
    outputs:
      listed.hpp: {emit: [enum, binding: {library: LIBRARY, for: [Coin, Access, Limit, Open]}]}
      tone.inc:
        emit: {binding: {library: LIBRARY, for: tone_t, name: bind_tone, names: identifier}}
      mirror.py: {emit: enum}
"""
MODULE = """
    #include "listed.hpp"
    #include "scanned.hpp"
    #include "car.hpp"
    namespace app::io {
    #include "tone.inc"
    }
    MODULE(built, m) {
      app::bind_enums(m);
      app::bind_nothing(m);
      app::bind_boat(m.def_submodule("boat"));
      app::io::bind_enums(m);
      app::io::bind_tone(m);
      m.def("bits", [](app::io::Access x) { return static_cast<std::uint64_t>(x); });
      m.def("flipped", [](app::io::Access x) { return ~x; });
      m.def("lamps", [](car::Lamp x) { return static_cast<int>(x); });
      m.def("top", [] { return car::Gear::Top; });
      m.def("twice", [](int x) { return 2 * x; });
    }
"""
CHECKS = r'''
    import built as m, mirror

    def members(enum):
        return {name: int(member) for name, member in enum.__members__.items()}

    def has_doc(enum, member, text):  # pybind11 lists the members' in the class's.
        return text == enum.__members__[member].__doc__ or text in enum.__doc__

    assert members(m.Gear) == {"None_": 0, "Low": 1, "High": 2, "name_": 3, "Top": 2}
    assert members(m.Kind) == {"Small": -3, "Large": -2}
    assert members(m.boat.Kind) == {"Kind": 0, "Yawl": 7}
    assert members(m.Lamp) == {"Dim": 1, "Fog": 4, "Beam": 16}
    assert members(m.Horn) == {"Loud": 0, "Quiet": 1}
    assert members(m.Bound) == {"bound": 0, "scope": 1, "a": 2, "Bits": 3}
    assert members(m.tone_t) == {"TONE_WARM": 0, "TONE_COOL": 1}
    assert not hasattr(m, "Ghost")
    for name in ("Coin", "Access", "Limit", "Open"):
        assert members(getattr(m, name)) == members(getattr(mirror, name)), name
    assert m.top() == m.Gear.Top and m.top().name == "High" and m.Gear.Low < m.Gear.High

    assert m.Coin.__doc__.startswith('Two\nlines, """ ??/ \\ é9 🙂 $a {{ b }} */')
    assert has_doc(m.Coin, "_25c", "%s\t\\")
    assert has_doc(m.Coin, "Quarter", "Deprecated: Say 25c.")
    assert has_doc(m.Horn, "Quiet", "Deprecated.")

    access = m.Access
    assert m.bits(access.Read | access.Top) == 2**63 + 1
    assert m.bits(access.Both & access.Write) == m.bits(access.Both ^ access.Read) == 2
    assert access.Read in access.Both and access.Both not in access.Read
    assert access.Read & access.Both and not access.Read & access.Write
    for number in (0, 1, 3, 8, 2**63 + 6):
        value = access(number)
        assert int(~value) == int(m.flipped(value)) == ~mirror.Access(number), number
    assert (m.lamps(m.Lamp.Dim | m.Lamp.Fog), m.lamps(~m.Lamp.Dim)) == (5, 20)
    assert (m.twice(m.Limit.Low), m.twice(m.Open.READ | m.Open.SYNC)) == (-10, 18)
    assert m.Limit.High == 9 and 9 & m.Open.SYNC == 8
'''


def library_arguments(project, library):
    """What the compiler needs besides our sources."""
    python = Path(sysconfig.get_path("include"))
    if not (python / "Python.h").exists():
        missing("python3-dev")
    arguments = ["-fPIC", "-fvisibility=hidden", "-isystem", python]
    if library == "pybind11":
        probe = [compiler("gcc", "c++17"), *arguments, "-E", "-x", "c++", "-"]
        if run(probe, input="#include <pybind11/detail/common.h>", check=False).returncode:
            missing("pybind11-dev")
        return [*arguments, "-DMODULE=PYBIND11_MODULE"]
    root = Path((find_spec("nanobind") or missing("nanobind")).origin).parent
    arguments += ["-isystem", root / "include", "-isystem", root / "ext/robin_map/include"]
    project.compile(*arguments, "-c", root / "src/nb_combined.cpp", "-o", "nanobind.o", flags=[])
    return [*arguments, "-DMODULE=NB_MODULE", "nanobind.o"]


@pytest.mark.parametrize("library", [thorough("pybind11"), "nanobind"])
def test_a_built_module(project, library):
    arguments = library_arguments(project, library)
    project.write("car.hpp", HEADER)
    project.write("legacy.h", LEGACY)
    project.generate(SCANNING.replace("LIBRARY", library), "scanning.yaml")
    project.generate(LISTING.replace("LIBRARY", library), "listing.yaml")
    project.write("module.cpp", MODULE)
    # As one translation unit, since the library's header takes most of the time.
    project.write("all.cpp", '#include "scanned.cpp"\n#include "module.cpp"\n')
    flags = [*WARNINGS, "-shared", "-DWITH_BEAM"]
    project.compile("all.cpp", *arguments, "-o", "built.so", flags=flags)
    run([sys.executable, "-Werror", project.write("checks.py", CHECKS)])


def schema(items, enums="E: {values: [A]}", top=""):
    return f"version: 1\n{top}\nenums: {{{enums}}}\noutputs: {{s.hpp: {{emit: [enum, {items}]}}}}\n"


PYBIND11 = "binding: {library: pybind11}"
TWO = "E: {values: [A]}, F: {values: [B]}"


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (
            schema("binding: {library: nanobind}", top="language: c++14"),
            "s.yaml:4:42 nanobind C++17",
        ),
        (
            schema("binding: {library: pybind11, ignore_case: true}"),
            "s.yaml:4:61 'ignore_case' yaml-cpp",
        ),
        (schema("binding: {library: nlohmann, name: f}"), "s.yaml:4:61 'name' nanobind"),
        (schema("binding: {library: pybind11, name: a b}"), "s.yaml:4:67 'name' identifier"),
        (schema("binding: {library: pybind11, name: new}"), "s.yaml:4:61 'new' keyword"),
        (schema("binding: {library: pybind11, name: E}"), "s.yaml:4:61 function type 'E'"),
        (schema(PYBIND11, "E: {values: [None, None_]}"), "s.yaml:3:28 'None' 'None_'"),
        (schema(PYBIND11, "E: {prefix: P, values: [__a]}"), "s.yaml:3:33 '__a' Python"),
        (
            schema(PYBIND11, "E: {values: [A]}, 'S::E': {external: s.h, values: [A]}"),
            "s.yaml:3:27 'E' 'S::E' 'bind_enums'",
        ),
        (
            schema(", ".join(f"binding: {{library: pybind11, for: {e}}}" for e in "EF"), TWO),
            "s.yaml:4:70 'bind_enums' clashes",
        ),
    ],
)
def test_refusals(project, text, complaint):
    assert_reported(project.refuse(text), complaint)


def test_nanobind_warns_of_a_negative_flag(project):
    enums = "E: {flags: true, external: e.h, underlying: int, values: [All: {value: -1}]}"
    text = schema("binding: {library: nanobind}", enums).replace("[enum, ", "[")
    assert_reported(project.generate(text).err, "s.yaml:3:67 warning 'All' IntFlag")
    assert project.generate(text.replace("nanobind", "pybind11")).err == ""


def test_a_binding_under_if_needs_no_library_when_that_is_false(project):
    project.generate(schema("binding: {library: nanobind, if: defined(WITH_PYTHON)}"))
    assert (
        project.execute('#include "s.hpp"\nint bind_enums;\nint main() { return int(E::A); }') == ""
    )


def test_labels_need_not_parse(project):
    project.generate(schema(PYBIND11, "E: {values: [A: same, B: same]}"))
    assert 'bound.value("B", E::B);' in project.read("s.hpp")


def test_compat_sees_an_enum_that_is_no_longer_bound(project):
    project.write("old.yaml", schema("binding: {library: pybind11, for: F}", TWO))
    project.write("new.yaml", schema(PYBIND11, TWO))
    assert project.run("compat", "old.yaml", "new.yaml").status == 0
    assert "'bind_enums' of 'E' is removed" in project.run("compat", "new.yaml", "old.yaml").out


def test_two_schemas_with_one_function_get_a_warning(project):
    project.write("a/s.yaml", schema(PYBIND11))
    project.write("b/s.yaml", schema(PYBIND11, "F: {values: [B]}"))
    said = project.run("generate", "a/s.yaml", "b/s.yaml").err
    assert "'bind_enums' is also generated" in said and "'namespace' or 'name'" in said
