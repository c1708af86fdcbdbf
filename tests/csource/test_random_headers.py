"""Random headers, read by us and by the compiler. `--examples N` tries more."""

import json

import pytest
from support.random_headers import CONFIGURATIONS, RandomHeaders
from support.scanning import compare, scan


def pytest_generate_tests(metafunc):
    metafunc.parametrize("seed", range(metafunc.config.getoption("--examples")))


def written(project, seed, count, standard):
    made = RandomHeaders(f"{seed} {standard}", count, cpp="++" in standard)
    for name, text in made.files.items():
        project.write(name, text.encode())
    return made, scan([project.root / name for name in [*made.headers, "unrelated.h"]], made.cpp)


def dumped_numbers(project, made, taken):
    """What a template or a mirror gets, for the enums whose numbers are known."""
    scanning = {"paths": [*made.headers, "unrelated.h"], "only": ["::".join(p) for p in taken]}
    item = {"to_string": {"for": scanning["only"][0]}}  # The output only sets the language.
    outputs = {"n.h": {"emit": [item], "language": "c++17" if made.cpp else "c"}}
    project.write("s.yaml", json.dumps({"version": 1, "scan": scanning, "outputs": outputs}))
    result = project.run("dump", "s.yaml")
    assert result.status == 0, result.err
    return {
        tuple(enum["full_name"].split("::")): {
            one["identifier"]: one["value"]
            for member in enum["members"]
            for one in (member, *member["aliases"])
        }
        for enum in json.loads(result.out)["enums"]
        if enum["members"][0]["value"] is not None
    }


@pytest.mark.parametrize("standard", ["gnu11", "c++17"])
def test_the_reader_agrees_with_the_compiler(project, seed, standard):
    made, (taken, refused) = written(project, seed, 60, standard)
    assert taken.keys() <= made.reachable
    assert len(taken) > 10 * len(refused), refused
    assert sum(not one.enum.why_no_numbers for one in taken.values()) > len(taken) / 4
    dumped = dumped_numbers(project, made, taken)
    assert len(dumped) > len(taken) / 4
    for flags in CONFIGURATIONS:
        seen = compare(project, taken, made.headers, standard, flags)
        assert made.reachable & seen.keys() <= taken.keys() | refused.keys()
        for path in dumped.keys() & seen.keys():
            assert seen[path].items() <= dumped[path].items(), (path, flags)
    for merged in taken.values():
        for member in merged.enum.members:
            assert member.comments.label == made.labels.get(member.name), member.at
