"""One build is enough where the build itself writes the headers that are scanned."""

import pytest
from integration.building import example
from support.tools import thorough

KINDS = [
    "cmake+newest+ninja",
    thorough("cmake+oldest+make"),
    *map(thorough, ["cmake+oldest+ninja", "cmake+newest+make", "cmake+newest+multi"]),
]
# `make_header` is slow, so that a step which does not wait for it reads the old header.
START = """
cmake_minimum_required(VERSION 3.20)
project(paint C)
execute_process(COMMAND enumsmith cmake-dir OUTPUT_VARIABLE hint OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(enumsmith CONFIG REQUIRED HINTS "${hint}")
set(bin "${CMAKE_BINARY_DIR}")
function(make_header name path)
  add_custom_command(OUTPUT "${path}" DEPENDS "${CMAKE_SOURCE_DIR}/${name}.in"
    COMMAND "${CMAKE_COMMAND}" -E sleep 0.4
    COMMAND "${CMAKE_COMMAND}" -E copy "${CMAKE_SOURCE_DIR}/${name}.in" "${path}")
endfunction()
"""
# Each library has another way to the header of its enum. Only the last has a header at first.
WAYS = {
    "later": """
        enumsmith_generate(later HEADERS "${bin}/later.h" OUTPUT later_names.h)
        make_header(later "${bin}/later.h")
        add_custom_target(later_header DEPENDS "${bin}/later.h")
        add_dependencies(later later_header)
    """,
    "own": """
        file(MAKE_DIRECTORY "${bin}/own")
        make_header(own "${bin}/own/own.h")
        enumsmith_generate(own HEADERS "${bin}/own" OUTPUT own_names.h)
        target_sources(own PRIVATE own/own.h)
    """,
    "included": """
        make_header(included "${bin}/deep/included.def")
        target_sources(included PRIVATE "${bin}/deep/included.def")
        target_include_directories(included PUBLIC "${bin}/deep")
        enumsmith_generate(included HEADERS includer.h OUTPUT included_names.h)
    """,
    "linked": """
        add_subdirectory(base)
        target_link_libraries(linked PUBLIC my::base)
        enumsmith_generate(linked HEADERS "${bin}/base/linked.h" OUTPUT linked_names.h)
    """,
    "objects": """
        target_sources(objects PRIVATE $<TARGET_OBJECTS:parts>)
        enumsmith_generate(objects HEADERS "${bin}/base/objects.h" OUTPUT objects_names.h)
    """,
    "in_set": """
        target_link_libraries(in_set PUBLIC with_set)
        enumsmith_generate(in_set HEADERS "${bin}/base/in_set.h" OUTPUT in_set_names.h)
    """,
    "beside": """
        target_link_libraries(beside PUBLIC parser)
        enumsmith_generate(beside HEADERS "${bin}/base/beside.h" OUTPUT beside_names.h)
    """,
    "listed": """
        make_header(listed "${CMAKE_SOURCE_DIR}/made/listed.h")
        add_custom_target(listed_header DEPENDS "${CMAKE_SOURCE_DIR}/made/listed.h")
        add_dependencies(listed listed_header)
        enumsmith_generate(listed SCHEMAS listed.yaml HEADERS_VAR unused)
    """,
}
BASE = """
    make_header(linked "${CMAKE_CURRENT_BINARY_DIR}/linked.h")
    add_library(base STATIC ../empty.c linked.h)
    add_library(my::base ALIAS base)
    set(here "${CMAKE_CURRENT_BINARY_DIR}")
    make_header(objects "${here}/objects.h")
    add_library(parts OBJECT ../empty.c objects.h)
    make_header(in_set "${here}/in_set.h")
    add_library(with_set STATIC ../empty.c)
    if(CMAKE_VERSION VERSION_LESS 3.23)
      target_sources(with_set PRIVATE "${here}/in_set.h")
    else()
      target_sources(with_set PUBLIC FILE_SET HEADERS BASE_DIRS "${here}" FILES "${here}/in_set.h")
    endif()
    make_header(beside "${here}/beside.h")
    add_custom_command(OUTPUT parser.c DEPENDS "${here}/beside.h"
      COMMAND "${CMAKE_COMMAND}" -E copy "${CMAKE_SOURCE_DIR}/empty.c" parser.c)
    add_library(parser STATIC parser.c)
"""
LISTED = "{version: 1, language: c, scan: made, outputs: {listed_names.h: {emit: to_string}}}"


@pytest.mark.parametrize("kind", KINDS)
def test_step_waits_for_each_generated_header(tmp_path, kind):
    build = example(tmp_path, kind)
    source = build.source
    calls = "".join(f"add_library({name} {name}.c)\n{way}\n" for name, way in WAYS.items())
    source.write("CMakeLists.txt", START + calls)
    source.write("base/CMakeLists.txt", BASE)
    source.write("empty.c", "int empty;")
    source.write("includer.h", 'enum included {\n#include "included.def"\n};')
    source.write("listed.yaml", LISTED)
    source.write("made/listed.h", "enum listed { STALE };")
    for name in WAYS:
        source.write(f"{name}.c", f'#include "{name}_names.h"')
    build.configure()
    for member in ("FIRST", "SECOND"):
        for name in WAYS:
            text = member if name == "included" else f"enum {name} {{ {member} }};"
            source.write(f"{name}.in", text)
        build.attempt(check=True)
        texts = {name: build.find(f"{name}_names.h").read_text() for name in WAYS}
        assert [name for name, text in texts.items() if member not in text] == []
    assert [name for name in build.run() if not name.endswith(".stamp")] == []


@pytest.mark.parametrize("kind", KINDS)
def test_step_does_not_wait_for_what_needs_it(tmp_path, kind):
    build = example(tmp_path, kind)
    calls = """
        add_library(a a.c)
        add_library(b a.c)
        target_link_libraries(a b)
        target_link_libraries(b a)
        add_dependencies(a b)
        enumsmith_generate(a HEADERS include OUTPUT a.h HEADERS_VAR made)
        enumsmith_generate(b HEADERS include OUTPUT b.h)
        add_custom_command(OUTPUT copy.h DEPENDS ${made} COMMAND cp "${made}" copy.h)
        target_sources(a PRIVATE copy.h)
        add_custom_command(OUTPUT more.h DEPENDS ${made} COMMAND cp "${made}" more.h)
        add_custom_target(copying DEPENDS more.h)
        add_dependencies(a copying)
        target_include_directories(a PRIVATE "${bin}")
    """
    build.source.write("CMakeLists.txt", START + calls)
    build.source.write("a.c", "int a;")
    build.configure()
    build.run()
    assert "SHAPE_SQUARE" in build.find("copy.h").read_text()
    build.assert_at_rest()


@pytest.mark.parametrize("kind", ["cmake+newest+ninja", thorough("cmake+oldest+multi")])
def test_folders_of_the_build_that_are_named_as_targets(tmp_path, kind):
    build = example(tmp_path, kind)
    source = build.source
    source.write("CMakeLists.txt", START + "add_subdirectory(net)")
    calls = """
        configure_file(link.h.in link.h)
        add_library(net net.c)
        enumsmith_generate(net HEADERS ${CMAKE_CURRENT_BINARY_DIR} OUTPUT names.h)
        target_include_directories(net PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
        enumsmith_generate(net HEADERS ../include OUTPUT shapes.h)
    """
    source.write("net/CMakeLists.txt", calls)
    source.write("net/link.h.in", "enum link { LINK_WIRE };")
    source.write("net/net.c", '#include "names.h"')
    source.write("include/more.h", "#include <stdio.h>")
    build.configure()
    build.run()
    assert [name for name in build.run() if not name.endswith(".stamp")] == []
    (build.folder / "net/tone.h").write_text("enum tone { TONE_DARK };")
    build.run()
    assert "TONE_DARK" in build.find("names.h").read_text()


def test_call_in_another_folder_cannot_wait_for_a_source_of_the_target(tmp_path):
    build = example(tmp_path, "cmake+oldest+ninja")
    calls = 'make_header(a "${bin}/a.h")\nadd_library(a main.c a.h)\nadd_subdirectory(sub)'
    build.source.write("CMakeLists.txt", START + calls)
    build.source.write(
        "sub/CMakeLists.txt", 'enumsmith_generate(a HEADERS "${bin}/a.h" OUTPUT n.h)'
    )
    assert "a has a generated header" in build.configure(status=1)
