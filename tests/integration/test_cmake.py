"""The CMake package in projects that ask more of it than the example does."""

import pytest
from integration.building import CMAKES, WITH_NINJA, example
from support.project import Project
from support.tools import need, run

STEP = "enumsmith_generate(paint SCHEMAS schema/color.yaml schema/names.yaml)"
SIZE = "{version: 1, language: c, enums: {S: {values: Big}}, outputs: {sub/size.h: {emit: enum}}}"
# For what happens while CMake configures, which is the same for each generator.


@pytest.mark.parametrize("kind", CMAKES)
def test_serves_libraries_and_drops_a_renamed_header(tmp_path, kind):
    build = example(tmp_path, kind)
    source = build.source
    source.write("schema/size.yaml", SIZE)
    source.edit(
        "CMakeLists.txt",
        STEP,
        """add_library(colors STATIC)
        enumsmith_generate(colors SCHEMAS schema/color.yaml schema/names.yaml)
        add_library(sizes INTERFACE)
        enumsmith_generate(sizes SCHEMAS schema/size.yaml)
        target_link_libraries(paint colors sizes)""",
    )
    source.edit("main.c", '"color.h"', '"color.h"\n#include "sub/size.h"')
    build.configure()
    build.run()
    assert build.prints() == "green SHAPE_SQUARE\n"

    source.edit("schema/size.yaml", "sub/size.h", "sub/renamed.h")
    assert "size.h" in build.failure()


@pytest.mark.parametrize("kind", CMAKES)
def test_target_in_another_folder_under_old_policies(tmp_path, kind):
    build = example(tmp_path, kind)
    source = build.source
    source.edit("CMakeLists.txt", "VERSION 3.20", "VERSION 3.16")
    source.edit("CMakeLists.txt", STEP, "add_subdirectory(schema)")
    steps = """
        enumsmith_generate(paint SCHEMAS color.yaml)
        enumsmith_generate(paint HEADERS ../include OUTPUT names.h EMIT to_string)
    """
    source.write("schema/CMakeLists.txt", steps)
    build.configure()
    build.run()
    assert build.prints() == "green SHAPE_SQUARE\n"

    source.edit("schema/color.yaml", "GREEN: green", "BLACK\n      - GREEN: emerald")
    build.run()
    assert build.prints() == "emerald SHAPE_SQUARE\n"

    build.attempt("--target", "clean", check=True)
    build.run()
    assert build.prints() == "emerald SHAPE_SQUARE\n"
    assert build.run() == set()


@pytest.mark.parametrize("kind", WITH_NINJA)
def test_cross_toolchain_finds_the_package_and_program_of_the_host(tmp_path, kind):
    compiler = need("x86_64-w64-mingw32-gcc", "g++-mingw-w64-x86-64-win32")
    build = example(tmp_path, kind)
    toolchain = build.source.write(
        "mingw.cmake",
        f"""
        set(CMAKE_SYSTEM_NAME Windows)
        set(CMAKE_C_COMPILER "{compiler}")
        set(CMAKE_FIND_ROOT_PATH /usr/x86_64-w64-mingw32)
        set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
        set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM ONLY)
        """,
    )
    # This toolchain hides every program of the host, Ninja included.
    ninja = need("ninja", "ninja-build")
    build.configure(f"-DCMAKE_TOOLCHAIN_FILE={toolchain}", f"-DCMAKE_MAKE_PROGRAM={ninja}")
    build.run()
    program = build.find("paint.exe").read_bytes()
    assert program.startswith(b"MZ") and b"green\0" in program


@pytest.mark.parametrize("kind", WITH_NINJA)
def test_headers_var_installs_what_a_user_of_the_library_needs(tmp_path, kind):
    build, installed = example(tmp_path, kind), Project(tmp_path / "my prefix")
    build.source.write("schema/size.yaml", SIZE)
    build.source.edit(
        "CMakeLists.txt",
        f"add_executable(paint main.c)\n{STEP}",
        """add_library(colors STATIC)
        enumsmith_generate(colors SCHEMAS schema/color.yaml schema/size.yaml HEADERS_VAR headers)
        install(TARGETS colors DESTINATION lib)
        install(FILES ${headers} DESTINATION include)""",
    )
    build.configure()
    build.run()
    run([build.program, "--install", build.folder, "--prefix", installed.root])
    assert installed.files() == ["include/color.h", "include/size.h", "lib/libcolors.a"]

    main = """
        #include <stdio.h>
        #include "color.h"
        int main(void) { puts(color_to_string(COLOR_GREEN)); }
    """
    assert installed.execute(main, "-Iinclude", "lib/libcolors.a", standard="c99") == "green\n"


@pytest.mark.parametrize("kind", WITH_NINJA)
def test_installed_headers_keep_their_folders_and_find_each_other(tmp_path, kind):
    build, installed = example(tmp_path, kind), Project(tmp_path / "my prefix")
    build.source.write("api/rig/log.h", "enum level { QUIET, LOUD };\n")
    schema = """
        version: 1
        language: c
        enums: {size: {values: BIG}}
        outputs:
          rig/types/size.h: {emit: enum}
          rig/size_names.h: {emit: to_string}
    """
    build.source.write("schema/size.yaml", schema)
    build.source.edit(
        "CMakeLists.txt",
        f"add_executable(paint main.c)\n{STEP}",
        """add_library(rig STATIC)
        target_include_directories(rig PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/api>)
        enumsmith_generate(rig SCHEMAS schema/color.yaml schema/size.yaml INSTALL_HEADERS include)
        enumsmith_generate(rig HEADERS api/rig OUTPUT rig/names.h INSTALL_HEADERS include)
        install(TARGETS rig DESTINATION lib)
        install(DIRECTORY api/ DESTINATION include)""",
    )
    build.configure()
    build.run()
    run([build.program, "--install", build.folder, "--prefix", installed.root])
    main = """
        #include <stdio.h>
        #include <color.h>
        #include <rig/names.h>
        #include <rig/size_names.h>
        int main(void) {
          printf("%s %s", color_to_string(COLOR_GREEN), level_to_string(LOUD));
          printf(" %s", size_to_string(BIG));
        }
    """
    printed = installed.execute(main, "-Iinclude", "lib/librig.a", standard="c99")
    assert printed == "green LOUD BIG"
