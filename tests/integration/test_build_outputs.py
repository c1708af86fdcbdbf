"""`$header` under each build tool that can ask for the outputs, and libraries in CMake."""

import pytest
from integration.building import CMAKES, example
from support.tools import need_header, thorough

SCHEMA = """
    version: 1
    language: c
    scan: ../include
    outputs:
      $header.names.c: {header: $header.names.h, emit: to_string}
"""
START = """
cmake_minimum_required(VERSION 3.20)
project(paint CXX)
set(CMAKE_CXX_STANDARD 17)
execute_process(COMMAND enumsmith cmake-dir OUTPUT_VARIABLE hint OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(enumsmith CONFIG REQUIRED HINTS "${hint}")
"""


def print_in_c(build, header, call):
    text = f'#include <stdio.h>\n#include "{header}"\nint main(void) {{ printf("%s", {call}); }}\n'
    build.source.write("main.c", text)
    build.run()
    return build.prints()


def print_in_cpp(build, header, call):
    text = f'#include <iostream>\n#include "{header}"\nint main() {{ std::cout << {call}; }}\n'
    build.source.write("main.cpp", text)
    build.run()
    return build.prints()


@pytest.mark.parametrize("kind", [*CMAKES, "make", thorough("meson")])
def test_outputs_come_and_go_with_the_enums(tmp_path, kind):
    build = example(tmp_path, kind)
    source = build.source
    source.write("schema/names.yaml", SCHEMA)
    source.write("include/tone.h", "#pragma once\n")
    build.configure()
    assert print_in_c(build, "shape.names.h", "shape_to_string((enum shape)1)") == "SHAPE_SQUARE"
    assert not list(build.folder.rglob("tone.names.*"))

    source.write("include/tone.h", "#pragma once\nenum tone { DARK };\n")
    assert print_in_c(build, "tone.names.h", "tone_to_string((enum tone)0)") == "DARK"
    source.edit("include/tone.h", "DARK", "PALE, DARK")
    build.run()
    assert build.prints() == "PALE"
    build.assert_at_rest()

    source.write("include/shape.h", "#pragma once\n")
    build.run()
    assert not list(build.folder.rglob("shape.names.[ch]"))

    source.write("include/new.h", "enum age { YOUNG };\n")
    if kind == "meson":  # It cannot watch a folder.
        (source.root / "meson.build").touch()
    assert print_in_c(build, "new.names.h", "age_to_string(YOUNG)") == "YOUNG"
    # Ninja learns of the new header only from the depfile, so it may run the step once more.
    assert [name for name in build.run() if not name.endswith(".stamp")] == []
    build.assert_at_rest()


@pytest.mark.thorough
def test_meson_refuses_an_output_in_a_folder(tmp_path):
    build = example(tmp_path, "meson")
    build.configure()
    build.source.write("schema/names.yaml", SCHEMA)
    build.source.write("include/more/tone.h", "enum tone { DARK };\n")
    assert "name each folder of headers" in build.failure()

    build.source.edit("schema/names.yaml", "../include", "[../include/more, ../include/*.h]")
    assert print_in_c(build, "tone.names.h", "tone_to_string(DARK)") == "DARK"


@pytest.mark.parametrize("kind", CMAKES)
def test_traits_with_no_schema(tmp_path, kind):
    build = example(tmp_path, kind)
    source = build.source
    calls = """
        add_executable(paint main.cpp)
        enumsmith_generate(paint HEADERS "my [inc]" OUTPUT $header.enums.hpp
                           EMIT traits "generic: {namespace: magic}")
        target_include_directories(paint PRIVATE "my [inc]")
    """
    source.write("CMakeLists.txt", START + calls)
    header = '#pragma once\nenum class Kind { A, B };\n#include "net/kind.enums.hpp"\n'
    source.write("my [inc]/net/kind.hpp", header + "int weights[magic::enum_count<Kind>()];\n")
    source.write("main.cpp", "")
    build.configure()
    assert print_in_cpp(build, "net/kind.hpp", "std::size(weights)") == "2"
    assert print_in_cpp(build, "net/kind.enums.hpp", "magic::enum_name(Kind::B)") == "B"

    source.write("my [inc]/late.hpp", "enum class Late { Soon };\n")
    assert print_in_cpp(build, "late.enums.hpp", "magic::enum_name(Late{})") == "Soon"
    source.edit("my [inc]/late.hpp", "Soon", "Now, Soon")
    build.run()
    assert build.prints() == "Now"
    build.assert_at_rest()


def test_cmake_refuses_outputs_that_it_learns_of_too_late(tmp_path):
    build = example(tmp_path, "cmake+newest+ninja")
    call = "enumsmith_generate(paint HEADERS a.hpp OUTPUT $header.names.hpp)\n"
    folder = "target_include_directories(paint PRIVATE lists)\n"
    start = START + "add_executable(paint main.cpp)\n"
    build.source.write("a.hpp", 'enum class State {\n#include "states.def"\n};\n')
    build.source.write("lists/states.def", "Idle")
    build.source.write("main.cpp", "")
    build.source.write("CMakeLists.txt", start + call + folder)
    assert "include folders and libraries first" in build.configure(status=1)

    build.source.write("CMakeLists.txt", start + folder + call)
    build.configure()
    assert print_in_cpp(build, "a.names.hpp", "to_string(State{})") == "Idle"


def test_cmake_names_a_standard_that_comes_too_late(tmp_path):
    build = example(tmp_path, "cmake+newest+ninja")
    calls = """
        add_library(paint INTERFACE)
        target_compile_features(paint INTERFACE cxx_std_11)
        enumsmith_generate(paint HEADERS include OUTPUT $header.enums.hpp EMIT traits)
        target_compile_features(paint INTERFACE cxx_std_17)
    """
    build.source.write("CMakeLists.txt", START + calls)
    assert "its C++ standard" in build.configure(status=1)


@pytest.mark.parametrize("kind", ["cmake+newest+ninja", thorough("cmake+oldest+make")])
def test_libraries_are_sought_where_the_compiler_seeks_them(tmp_path, kind):
    need_header("vulkan/vulkan.h", "libvulkan-dev")
    build = example(tmp_path, kind)
    source = build.source
    source.write("sdk/kit.h", '#pragma once\n#define INSIDE\n#include "kit/a.h"\n#undef INSIDE\n')
    part = (
        "#ifndef INSIDE\n#error Include kit.h\n#endif\nenum gear { SLOW };\nenum cog { TOOTH };\n"
    )
    source.write("sdk/kit/a.h", part)
    source.write("sdk/other.h", "enum side { LEFT };\n")
    source.write("app/s.yaml", "version: 1\nscan: <other.h>\noutputs: {side.hpp: {emit: ostream}}")
    source.write("CMakeLists.txt", START + "add_subdirectory(app)\n")
    source.write(
        "app/CMakeLists.txt",
        """
        add_library(kit::kit INTERFACE IMPORTED)
        target_include_directories(kit::kit INTERFACE "${CMAKE_SOURCE_DIR}/sdk")
        add_executable(paint ../main.cpp)
        enumsmith_generate(paint HEADERS <kit/*.h> THROUGH <kit.h> ONLY gear OUTPUT gear.hpp)
        enumsmith_generate(paint HEADERS <vulkan/vulkan_core.h> ONLY VkResult OUTPUT vk.hpp)
        target_link_libraries(paint kit::kit)
        enumsmith_generate(paint SCHEMAS s.yaml)
        """,
    )
    source.write("all.hpp", '#include "gear.hpp"\n#include "side.hpp"\n#include "vk.hpp"\n')
    source.write("main.cpp", "")
    build.configure()
    printed = print_in_cpp(build, "all.hpp", "to_string(SLOW) << LEFT << to_string(VK_TIMEOUT)")
    assert printed == "SLOWLEFTVK_TIMEOUT"
    assert "TOOTH" not in build.find("gear.hpp").read_text()
    build.assert_at_rest()


def test_two_calls_with_one_pattern(tmp_path):
    build = example(tmp_path, "cmake+newest+ninja")
    call = "enumsmith_generate(paint HEADERS %s OUTPUT $header.enums.hpp EMIT traits %s)\n"
    start = START + "add_executable(paint main.cpp)\n" + call % ("one", "")
    build.source.write("one/a.hpp", "enum A { X };\n")
    build.source.write("two/b.hpp", "enum B { Y };\n")
    build.source.write("main.cpp", "")
    build.source.write("CMakeLists.txt", start + call % ("one", ""))
    assert "'a.enums.hpp' already" in build.configure(status=1)
    build.source.write("CMakeLists.txt", start + call % ("two", '"generic: {namespace: x}"'))
    assert "may hide or overwrite" in build.configure()
    build.source.write("CMakeLists.txt", start + call % ("two", ""))
    assert build.configure() == ""
    assert print_in_cpp(build, "b.enums.hpp", "enumsmith::enum_name(Y)") == "Y"
