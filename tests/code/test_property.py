"""Random schemas, compiled under sanitizers, against a model that shares no code with enumsmith."""

import random
import struct

import pytest
from support.compiled import Compiled
from support.model import run_time
from support.probing import (
    call_getter,
    calls_for,
    is_unsigned_64,
    numbers_to_try,
    texts_to_try,
    write_header,
)
from support.project import Project
from support.random_schemas import draw_model
from support.tools import thorough

ENUMS_A_COMPILE = 12
GOALS = ("speed", "review", "speed")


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


def compare_from_number(model, enum):
    low = 0 if model.underlying == "uint64_t" else -(2**63)
    for number in map(model.signed, numbers_to_try(model, enum)):
        for probe in (number, number + 2**8, number - 2**16, number + 2**32, number - 2**32):
            if low <= probe < low + 2**64:
                found = enum.search("from_number", struct.pack("Q", probe % 2**64))
                assert found == model.from_number(probe), probe


def compare_flag_tests(model, enum):
    numbers = numbers_to_try(model, enum)
    for value, mask in zip(numbers * 2, numbers[::-1] + numbers, strict=True):
        answer = enum.call("tests", value, struct.pack("Q", mask))
        assert answer == f"{value & mask == mask:d}{value & mask != 0:d}"


def compare(model, enum, is_c):
    assert enum.values() == model.values
    for number in numbers_to_try(model, enum):
        text = model.print(number)
        assert enum.print(number) == ("<unknown>" if text is None else text)
        assert enum.is_valid(number) == model.is_valid(number)
        assert int(enum.call("index", number)) == model.index(number)
        if not (is_c or model.constants):
            assert enum.stream(number) == (f"{model.name}({number})" if text is None else text)
        for column in model.columns:
            assert call_getter(enum, column, number) == run_time(model.get(column, number)), (
                column.name
            )
        if text is not None:
            assert enum.parse(text) == number
    for column in model.columns:
        if column.finder:
            compare_finder(model, enum, column)
    for text in texts_to_try(model):
        assert enum.parse(text) == model.parse(text), text
        if not (is_c or model.constants):
            first_word = text.split()[:1]
            assert enum.search("read", text) == (model.parse(*first_word) if first_word else None)
    compare_from_number(model, enum)
    if model.flags:
        compare_flag_tests(model, enum)


@pytest.mark.parametrize(
    ("language", "family", "pair", "optimise", "scanned"),
    [
        ("c", "gcc", True, "-O2", False),
        thorough("c", "clang", False, "-O0", False),
        thorough("c++11", "clang", True, "-O1", False),
        thorough("c++14", "gcc", False, "-O0", False),
        ("c++17", "gcc", True, "-O0", False),
        thorough("c++17", "gcc", False, "-O2", False),
        ("c++20", "clang", False, "-O0", False),
        ("c", "gcc", False, "-O0", True),
        ("c++17", "clang", True, "-O0", True),
    ],
)
def test_generated_code_agrees_with_the_model(
    tmp_path_factory, request, language, family, pair, optimise, scanned
):
    is_c = language == "c"

    for example in range(request.config.getoption("--examples")):
        chance = random.Random(f"{language} {family} {example}")
        batch = [draw_model(chance, f"E{i}", is_c, scanned) for i in range(ENUMS_A_COMPILE)]
        project = Project(tmp_path_factory.mktemp("batch"))
        write_header(project, batch, is_c)
        keys, options = {m.name: m.keys() for m in batch}, {m.name: m.options() for m in batch}
        calls = {model.name: calls_for(model, is_c) for model in batch}
        built = Compiled(
            project, keys, options, language, pair, family, [optimise], goals=GOALS, calls=calls
        )
        with built as enums:
            for model in batch:
                compare(model, enums[model.name], is_c)
