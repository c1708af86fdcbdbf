"""The items that serve a library: run against nlohmann/json, yaml-cpp, spdlog and the streams."""

import pytest
from support.messages import assert_reported
from support.tools import need_header, thorough

GEARS = """
    #pragma once
    namespace car { struct Box { enum Gear { Park, Drive, Sport }; }; }
"""
SCHEMA = """
    version: 1
    language: {language}
    namespace: rig
    enums:
      Mode:
        labels: lowercase
        values:
          - Idle: {{accept: rest}}
          - Turbo: {{if: defined(WITH_TURBO)}}
          - Odd: 'null'
          - Secret: {{unlabelled: true}}
      Lamp: {{flags: true, values: [Fog, Brake]}}
      Box::Gear: {{namespace: car, external: gears.h, values: [Park, Drive, Sport]}}
    outputs:
      {output}
        emit: [enum, {items}]
"""
ATTEMPT = """
    #include "s.hpp"
    #include <iostream>
    #define ATTEMPT(...) try { std::cout << (__VA_ARGS__) << '\\n'; } \\
      catch (const std::invalid_argument& e) { std::cout << e.what() << '\\n'; }
    using rig::Mode; using rig::Lamp; using Gear = car::Box::Gear;
"""
LAYOUTS = pytest.mark.parametrize(("language", "pair"), [("c++11", True), thorough("c++20", False)])


def lines(project, language, pair, items, main, *arguments):
    project.write("gears.h", GEARS)
    output = "s.cpp:\n        header: s.hpp" if pair else "s.hpp:"
    project.generate(SCHEMA.format(language=language, output=output, items=items))
    sources = ["s.cpp"] if pair else []
    return project.execute(ATTEMPT + main, *sources, *arguments, standard=language).splitlines()


@LAYOUTS
def test_nlohmann(project, language, pair):
    need_header("nlohmann/json.hpp", "nlohmann-json3-dev")
    main = """
    using nlohmann::json; using nlohmann::ordered_json;
    int main() {
      ATTEMPT(ordered_json{{"z", Mode::Idle}, {"a", Lamp::Fog | Lamp(8)}, {"g", Gear::Sport}})
      ATTEMPT(int(ordered_json("REST").get<Mode>()) + int(json("fog | brake").get<Lamp>()))
      ATTEMPT(json::parse(R"(["Sport"])").get<std::vector<Gear>>().at(0))
      ATTEMPT(int(json("turbo").get<Mode>()))
      ATTEMPT(int(json(0).get<Mode>()))
      ATTEMPT(int(json(nullptr).get<Mode>()))
      ATTEMPT(int(json::array({"idle"}).get<Mode>()))
      ATTEMPT(json(Mode::Secret))
    }
    """
    expected = "; expected a string, one of: idle, null"
    assert lines(
        project, language, pair, "binding: {library: nlohmann, ignore_case: true}", main
    ) == [
        '{"z":"idle","a":"Fog|0x8","g":"Sport"}',
        "3",
        "2",
        *(f"unknown Mode: '{given}'{expected}" for given in ("turbo", "0", "null", "array")),
        "unknown Mode: 3",
    ]


@LAYOUTS
def test_yaml_cpp(project, language, pair):
    need_header("yaml-cpp/yaml.h", "libyaml-cpp-dev")
    main = """
    int main() {
      YAML::Node node;
      node["mode"] = Mode::Odd;
      node["lamps"] = Lamp::Fog | Lamp::Brake;
      node["gear"] = Gear::Drive;
      const YAML::Node back = YAML::Load(YAML::Dump(node));
      std::cout << int(back["mode"].as<Mode>()) << int(back["lamps"].as<Lamp>());
      ATTEMPT(back["gear"].as<Gear>())
      for (const char* text : {"turbo", "Idle", "0", "[idle]", "{idle: 1}", "~"}) {
        Mode mode = Mode::Secret;
        std::cout << YAML::convert<Mode>::decode(YAML::Load(text), mode) << int(mode) << ' ';
      }
      ATTEMPT(int(back["absent"].as<Mode>(Mode::Odd)))
      ATTEMPT(YAML::Node(Mode(9)))
    }
    """
    said = lines(
        project, language, pair, "binding: {library: yaml-cpp}", main, "-DWITH_TURBO", "-lyaml-cpp"
    )
    assert said == ["231", "11 03 03 03 03 03 2", "unknown Mode: 9"]


ELSEWHERE = """
    version: 1
    language: c++11
    namespace: app
    enums:
      tone_t: {external: far.h, values: [WARM, COOL]}
      Gear: {external: far.h, kind: class, values: [Park, Drive]}
      Near: {external: far.h, values: [Here]}
    outputs:
"""
FAR = """
    #pragma once
    typedef enum { WARM, COOL } tone_t;
    namespace car { enum class Gear { Park, Drive }; }
    namespace app { using car::Gear; enum Near { Here }; }
"""


def test_enums_that_are_only_visible_in_the_schemas_namespace(project):
    need_header("nlohmann/json.hpp", "nlohmann-json3-dev")
    need_header("yaml-cpp/yaml.h", "libyaml-cpp-dev")
    project.write("far.h", FAR)
    items = "[binding: {library: nlohmann}, binding: {library: yaml-cpp}]"
    project.generate(f"{ELSEWHERE}      s.cpp: {{header: s.hpp, emit: {items}}}")
    main = r"""
    #include "s.cpp"
    #include <iostream>
    int main() {
      const nlohmann::ordered_json json{COOL, std::vector<car::Gear>{car::Gear::Drive}, app::Here};
      YAML::Emitter out;
      out << YAML::Flow << YAML::BeginSeq << json[0].get<tone_t>() << json[1][0].get<car::Gear>();
      std::cout << json << out.c_str();
    }
    """
    said = project.execute(main, "-lyaml-cpp", standard="c++11")
    assert said == '["COOL",["Drive"],"Here"][COOL, Drive'


@pytest.mark.parametrize("family", ["gcc", "clang"])
def test_a_json_fragment_in_the_wrong_namespace_stops_the_compile(project, family):
    need_header("nlohmann/json.hpp", "nlohmann-json3-dev")
    project.write("far.h", FAR)
    project.generate(ELSEWHERE + "      s.inc: {emit: {binding: {library: nlohmann}}}")
    host = '#include <nlohmann/json.hpp>\n#include "far.h"\nnamespace app {\n#include "s.inc"\n}\n'
    source = project.write("host.cpp", host)
    said = project.compile("-fsyntax-only", source, standard="c++11", family=family, check=False)
    errors = [line for line in said.stderr.splitlines() if "error:" in line]
    assert len(errors) == 2 and all("JSON would get numbers" in line for line in errors)
    assert "declares tone_t" in errors[0] and "declares Gear" in errors[1]


@pytest.mark.parametrize("family", ["gcc", "clang"])
def test_the_yaml_emitter_gives_way_to_the_users(project, family):
    need_header("yaml-cpp/yaml.h", "libyaml-cpp-dev")
    project.generate("""
        version: 1
        namespace: rig
        enums:
          Plain: {kind: enum, values: [Void: 'null']}
          Lamp: {flags: true, values: [Fog, Brake]}
          ByValue: {values: [A]}
          ByReference: {kind: enum, values: [B]}
          AnyStream: {values: [C]}
          AnyEnum: {values: [D]}
        outputs: {s.hpp: {emit: [enum, ostream: {for: Plain}, binding: {library: yaml-cpp}]}}
    """)
    main = """
    #include "s.hpp"
    #include <iostream>
    using YAML::Emitter;
    namespace YAML { inline Emitter& operator<<(Emitter& out, rig::ByValue) { return out << 1; } }
    namespace rig {
    Emitter& operator<<(Emitter& out, const ByReference&) { return out << 2; }
    template <class S> S& operator<<(S& out, AnyStream) { return out << 3; }
    }
    template <class E, std::enable_if_t<std::is_same_v<E, rig::AnyEnum>, int> = 0>
    Emitter& operator<<(Emitter& out, E) { return out << 4; }
    int main() {
      using namespace rig;
      Emitter out;
      out << YAML::Flow << YAML::BeginSeq << std::vector<Plain>{Void} << (Lamp::Fog | Lamp::Brake);
      out << ByValue::A << B << AnyStream::C << AnyEnum::D << YAML::EndSeq;
      try { out << Plain(1); } catch (const std::invalid_argument& e) { std::cout << e.what(); }
      std::cout << ' ' << Void << out.c_str();
    }
    """
    said = project.execute(main, "-lyaml-cpp", family=family)
    assert said == 'unknown Plain: 1 null[["null"], Fog|Brake, 1, 2, 3, 4]'


@LAYOUTS
def test_istream_and_spdlog(project, language, pair):
    need_header("spdlog/spdlog.h", "libspdlog-dev")
    main = """
    #include <sstream>
    #include <spdlog/spdlog.h>
    int main() {
      std::istringstream in("  rest\\nBrake|Fog Sport Idle");
      Mode mode = Mode::Odd; Lamp lamp{}; Gear gear{};
      spdlog::set_pattern("%v");
      in >> mode >> lamp >> gear;
      spdlog::info("{} {:>6} {} {} {}", in.good(), mode, lamp, gear, Mode(7));
      in >> gear;
      spdlog::info("{} {}", in.fail(), gear);
    }
    """
    items = "istream, formatter: {library: spdlog}"
    said = lines(project, language, pair, items, main, "-DSPDLOG_COMPILED_LIB", "-lspdlog", "-lfmt")
    assert said == ["true   idle Fog|Brake Sport Mode(7)", "true Sport"]
    assert "<spdlog/fmt/fmt.h>" in project.read("s.hpp") and "<fmt/" not in project.read("s.hpp")


def test_istream_warns_of_a_label_with_a_space(project):
    said = project.generate("""
        version: 1
        enums: {Color: {values: [Red, Navy: dark blue]}}
        outputs: {s.hpp: {emit: [enum, istream]}}
    """).err
    assert_reported(said, "s.yaml:2:31 warning operator>> 'Navy'")


def test_choices_lists_the_first_twenty_labels(project):
    project.generate(f"""
        version: 1
        language: c
        enums:
          Few: {{values: [A: 'a "b" %s', B]}}
          Many: {{values: [{", ".join(f"M{n}" for n in range(21))}]}}
        outputs:
          s.h:
            includes: <stdio.h>
            emit:
              - enum
              - from_string:
                  signature: static inline int parse_$name(const char* text)
                  unknown: {{code: return puts($choices);}}
    """)
    main = '#include "s.h"\nint main(void) { parse_few(""); parse_many(""); return 0; }'
    many = ", ".join(f"M{n}" for n in range(20))
    assert project.execute(main, standard="c99") == f'a "b" %s, B\n{many}, ...\n'


@pytest.mark.parametrize(
    ("top", "items", "complaint"),
    [
        ("language: c", "istream", "'istream' is for C++"),
        ("language: c", "binding: {library: nlohmann}", "'binding' is for C++"),
        ("language: c++17", "binding", "'binding' needs the key 'library'"),
        ("language: c++17", "binding: {library: yamlcpp}", "did you mean 'yaml-cpp'"),
        ("language: c++17", "flag_tests", "every enum lacks 'flags: true'"),
        ("language: c++17", "index, index", "emit it once"),
    ],
)
def test_refusals(project, top, items, complaint):
    output = f"outputs: {{s.h: {{emit: [enum, {items}]}}}}"
    text = f"version: 1\n{top}\nenums: {{E: {{values: [A]}}}}\n{output}"
    assert complaint in project.refuse(text)
