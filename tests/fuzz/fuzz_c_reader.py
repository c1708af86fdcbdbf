"""Any bytes, through the C and C++ reader, the audit and the import."""

import os
import sys

import atheris
from fuzzing import ROOT, fuzz

with atheris.instrument_imports(include=["enumsmith.importer"]):
    from enumsmith.importer.audit import gathering, tree
    from enumsmith.importer.migrate import migration
    from enumsmith.importer.migrate.selection import Request
    from enumsmith.importer.syntax.compiler import Compiler
    from enumsmith.workspace import textfile

WORDS = [
    *["enum ", "enum class ", "typedef ", "namespace ", "struct ", "template <class T> "],
    *["switch (", "case ", "default:", "return ", "break;", "if (", "else ", "for (", "strcmp("],
    *["\n#if ", "\n#else\n", "\n#endif\n", "\n#define ", "\n#undef ", "\n#include ", "##"],
    *["static_cast<", "sizeof ", "operator<<", "[[deprecated]]", 'R"(', "::", " << ", " == "],
]


def target(data):
    source = textfile.decode("f.cpp" if len(data) % 2 else "f.h", data, lenient=True)
    tree.audit_file(source, gathering.Library([source], Compiler([], [])))
    request = Request(None, [], [], own=len(data) % 3 == 0)
    migration.migrate([source], Compiler([], []), request, str).draft.text.encode()


def seeds():
    sys.path[:0] = [str(ROOT / "tests"), str(ROOT / "tests/adopt")]
    from test_import_tables import C_ENUM, C_TABLES, CPP_ENUM, CPP_TABLES

    yield from (C_ENUM + table for table in C_TABLES.values())
    yield from (CPP_ENUM + table for table, _ in CPP_TABLES.values())
    yield "#define L(X) X(A, 1 << 2) X(B, 'b')\n#define M(n, v) n = v,\nenum E : int { L(M) C };"


if __name__ == "__main__":
    os.environ["CC"] = "none"  # The reader is under test, and not a preprocessor.
    fuzz(target, seeds(), WORDS)
