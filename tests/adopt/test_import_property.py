"""Twisted tables are either left, or behave as before. `--examples N` tries more."""

import random
import re

import pytest
from support import twisting
from support.project import Project
from support.tools import run

TABLES_A_COMPILE = 120
BUILDS = [[], ["-DTWIST"]]
TRAPS = ["-w", "-fsanitize=bounds,return,null", "-fsanitize-undefined-trap-on-error"]


def write_those_that_compile(project, name, tables, standard):
    while True:
        marked = (f'#line 1 "table{n}"\n{table.code}' for n, table in tables.items())
        project.write(name, (twisting.PRELUDE + "".join(marked)).encode())
        options = {"standard": standard, "flags": ["-w", "-fsyntax-only"], "check": False}
        said = "".join(project.compile(*build, name, **options).stderr for build in BUILDS)
        broken = {int(n) for n in re.findall(r"(?m)^table(\d+):.*error", said)}
        if not broken:
            break
        tables = {n: table for n, table in tables.items() if n not in broken}
    main = twisting.MAIN.replace("CALLS", "\n".join(table.call for table in tables.values()))
    code = "".join(table.code for table in tables.values())
    project.write(name, (twisting.PRELUDE + code + main).encode())
    return tables


def behaviour(project, name, standard):
    lines = []
    for build in BUILDS:
        project.compile(*build, name, "-o", "program", standard=standard, flags=TRAPS)
        lines += run([project.root / "program"]).stdout.splitlines()
    return lines


@pytest.mark.parametrize(("name", "standard"), [("t.c", "gnu11"), ("t.cpp", "gnu++17")])
def test_each_table_is_left_or_the_same(tmp_path_factory, request, name, standard):
    written = taken = 0
    for example in range(request.config.getoption("--examples")):
        chance = random.Random(f"{name} {example}")
        project = Project(tmp_path_factory.mktemp("twisted"))
        tables = {n: twisting.table(chance, n, "++" in standard) for n in range(TABLES_A_COMPILE)}
        tables = write_those_that_compile(project, name, tables, standard)
        before = behaviour(project, name, standard)
        result = project.run("import", name, "-o", "s.yaml", "--apply")
        assert result.status == 0, result.err
        for old, new in zip(before, behaviour(project, name, standard), strict=True):
            assert old == new or old.endswith("undefined"), tables[int(old.split()[0])].code
        written += len(tables)
        taken += len(re.findall(r": read \d+ case", result.err))
    print(f"{name}: took {taken} of {written} tables")
    assert written / 5 < taken < written
