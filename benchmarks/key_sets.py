"""Real sets of keys with their numbers, from this repository and from installed headers."""

import re
import sys
from pathlib import Path

from common import ROOT

from enumsmith import pipeline
from enumsmith.diagnostics import Report

C89_KEYWORDS = """
    auto break case char const continue default do double else enum extern float for goto if int
    long register return short signed sizeof static struct switch typedef union unsigned void
    volatile while"""


def _counted(keys):
    return {key: number for number, key in enumerate(dict.fromkeys(keys))}


def _reference(name, by_identifier=False):
    schema = pipeline.read_schema(str(ROOT / "schema" / f"{name}.yaml"), Report())
    enum = schema.enums[0]
    return _counted(m.identifier if by_identifier else enum.labels.text(m) for m in enum.listed)


def _header(pattern, package):
    paths = sorted(Path("/usr/include").glob(pattern))
    if not paths:
        sys.exit(f"the benchmark needs the package {package}")
    return "".join(path.read_text() for path in paths)


def _numbered(pattern, text):
    """The first name of each number."""
    names = {}
    for name, number in re.findall(pattern, text):
        names.setdefault(int(number, 0), name)
    return {name: number for number, name in names.items()}


def _vulkan(name):
    text = _header("vulkan/vulkan_core.h", "libvulkan-dev")
    return _numbered(r"(\w+) = (-?\d+),", re.search(rf"enum {name} {{(.*?)}}", text, re.S)[1])


def _linux(pattern, name):
    return _numbered(rf"#define\s+{name}\s+(0x\w+|\d+)\s", _header(pattern, "linux-libc-dev"))


def key_sets():
    sets = {
        "Compute Library targets": _reference("compute_library"),
        "VkCompareOp": _vulkan("VkCompareOp"),
        "C keywords": _counted(C89_KEYWORDS.split()),
        "VkResult": _vulkan("VkResult"),
        "Arm NN layers": _reference("armnn"),
        "FlexFlow operators": _reference("flexflow"),
        "XNNPACK operators": _reference("xnnpack"),
        "Linux errno": _linux("asm-generic/errno*.h", r"(E\w+)"),
        "DirectML operators": _reference("directml", by_identifier=True),
        "VkFormat": _vulkan("VkFormat"),
        "Linux system calls": _linux("asm-generic/unistd.h", r"__NR_(\w+)"),
        "Linux key codes": _linux("linux/input-event-codes.h", r"KEY_(\w+)"),
        "VkStructureType": _vulkan("VkStructureType"),
    }
    return dict(sorted(sets.items(), key=lambda pair: len(pair[1])))
