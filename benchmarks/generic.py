"""`enum_name`, `enum_cast` and their compile time, beside magic_enum and C++26 reflection."""

import math
import os
import re
import subprocess

from common import ENUMSMITH, ROOT, WORK, run, seconds, table
from key_sets import key_sets

FOLDER = WORK / "generic"
CXX = os.environ.get("CXX", "g++")
PASSES = 2
BITS = {"Read": 1, "Write": 2, "Append": 4, "Truncate": 8, "Text": 16, "Unbuffered": 32}
STANDARD_HEADERS = ("array", "optional", "string", "string_view")
WIDEST_RANGE = 1024  # Beyond this, no user would set magic_enum's range.
MOST_HASHED = 400  # With many more, magic_enum's hash passes gcc's limit on constexpr.
SCHEMA = """
version: 1
scan: key.hpp
outputs:
  enumsmith.hpp: {emit: generic}
  $header.enums.hpp: {emit: traits}
"""
CALLS = """
std::string_view name_WHO(int number) { return LIBRARY::enum_name(static_cast<Key>(number)); }
int cast_WHO(std::string_view text) {
  const auto found = LIBRARY::enum_cast<Key>(text);
  return found ? static_cast<int>(*found) : -999;
}
"""
REFLECTION = """
#include <meta>
#include <optional>
#include <string_view>
#include "key.hpp"
namespace plain {
template <class E> constexpr std::string_view enum_name(E value) {
  template for (constexpr auto e : std::define_static_array(std::meta::enumerators_of(^^E)))
    if (value == [:e:]) return std::meta::identifier_of(e);
  return "";
}
template <class E> constexpr std::optional<E> enum_cast(std::string_view text) {
  template for (constexpr auto e : std::define_static_array(std::meta::enumerators_of(^^E)))
    if (text == std::meta::identifier_of(e)) return [:e:];
  return std::nullopt;
}
}
"""


def main():
    FOLDER.mkdir(exist_ok=True)
    if not _compiles("#include <magic_enum/magic_enum.hpp>\n", ["-std=c++17"]):
        print("\nSkipped generic C++: put magic_enum's include folder on CPATH.")
        return
    flags = ["-std=c++26", "-freflection"]
    has_reflection = _compiles("#include <meta>\nconstexpr auto info = ^^int;\n", flags)
    flags = [*(flags if has_reflection else ["-std=c++17"]), "-O2", "-DNDEBUG"]

    def row(name, keys):
        keys = {_identifier(key): number for key, number in keys.items()}
        times = _measure(_sources(keys, has_reflection), keys, flags)
        return [name, len(keys), *(_cell(times, work) for work in ("name", "cast", "compile"))]

    sets = {"Bits of a mode": BITS, **key_sets()}
    rows = (row(name, keys) for name, keys in sets.items())
    peers = "ours / magic_enum / with its hash" + " / reflection" * has_reflection
    header = ["set", "members", "enum_name, ns", "enum_cast, ns", "compile, s"]
    table(f"Generic C++ under {' '.join(flags)}: {peers}", header, rows)
    (FOLDER / "empty.cpp").write_text("".join(f"#include <{name}>\n" for name in STANDARD_HEADERS))
    least = min(seconds(CXX, *flags, "-c", "empty.cpp", cwd=FOLDER) for _ in range(5))
    print(f"\nThe standard headers that both need take {least:.2f} s.")


def _compiles(text, flags):
    command = [CXX, *flags, "-fsyntax-only", "-xc++", "-"]
    return subprocess.run(command, input=text.encode(), capture_output=True).returncode == 0


def _identifier(key):
    """No keyword, and no macro of the C library."""
    return re.sub(r"\W+|^(?=\d)", "_", key) + "_"


def _sources(keys, has_reflection):
    """What stands before the calls, with the namespace that they use."""
    sources = {"ours": ('#include "key.enums.hpp"\n', "enumsmith")}
    low, high = min(keys.values()), max(keys.values())
    magic = '#include <magic_enum/magic_enum.hpp>\n#include "key.hpp"\n'
    if not -128 <= low <= high <= 127:
        magic = f"#define MAGIC_ENUM_RANGE_MIN {low}\n#define MAGIC_ENUM_RANGE_MAX {high}\n{magic}"
    if high - low <= WIDEST_RANGE:
        sources["magic"] = magic, "magic_enum"
    if high - low <= WIDEST_RANGE and len(keys) <= MOST_HASHED:
        # In a namespace of its own, or the linker would keep only one of the two.
        renamed = "#define MAGIC_ENUM_ENABLE_HASH\n#define magic_enum magic_hashed\n"
        sources["hashed"] = renamed + magic, "magic_hashed"
    if has_reflection:
        sources["reflection"] = REFLECTION, "plain"
    return sources


def _measure(sources, keys, flags):
    members = "".join(f"  {key} = {number},\n" for key, number in keys.items())
    (FOLDER / "key.hpp").write_text(f"#pragma once\nenum class Key {{\n{members}}};\n")
    (FOLDER / "s.yaml").write_text(SCHEMA)
    run(*ENUMSMITH, "generate", FOLDER / "s.yaml")
    for who, (start, library) in sources.items():
        calls = CALLS.replace("WHO", who).replace("LIBRARY", library)
        (FOLDER / f"{who}.cpp").write_text(start + calls)
    times = {}

    def keep_least(name, time):
        times[name] = min(times.get(name, math.inf), time)

    for who in [*sources] * 3:
        keep_least(f"compile {who}", seconds(CXX, *flags, "-c", f"{who}.cpp", cwd=FOLDER))
    listed = "-DCANDIDATES(X)=" + " ".join(f"X({who})" for who in sources)
    objects = [f"{who}.o" for who in sources]
    driver = ROOT / "benchmarks/generic.cpp"
    run(CXX, *flags, listed, driver, *objects, "-o", "driver", cwd=FOLDER)
    lines = "".join(f"{number} {key}\n" for key, number in keys.items())
    for _ in range(PASSES):
        for line in subprocess.check_output(FOLDER / "driver", input=lines, text=True).splitlines():
            name, nanoseconds = line.rsplit(" ", 1)
            keep_least(name, float(nanoseconds))
    return times


def _cell(times, work):
    has_reflection = f"{work} reflection" in times
    own = [times.get(f"{work} {who}") for who in ["ours", "magic", "hashed", "reflection"]]
    digits = 2 if work == "compile" else 1
    return " / ".join(f"{one:.{digits}f}" if one else "-" for one in own[: 3 + has_reflection])
