"""Random schemas, compiled under sanitizers, against a model that shares no code with enumsmith."""

import random

import pytest
from support.compiled import Compiled
from support.drawing import draw_model
from support.project import Project

ENUMS_A_COMPILE = 12
GOALS = ("speed", "review", "speed")


def compare(model, enum, is_c):
    assert enum.values() == list(model.labels)
    known = [member.number for member in model.members]
    probes = {*known, 0, -1, 77, *(n + 1 for n in known), *(n - 1 for n in known)}
    probes |= {a | b for a in known[:9] for b in known[-9:]} if model.flags else set()
    for number in sorted({enum._number(probe) for probe in probes}):
        text = model.print(number)
        assert enum.print(number) == ("<unknown>" if text is None else text)
        assert enum.is_valid(number) == model.is_valid(number)
        if not is_c:
            assert enum.stream(number) == (f"{model.name}({number})" if text is None else text)
        if text is not None:
            assert enum.parse(text) == number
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
        project.write("external.h", "#pragma once\n#include <stdint.h>\n" + declarations)
        keys, options = {m.name: m.keys() for m in batch}, {m.name: m.options() for m in batch}
        built = Compiled(project, keys, options, language, pair, family, [optimise], goals=GOALS)
        with built as enums:
            for model in batch:
                compare(model, enums[model.name], is_c)
