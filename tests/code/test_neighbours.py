"""Generated code beside other generated code, and beside the user's."""

import pytest
from support.messages import assert_reported
from support.tools import SANITIZERS, WARNINGS, compiler, need_sanitizers

TYPES = """
    #pragma once
    enum class Phase { Plan, Build, Ship };
    typedef enum { PH_SOLID, PH_LIQUID, PH_GAS } phase_t;
"""


@pytest.mark.parametrize("standards", [("c++17", "c++17"), ("c++11", "c++11"), ("c++14", "c++20")])
def test_two_enums_with_one_stem_keep_their_own_tables(project, standards):
    project.write("types.h", TYPES)
    enums = [
        "Phase: {external: types.h, values: [Plan: {value: 0}, Build, Ship]}",
        "phase_t: {kind: typedef, external: types.h, prefix: PH_,"
        " values: [SOLID: {value: 0}, LIQUID, GAS]}",
    ]
    for folder, enum, standard in zip("ab", enums, standards, strict=True):
        schema = f"""
            version: 1
            language: {standard}
            enums: {{{enum}}}
            outputs: {{e.hpp: {{emit: [to_string: {{strategy: table}}]}}}}
        """
        project.generate(schema, f"{folder}/e.yaml")
    project.write("a.cpp", '#include "a/e.hpp"\nconst char* a(Phase p) { return to_string(p); }\n')
    main = """
        #include "b/e.hpp"
        #include <cstdio>
        const char* a(Phase);
        int main(int n, char**) { std::printf("%s %s", a(Phase(n)), to_string(phase_t(n))); }
    """
    assert project.execute(main, "a.cpp", standard=standards[1]) == "Build LIQUID"


def test_two_folders_may_use_the_same_file_names(project):
    for folder, words in (("net", "TCP, UDP"), ("gfx", "LINE, FILL")):
        schema = f"""
            version: 1
            language: c
            enums: {{{folder}_kind: {{values: [{words}]}}}}
            outputs: {{enums.h: {{emit: [enum, from_string: {{strategy: hash}}]}}}}
        """
        project.generate(schema, f"{folder}/enums.yaml")
    main = '#include "net/enums.h"\n#include "gfx/enums.h"\nint main(void) { return TCP + LINE; }\n'
    assert project.execute(main, standard="c99") == ""


def test_two_fragments_in_one_file(project):
    project.write("types.h", TYPES)
    project.generate("""
        version: 1
        enums:
          Phase: {external: true, values: [Plan, Build, Ship]}
          phase_t: {kind: typedef, external: true, prefix: PH_, values: [SOLID, LIQUID, GAS]}
        outputs:
          a.inc: {emit: [from_string: {for: Phase, name: read, strategy: hash}]}
          b.inc: {emit: [from_string: {for: phase_t, name: read, strategy: hash}]}
    """)
    main = """
        #include <cstddef>
        #include "types.h"
        #include "a.inc"
        #include "b.inc"
        int main() {
          Phase a{};
          phase_t b{};
          return !(read("Ship", 4, a) && read("GAS", 3, b) && a == Phase::Ship && b == PH_GAS);
        }
    """
    assert project.execute(main) == ""


@pytest.mark.parametrize("language", ["c++11", "c++17"])
def test_enums_of_two_namespaces_share_one_set_of_helpers(project, language):
    project.generate(f"""
        version: 1
        language: {language}
        enums:
          A: {{namespace: one, values: [Ant, Bee: {{value: 99999}}]}}
          B: {{namespace: two::one, values: [Cat, Dog: {{value: -99999}}]}}
        outputs:
          e.hpp: {{emit: [enum, from_string: {{strategy: hash}}, to_string: {{strategy: table}}]}}
    """)
    main = """
        #include "e.hpp"
        #include <cstdio>
        int main() {
          one::A a{};
          two::one::B b{};
          if (from_string("Bee", 3, a) && from_string("Dog", 3, b))
            std::printf("%s %s", to_string(a), to_string(b));
        }
    """
    assert project.execute(main, standard=language) == "Bee Dog"
    assert project.read("e.hpp").count("struct text_plan") == 1


def test_using_a_namespace_makes_no_private_name_ambiguous(project):
    project.write(
        "e.hpp", "namespace in { enum class A { Ant }; }\nusing namespace in;\nenum B { Bee };"
    )
    project.generate("""
        version: 1
        enums:
          A: {namespace: in, external: e.hpp, values: [Ant: {value: 0}]}
          B: {kind: enum, external: e.hpp, values: [Bee: {value: 0}]}
        outputs: {s.hpp: {emit: [to_string: {strategy: table}]}}
    """)
    main = '#include "s.hpp"\nint main() { return *to_string(A::Ant) == *to_string(Bee); }\n'
    assert project.execute(main) == ""


def test_public_names_that_would_meet_in_silence_get_a_warning(project):
    for name in "ab":
        schema = f"""
            version: 1
            namespace: {name}
            enums: {{State: {{values: [On{name}, Off]}}}}
            outputs: {{{name}.hpp: {{emit: [enum, to_string, x_macro]}}}}
        """
        project.write(f"schema/{name}.yaml", schema)
    result = project.run("generate")
    assert result.status == 0 and result.err.count("warning") == 1
    assert_reported(result.err, "schema/b.yaml:4 'STATE_LIST' 'State' schema/a.yaml:4")


@pytest.mark.parametrize("family", ["gcc", "clang"])
@pytest.mark.parametrize("language", ["c++14", "c++17"])
@pytest.mark.parametrize("strategies", [("auto", "auto"), ("table", "hash"), ("switch", "strcmp")])
def test_constexpr_signatures_hold_under_ubsan(project, family, language, strategies):
    project.generate(f"""
        version: 1
        language: {language}
        enums: {{Unit: {{values: [Cpu, Gpu: {{value: 9000}}, None]}}}}
        outputs:
          s.hpp:
            emit:
              - enum
              - to_string:
                  {{strategy: {strategies[0]}, signature: constexpr const char* name(Unit value)}}
              - from_string:
                  strategy: {strategies[1]}
                  signature: constexpr Unit read(const char* text)
                  unknown: {{member: None}}
    """)
    source = """
        #include "s.hpp"
        static_assert(read(name(Unit::Gpu)) == Unit::Gpu && read("Gp") == Unit::None, "");
    """
    need_sanitizers(compiler(family, "c99"))
    flags = [*WARNINGS, *SANITIZERS, "-fsyntax-only"]
    project.compile(project.write("u.cpp", source), standard=language, family=family, flags=flags)


@pytest.mark.parametrize("standard", ["c99", "c++17"])
def test_flags_from_a_wider_number_lose_no_bit(project, standard):
    signature, call = "std::string show(unsigned long long value)", "show(1 + (1ull << 40)).c_str()"
    if standard == "c99":
        signature = "size_t show(unsigned long long value, char* buffer, size_t size)"
        call = "(show(1 + (1ull << 40), text, sizeof text), text)"
    project.generate(f"""
        version: 1
        language: {"c" if standard == "c99" else standard}
        enums: {{Perm: {{flags: true, values: [R, W]}}}}
        outputs: {{s.h: {{emit: [enum, to_string: {{signature: "static inline {signature}"}}]}}}}
    """)
    main = f'#include "s.h"\n#include <stdio.h>\nchar text[40];\nint main(void) {{ puts({call}); }}'
    assert project.execute(main + "\n", standard=standard) == "R|0x10000000000\n"


@pytest.mark.parametrize(
    "signature",
    [
        '__attribute__((visibility("hidden"))) const char* name(tone value)',
        "const char* name(tone value) __attribute__((noinline))",
        "API const char* name(tone value)",
    ],
)
def test_attribute_does_not_break_the_stub(project, signature):
    project.write("api.h", '#define API __attribute__((visibility("default")))\n')
    project.generate(f"""
        version: 1
        language: c
        enums: {{tone: {{values: [LOW, HIGH]}}}}
        outputs:
          s.c:
            header: s.h
            includes: api.h
            emit: [enum, to_string: {{signature: '{signature}', if: VERBOSE, otherwise: "?"}}]
    """)
    main = '#include "s.h"\n#include <stdio.h>\nint main(void) { puts(name(HIGH)); }\n'
    printed = [project.execute(main, "s.c", f"-DVERBOSE={n}", standard="c99") for n in (0, 1)]
    assert printed == ["?\n", "HIGH\n"]


def test_specialisation_is_declared_in_the_header(project):
    project.write(
        "u.hpp", "struct Names { template <class T> static const char* of(T) = delete; };"
    )
    project.generate("""
        version: 1
        enums: {Gear: {values: [Low, Top]}}
        outputs:
          s.cpp:
            header: s.hpp
            includes: u.hpp
            emit: [enum, to_string: {signature: "template <> const char* Names::of($type value)"}]
    """)
    main = "#include \"s.hpp\"\nint main() { return *Names::of(Gear::Top) != 'T'; }\n"
    assert project.execute(main, "s.cpp") == ""


@pytest.mark.parametrize("language", ["c", "c++17"])
def test_shared_library_exports_what_its_header_declares(project, language):
    in_c = language == "c"
    source, standard = ("src/s.c", "c99") if in_c else ("src/s.cpp", language)
    project.write("api.h", '#define API __attribute__((visibility("default")))\n')
    project.generate(f"""
        version: 1
        language: {language}
        enums: {{Gear: {{values: [Low, Top]}}}}
        outputs:
          {source}:
            header: include/rig/s.h
            include_as: rig/s.h
            includes: api.h
            export: API
            emit: [enum, to_string, values]
    """)
    assert '#include "rig/s.h"' in project.read(source)
    shared = ["-Iinclude", "-shared", "-fPIC", "-fvisibility=hidden"]
    project.compile(*shared, source, "-o", "librig.so", standard=standard)
    call = "gear_to_string" if in_c else "to_string"
    main = f"#include <rig/s.h>\nint main(void) {{ return *{call}(gear_values[1]) != 'T'; }}\n"
    assert project.execute(main, "-Iinclude", project.root / "librig.so", standard=standard) == ""
