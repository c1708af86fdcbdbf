"""Random schemas, compiled under sanitizers, against a model that shares no code with enumsmith."""

import random
import struct

import pytest
from support.compiled import Compiled, Spelling
from support.drawing import draw_model
from support.model import TYPES, run_time
from support.project import Project

ENUMS_A_COMPILE = 12
GOALS = ("speed", "review", "speed")


PRELUDE = """#pragma once
#include <stdint.h>
static inline long twice(long half_) { return 2 * half_; }
"""


def column_calls(model, is_c):
    spelling, calls = Spelling(model.name, model.keys(), is_c), {}
    for column in model.columns:
        cell = f"{spelling.function(column.name)}(value_)"
        shown = {"text": f"show({cell});", "float": f"show_real((double){cell});"}
        shown["double"] = f"show_real({cell});"
        calls[column.name] = shown.get(column.type, f'printf("%llu", (unsigned long long){cell});')
        if column.finder:
            given = "double" if column.type in ("float", "double") else "unsigned long long"
            taken = {"code": "long", model.name: spelling.type}.get(column.type, column.type)
            if column.type in (*TYPES, "size_t"):
                taken = "unsigned long long" if is_unsigned_64(column) else "long long"
            search = spelling.search(f"from_{column.name}", f"({taken})given_")
            calls[f"from_{column.name}"] = f"GIVEN({given}) {search}"
    return calls


def is_unsigned_64(column):
    return column.type in ("uint64_t", "size_t")


def got(enum, column, number):
    answer = enum.call(column.name, number)
    if column.type == "text":
        return bytes.fromhex(answer).decode()
    if column.type in ("float", "double"):
        return float.fromhex(answer)
    if column.type == "char":
        return chr(int(answer))
    if column.type in (*TYPES, "size_t", "code", "bool"):
        return int(answer) - 2**64 * (int(answer) >= 2**63 and not is_unsigned_64(column))
    return enum.number(answer)


def compare_finder(model, enum, column):
    cells = [
        run_time(cell) for cell in (*column.cells.values(), column.default) if cell is not None
    ]
    for cell in cells:
        if column.type == "char":
            probes = {other: other.encode().ljust(8, b"\0") for other in (cell, "?")}
        elif isinstance(cell, float):
            probes = {other: struct.pack("d", other) for other in (cell, -cell)}
        else:
            near = [cell]
            if column.type != model.name:
                low = 0 if is_unsigned_64(column) else -(2**63)
                near += [n for n in (cell + 1, cell + 256, cell - 2**32) if low <= n < low + 2**64]
            probes = {other: struct.pack("Q", other % 2**64) for other in near}
        for probe, data in probes.items():
            assert enum.search(f"from_{column.name}", data) == model.find(column, probe), probe


def compare(model, enum, is_c):
    assert enum.values() == model.values
    known = [member.number for member in model.members]
    probes = {*known, 0, -1, 77, *(n + 1 for n in known), *(n - 1 for n in known)}
    probes |= {a | b for a in known[:9] for b in known[-9:]} if model.flags else set()
    for number in sorted({enum.number(probe) for probe in probes}):
        text = model.print(number)
        assert enum.print(number) == ("<unknown>" if text is None else text)
        assert enum.is_valid(number) == model.is_valid(number)
        if not (is_c or model.constants):
            assert enum.stream(number) == (f"{model.name}({number})" if text is None else text)
        for column in model.columns:
            assert got(enum, column, number) == run_time(model.get(column, number)), column.name
        if text is not None:
            assert enum.parse(text) == number
    for column in model.columns:
        if column.finder:
            compare_finder(model, enum, column)
    for member in model.members:
        for text in (t.encode() for t in (member.label, member.name, *member.accept)):
            flipped = [
                text[:i] + bytes([text[i] ^ bit]) + text[i + 1 :]
                for i in range(len(text))
                for bit in (1, 32)
            ]
            for probe in (
                text,
                text[:-1],
                text[1:],
                text + b"\0",
                text + text,
                text + b" | " + text,
                *flipped,
            ):
                assert enum.parse(probe) == model.parse(probe), probe


@pytest.mark.parametrize(
    ("language", "family", "pair", "optimise"),
    [
        ("c", "gcc", True, "-O2"),
        ("c", "clang", False, "-O0"),
        ("c++11", "clang", True, "-O1"),
        ("c++14", "gcc", False, "-O0"),
        ("c++17", "gcc", False, "-O2"),
        ("c++20", "clang", False, "-O0"),
    ],
)
def test_generated_code_agrees_with_the_model(
    tmp_path_factory, request, language, family, pair, optimise
):
    is_c = language == "c"

    for example in range(request.config.getoption("--examples")):
        chance = random.Random(f"{language} {family} {example}")
        batch = [draw_model(chance, f"E{i}", is_c) for i in range(ENUMS_A_COMPILE)]
        project = Project(tmp_path_factory.mktemp("batch"))
        declarations = "".join(model.declaration(is_c) for model in batch if model.external)
        project.write("external.h", PRELUDE + declarations)
        keys, options = {m.name: m.keys() for m in batch}, {m.name: m.options() for m in batch}
        calls = {model.name: column_calls(model, is_c) for model in batch}
        built = Compiled(
            project, keys, options, language, pair, family, [optimise], goals=GOALS, calls=calls
        )
        with built as enums:
            for model in batch:
                compare(model, enums[model.name], is_c)
