"""Any bytes as a file with lists. `mark` must only add lines, and leave all fresh and settled."""

import shutil
from pathlib import Path

from support.project import Project

SCHEMA = """version: 1
regions: lists
enums:
  e:
    kind: enum
    prefix: E_
    values: [A, B: {if: defined(X)}, C, D, F, TOP: {same_as: F}, COUNT]
  o: {kind: class, values: [Aa, Bb, Cc, Dd, Ff]}
"""
SUFFIXES = ["c", "cpp", "py", "md", "rst", "yaml", "sh", "java", "3", "def"]
WORDS = [
    *["E_A", "E_B", "E_C", "E_D", "E_F", "E_TOP", "E_COUNT", "o::Aa", "o::Bb", '"a", ', "case "],
    *["switch (e) {\n", "default:", "\nelse ", "elif ", "[] = {\n", "\n};\n", ",\n", ";\n", "(\n"],
    *["\n// ", "/* ", " */", "\n# ", "<!-- ", " -->", "\n.. ", "```", '"""', " \\\n", "\r\n"],
    *["\n#if defined(X)\n", "\n#else\n", "\n#endif\n", "\n- ", "\n## ", " | ", "\n.IP ", "{{"],
]


def _rows(row):
    return "".join(row.replace("@", f"E_{w}").replace("~", str(n)) for n, w in enumerate("ABCDF"))


SEEDS = [
    "c\fvoid f() {\n  switch (x) {\n" + _rows("  case @:\n    g(~);\n") + "  default: ;\n  }\n}\n",
    "cpp\fint a[] = {\n" + _rows("  ~, /* @ */\n") + "};\nint b[] = {" + _rows("@, ") + "};\n",
    "py\fclass E:\n" + _rows("    @ = ~\n") + "if 0: 0\n" + _rows("elif x == @:\n    f(~)\n"),
    "md\f| a | b |\n| - | - |\n" + _rows("| `@` | ~ |\n") + "\n" + _rows("## @\n\nText.\n\n"),
    "rst\fText.\n\n" + _rows("- ``@``: ~\n"),
    "yaml\fa:\n" + _rows("  - @\n"),
    "3\f.SH A\n" + _rows(".TP\n.B @\nText.\n"),
]


def target(data: bytes) -> bool:
    """Whether a list was marked. The suffix stands before the first form feed."""
    suffix, _, content = data.partition(b"\f")
    if suffix.decode(errors="replace") not in SUFFIXES or b"numsmith" in content:
        return False
    project = Project(Path.cwd())
    shutil.rmtree("lists", ignore_errors=True)
    project.write("s.yaml", SCHEMA)
    path = project.write(f"lists/t.{suffix.decode()}", content)
    done = project.run("mark", "-o", "s.yaml", path)
    marked = path.read_bytes()
    is_refused = done.status == 2 and "save as UTF-8" in done.err and marked == content
    assert done.status == 0 or is_refused, done
    lines = iter(marked.splitlines())
    assert all(line in lines for line in content.removeprefix(b"\xef\xbb\xbf").splitlines()[1:])
    if marked == content:
        return False
    checked = project.run("check", "s.yaml")
    assert checked.status == 0 and "warning" not in checked.err, checked
    assert project.run("mark", "-o", "s.yaml", path).status == 0 and path.read_bytes() == marked
    return True
