"""Headers of installed packages."""

import re
from pathlib import Path

import pytest
from support.tools import missing, will_compile

INCLUDE = Path("/usr/include")


def installed(header, package):
    return INCLUDE / header if (INCLUDE / header).is_file() else missing(package)


@pytest.mark.parametrize(
    ("header", "package", "least"),
    [
        ("vulkan/vulkan_core.h", "libvulkan-dev", 2996),
        ("spirv/unified1/spirv.h", "spirv-headers", 1500),
        ("linux/bpf.h", "linux-libc-dev", 300),
    ],
)
def test_large_header_compiles_with_every_number_asserted(project, header, package, least):
    path = installed(header, package)
    said = project.run("import", path, "-o", "s.yaml").err
    count = int(re.search(r"([\d,]+) enumerators", said)[1].replace(",", ""))
    assert project.run("generate", "s.yaml").status == 0
    output = "s_gen.h"
    asserted = re.findall(r"(?m)^ +ENUMSMITH_(?:IS|LOW_HALF_IS|AFTER|SAME)\(", project.read(output))
    assert count >= least and len(asserted) == count
    project.write("use.c", f'#include "{output}"\n')
    for flags in ([], ["-DVK_ENABLE_BETA_EXTENSIONS"]):
        project.compile("-fsyntax-only", *flags, "use.c", standard="c99")


@pytest.mark.parametrize(
    ("header", "package", "table", "kind", "old"),
    [
        (
            "websocketpp/http/constants.hpp",
            "libwebsocketpp-dev",
            "get_string",
            "websocketpp::http::status_code::value",
            "get_string(value)",
        ),
        (
            "flatbuffers/reflection_generated.h",
            "libflatbuffers-dev",
            "names",
            "reflection::BaseType",
            "EnumNameBaseType(value)",
        ),
        (
            "draco/attributes/geometry_attribute.h",
            "libdraco-dev",
            "TypeToString",
            "draco::GeometryAttribute::Type",
            "draco::GeometryAttribute::TypeToString(value)",
        ),
    ],
    ids=["websocketpp", "flatbuffers", "draco"],
)
def test_labels_are_those_that_the_library_prints(project, header, package, table, kind, old):
    path = installed(header, package)
    result = project.run("import", path, "--table", table, "--enum", kind, "-o", "s.yaml")
    assert project.run("generate", "s.yaml").status == 0, result.err
    main = f"""
        #include <iostream>
        #include <string>
        #include "s_gen.hpp"
        int main() {{
          for (int number = 0; number < 600; ++number) {{
            const auto value = {kind}(number);
            const std::string label = to_string(value);
            if (label != "<unknown>") std::cout << (label == {old});
          }}
        }}
    """
    agreed = project.execute(main, flags=["-w"])
    assert len(agreed) > 4 and set(agreed) == {"1"}


def test_enum_of_a_system_header_is_found_for_a_named_file(project):
    will_compile()
    installed("linux/bpf.h", "linux-libc-dev")
    source = """
        #include <linux/bpf.h>
        const char* name(enum bpf_hdr_start_off start) {
          switch (start) {
          case BPF_HDR_START_MAC: return "mac";
          case BPF_HDR_START_NET: return "net";
          }
          return "?";
        }
    """
    project.write("t.c", source)
    assert project.run("import", "t.c", "-o", "s.yaml").status == 0
    assert "external: <linux/bpf.h>" in project.read("s.yaml")
    assert project.run("generate", "s.yaml").status == 0
    main = """
        #include <stdio.h>
        #include "s_gen.h"
        int main(void) { puts(bpf_hdr_start_off_to_string(BPF_HDR_START_NET)); }
    """
    assert project.execute(main, standard="gnu99", flags=[]) == "net\n"
