"""enumsmith_generate(... HEADERS ...), and a build folder that lies in a scanned one."""

import pytest
from integration.building import example

START = """
cmake_minimum_required(VERSION 3.20)
project(paint {languages})
execute_process(COMMAND enumsmith cmake-dir OUTPUT_VARIABLE hint OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(enumsmith CONFIG REQUIRED HINTS "${{hint}}")
"""
# The include folders and the standard come after the calls, and one folder through a library.
CALLS = """
add_executable(paint main.cpp)
enumsmith_generate(paint HEADERS "my [own]/log.hpp" net/socket.hpp OUTPUT names.hpp)
enumsmith_generate(paint HEADERS include/shape.h OUTPUT c/shapes.h EMIT values)
add_library(base INTERFACE)
target_include_directories(base INTERFACE "$<BUILD_INTERFACE:${CMAKE_SOURCE_DIR}/base>")
target_include_directories(paint PRIVATE net "$<$<CONFIG:Release>:/absent>")
target_link_libraries(paint base)
set_target_properties(paint PROPERTIES CXX_STANDARD 11)
"""
MAIN = """
    #include <cstdio>
    #include "c/shapes.h"
    #include "names.hpp"
    int main() {
      State state = State::Idle;
      bool is_known = from_string("Busy", 4, state);
      std::printf("%s %s %d", to_string(Level(1)), to_string(state), is_known + shape_values[1]);
    }
"""


@pytest.mark.parametrize("kind", ["cmake+oldest+make", "cmake+oldest+multi", "cmake+newest+ninja"])
def test_headers_need_no_schema(tmp_path, kind):
    build = example(tmp_path, kind)
    source = build.source
    source.write("CMakeLists.txt", START.format(languages="CXX") + CALLS)
    source.write("my [own]/log.hpp", "#pragma once\nenum class Level { Info, Warn };")
    source.write("base/states.def", "Idle, Busy,")
    source.write("net/socket.hpp", '#pragma once\nenum class State {\n#include "states.def"\n};')
    source.write("main.cpp", MAIN)
    build.configure()
    build.run()
    assert build.prints() == "Warn Busy 2"
    assert '#include "socket.hpp"' in build.find("names.hpp").read_text()

    source.edit("my [own]/log.hpp", "Info,", "Info, Note,")
    build.run()
    assert build.prints() == "Note Busy 2"

    build.configure()
    build.assert_at_rest()


@pytest.mark.parametrize("kind", ["cmake+oldest+ninja", "cmake+newest+make"])
def test_build_folder_in_the_scanned_one_comes_to_rest(tmp_path, kind):
    build = example(tmp_path, kind)
    source = build.source
    build.folder = source.root / "out/debug"
    # An old copy of the output lies where its paths to the headers start.
    source.edit("main.c", "SHAPE_SQUARE", "(enum shape)1")
    assert source.run("generate", "schema/names.yaml").status == 0
    source.edit("include/shape.h", "SHAPE_CIRCLE,", "SHAPE_CIRCLE, SHAPE_STAR,")
    source.edit("schema/names.yaml", "../include", "..")
    source.edit("CMakeLists.txt", "add_executable", "include_directories(schema)\nadd_executable")
    build.configure()
    build.attempt(check=True)
    assert build.prints() == "green SHAPE_STAR\n"
    assert "Generating enum" not in build.attempt(check=True).stdout

    source.write("tone.h", "enum tone { TONE_DARK };")
    build.attempt(check=True)
    assert "TONE_DARK" in build.find("names.h").read_text()


def test_in_source_build_with_a_folder_named_as_its_target(tmp_path):
    build = example(tmp_path, "cmake+newest+ninja")
    source = build.source
    build.folder = source.root
    source.write("it's/tone.h", "enum tone { TONE_DARK };")
    source.write("core/size.h", "enum size { SIZE_BIG };")
    calls = """
        add_library(core empty.c)
        enumsmith_generate(core HEADERS core "it's" OUTPUT names.h)
    """
    source.write("empty.c", '#include "names.h"')
    source.write("CMakeLists.txt", START.format(languages="C") + calls)
    build.configure()
    build.attempt(check=True)
    source.write("core/more.h", "enum more { MORE_NEW };")
    build.attempt(check=True)
    assert all(name in build.find("names.h").read_text() for name in ("TONE_DARK", "MORE_NEW"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("absent HEADERS include OUTPUT n.h", "there is no target 'absent'"),
        ("paint include/shape.h", "unexpected argument 'include/shape.h'"),
        ("paint HEADERS include", "give HEADERS and OUTPUT"),
        ("paint HEADERS include OUTPUT n.h EMIT", "EMIT needs a value"),
        ("paint SCHEMAS schema/names.yaml OUTPUT n.h", "take the place of SCHEMAS"),
        ("paint HEADERS include OUTPUT n.c", "not 'n.c'"),
        ("paint HEADERS include OUTPUT ../n.h", "not '../n.h'"),
        ("paint HEADERS absent.h OUTPUT n.h", "does not exist"),
        ("paint HEADERS include/shape.h OUTPUT shape.h", "OUTPUT needs another name"),
        ("paint HEADERS include OUTPUT first.h", "has an OUTPUT 'first.h' already"),
        ("paint HEADERS include OUTPUT n.h EMIT to_strng", "did you mean 'to_string'?"),
    ],
)
def test_misuse_stops_cmake(tmp_path, arguments, message):
    build = example(tmp_path, "cmake+oldest+ninja")
    calls = f"""
        add_library(paint INTERFACE)
        enumsmith_generate(paint HEADERS include OUTPUT first.h)
        enumsmith_generate({arguments})
    """
    build.source.write("CMakeLists.txt", START.format(languages="NONE") + calls)
    assert message in build.configure(status=1)


def test_build_among_the_sources_deletes_only_its_former_outputs(tmp_path):
    build = example(tmp_path, "cmake+oldest+ninja")
    source = build.source
    build.folder = source.root
    schema = "{version: 1, language: c, scan: ../include, outputs: {%s: {emit: to_string}}}"
    mine = {
        "paint_enumsmith/notes.txt": "Mine.",
        "paint_enumsmith/trial.h": "// Code generated by enumsmith from s.yaml. DO NOT EDIT.\nA",
        "paint_enumsmith.stamp": "Mine.",
        "paint_enumsmith.d": "module mine;",
    }
    for name, text in mine.items():
        source.write(name, text)
    calls = "add_library(paint INTERFACE)\nenumsmith_generate(paint SCHEMAS paint_enumsmith/s.yaml)"
    source.write("CMakeLists.txt", START.format(languages="NONE") + calls)
    for output in ("old.h", "new.h"):
        source.write("paint_enumsmith/s.yaml", schema % output)
        build.configure()
        build.attempt("--target", "paint_enumsmith", check=True)
    assert [path.name for path in source.root.glob("paint_enumsmith/???.h")] == ["new.h"]
    build.attempt("--target", "clean", check=True)
    assert {name: source.read(name) for name in mine} == mine


@pytest.mark.parametrize("name", ["paint_enumsmith.yaml", "paint_enumsmith/n.h"])
def test_build_among_the_sources_overwrites_no_file_of_the_user(tmp_path, name):
    build = example(tmp_path, "cmake+oldest+ninja")
    build.folder = build.source.root
    build.source.write(name, "Mine.")
    calls = "add_library(paint INTERFACE)\nenumsmith_generate(paint HEADERS include OUTPUT n.h)"
    build.source.write("CMakeLists.txt", START.format(languages="NONE") + calls)
    assert name in build.configure(status=1) and build.source.read(name) == "Mine."


@pytest.mark.parametrize(
    ("folder", "arguments", "warning"),
    [
        ("include", "HEADERS include OUTPUT n.h INSTALL_HEADERS include", ""),
        ("schema", "HEADERS include OUTPUT n.h INSTALL_HEADERS include", "include/shape.h"),
        ("include", "SCHEMAS schema/names.yaml INSTALL_HEADERS include", "../include/shape.h"),
        ("include", "SCHEMAS schema/names.yaml", ""),
        ("include", "HEADERS include OUTPUT shape.h", "one hides the other"),
    ],
)
def test_warns_of_a_header_that_will_not_be_found(tmp_path, folder, arguments, warning):
    build = example(tmp_path, "cmake+oldest+ninja")
    calls = f"""
        add_library(paint INTERFACE)
        target_include_directories(paint INTERFACE "${{CMAKE_SOURCE_DIR}}/{folder}")
        enumsmith_generate(paint {arguments})
    """
    build.source.write("CMakeLists.txt", START.format(languages="NONE") + calls)
    said = build.configure()
    assert warning in said if warning else said == ""


def test_feature_is_a_lower_bound_unless_a_library_promises_it_to_its_users(tmp_path):
    build = example(tmp_path, "cmake+newest+ninja")
    calls = """
        add_library(util main.cpp)
        target_compile_features(util PUBLIC cxx_std_11)
        add_executable(linking main.cpp)
        target_link_libraries(linking util)
        add_executable(own main.cpp)
        target_compile_features(own PUBLIC cxx_std_11)
        add_executable(newer main.cpp)
        target_compile_features(newer PRIVATE cxx_std_20)
        set(CMAKE_CXX_STANDARD_DEFAULT 17)
        foreach(target util linking own newer)
          enumsmith_generate(${target} HEADERS include OUTPUT n.hpp)
        endforeach()
    """
    build.source.write("main.cpp", "")
    build.source.write("CMakeLists.txt", START.format(languages="CXX") + calls)
    build.configure()
    for target, year in {"util": 11, "linking": 17, "own": 17, "newer": 20}.items():
        assert f"c++{year}" in build.find(f"{target}_enumsmith.yaml").read_text()
