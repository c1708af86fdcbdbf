"""No enum vanishes: each that clang finds in installed headers is taken or reported."""

import json
import re

import pytest
from support.syntax_tree import nameable_enums
from support.tools import need_header, thorough

LIBRARIES = {
    "libfmt-dev": ("c++17", "fmt/format.h fmt/color.h fmt/chrono.h fmt/ranges.h"),
    "libspdlog-dev": ("c++17", "spdlog/spdlog.h spdlog/async.h"),
    "libyaml-cpp-dev": ("c++17", "yaml-cpp/yaml.h"),
    "rapidjson-dev": ("c++17", "rapidjson/document.h rapidjson/pointer.h rapidjson/prettywriter.h"),
    "nlohmann-json3-dev": ("c++17", "nlohmann/json.hpp"),
    "libflatbuffers-dev": ("c++17", "flatbuffers/idl.h flatbuffers/reflection.h"),
    "libdraco-dev": ("c++17", "draco/compression/encode.h draco/compression/decode.h"),
    "libvulkan-dev": ("c11", "vulkan/vulkan_core.h"),
    "linux-libc-dev": ("gnu11", "linux/bpf.h linux/nl80211.h linux/videodev2.h linux/ethtool.h"),
}
SLOW = {"libspdlog-dev", "nlohmann-json3-dev", "libflatbuffers-dev", "libdraco-dev"}
# These have defaults or several meanings. Without them, every enum of the library is reported.
DEFINES = {
    "FMT_BEGIN_NAMESPACE": "namespace fmt {",
    "FMT_END_NAMESPACE": "}",
    "RAPIDJSON_NAMESPACE_BEGIN": "namespace rapidjson {",
    "RAPIDJSON_NAMESPACE_END": "}",
    "NLOHMANN_JSON_NAMESPACE_BEGIN": "namespace nlohmann {",
    "NLOHMANN_JSON_NAMESPACE_END": "}",
}


def scanned(project, scanning, standard):
    """The name and each enumerator of the enums that are taken, and the messages about the rest."""
    outputs = {"n.h": {"emit": "to_string", "language": "c++17" if "++" in standard else "c"}}
    scanning, said = {**scanning, "defines": DEFINES, "skip": ["None"]}, ""
    for _ in range(3):
        project.write("s.yaml", json.dumps({"version": 1, "scan": scanning, "outputs": outputs}))
        result = project.run("dump", "s.yaml")
        said += result.err
        scanning["skip"] += re.findall(r"skip: ([\w:]+)", result.err)
        if result.status == 0:
            break
    assert result.status == 0, result.err
    enums = json.loads(result.out)["enums"]
    return {(enum["name"], one["identifier"]) for enum in enums for one in enum["members"]}, said


@pytest.mark.parametrize("package", [thorough(one) if one in SLOW else one for one in LIBRARIES])
def test_each_enum_is_taken_or_reported(project, package):
    standard, headers = LIBRARIES[package]
    need_header(headers.split()[0], package)
    text = "".join(f"#include <{name}>\n" for name in headers.split())
    source = project.write("all.cpp" if "++" in standard else "all.c", text)
    folder = f"/usr/include/{headers.partition('/')[0]}/"
    defined = [e for e in nameable_enums(project, source, standard) if e.file.startswith(folder)]
    assert len(defined) > 3
    scanning = {"paths": sorted({enum.file for enum in defined}), "include_dirs": "/usr/include"}
    taken, said = scanned(project, scanning, standard)
    for enum in defined:
        is_taken = any((name, one) in taken for name in enum.names for one in enum.enumerators)
        assert is_taken or any(re.search(rf"skip: \S*\b{name}'", said) for name in enum.names), enum
