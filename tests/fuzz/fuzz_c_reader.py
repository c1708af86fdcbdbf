"""Any bytes, through the C and C++ reader, the audit and the import."""

import os
from pathlib import Path
from unittest import mock

from adopt.test_labels import C_HEADER, C_TABLES, CPP_HEADER, CPP_TABLES
from support.project import Project

WORDS = [
    *["enum ", "enum class ", "typedef ", "namespace ", "struct ", "template <class T> "],
    *["switch (", "case ", "default:", "return ", "break;", "if (", "else ", "for (", "strcmp("],
    *["\n#if ", "\n#else\n", "\n#endif\n", "\n#define ", "\n#undef ", "\n#include ", "##"],
    *["static_cast<", "sizeof ", "operator<<", "[[deprecated]]", 'R"(', "::", " << ", " == "],
]
SEEDS = [
    *[C_HEADER + table for table in C_TABLES.values()],
    *[f"{CPP_HEADER} using gfx::Color; {table}" for table in CPP_TABLES.values()],
    "#define L(X) X(A, 1 << 2) X(B, 'b')\n#define M(n, v) n = v,\nenum E : int { L(M) C };",
]


@mock.patch.dict(os.environ, CC="none")  # The reader is under test, not a compiler.
def target(data):
    name = "f.cpp" if len(data) % 2 else "f.h"
    project = Project(Path.cwd())
    source = project.write(name, data)
    options = [[], ["--tables-only"], ["--list"]][len(data) % 3]
    audited = project.run("audit", name)
    imported = project.run("import", name, *options)
    source.unlink()
    assert audited.status in (0, 1, 2) and imported.status in (0, 2)
    assert "[Errno" not in audited.err + imported.err  # A stray OSError also exits with 2.
    imported.out.encode()  # The schema must be valid UTF-8.
    return imported.status == 0
