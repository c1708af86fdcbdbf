"""Any bytes as two headers, through `scan` and on to the generated code."""

from pathlib import Path

from support.project import Project

SCHEMA = """version: 1
format: false
scan: a.h
outputs: {n.h: {emit: [to_string, from_string, values]}}
"""
WORDS = [
    *["enum ", "enum class ", "typedef ", "using ", "namespace ", "struct ", "private:"],
    *["\n#if ", "\n#ifndef ", "\n#elif ", "\n#else\n", "\n#endif\n", "\n#define ", "\n#undef "],
    *['\n#include "b.h"\n', "##", "__VA_ARGS__", "constexpr int ", "sizeof ", "[[deprecated]]"],
    *["// enumsmith: ", "/* enumsmith: {", "///< ", "ignore", "labels: comment", "flags: true"],
    *["sentinel: true", "same_as: ", "prefix: ", 'R"(', 'extern "C" {', "::", " << ", "\\\n"],
]
SEEDS = [
    "// enumsmith: {prefix: OP_, columns: {n: int}, row: [label, n]}\nenum op {\n"
    "  OP_A, // enumsmith: [a, 2]\n  OP_END // enumsmith: {sentinel: true}\n};\n",
    "// enumsmith: {labels: comment, flags: true}\nenum E {\n A = 1, ///< a\n /// b\n B = 2\n};",
    '#define X(n) n,\nenum E { Z,\n#include "b.h"\n};\n\fX(A)\n#ifdef Q\nX(B)\n#endif\n',
    '#include "b.h"\nOPEN enum class E : T { A = k, B = A, C = sizeof(T) }; }\n'
    "\f#define OPEN namespace n {\nusing T = short;\nconstexpr int k = 1 << 3;\n",
    '#include "b.h"\nBEGIN enum E { A, MORE B }; int to_string(E); END\n#define A 0\n'
    "\f#ifdef Q\n#define BEGIN namespace Q {\n#define END }\n#define MORE C,\n#else\n"
    "#define BEGIN\n#define END\n#define MORE\n#endif\n",
    "#ifdef Q\ntypedef enum { A, B } e_t;\n#else\ntypedef enum { B = 4, C } e_t;\n#endif\n",
]


def target(data):
    """A form feed starts the included header."""
    first, _, second = data.partition(b"\f")
    project = Project(Path.cwd())
    project.write("a.h", first)
    project.write("b.h", second)
    language = "c" if len(data) % 2 else "c++17"
    project.write("s.yaml", f"{SCHEMA}language: {language}\n")
    status = project.run("generate", "s.yaml").status
    assert status in (0, 2)
    return status == 0
