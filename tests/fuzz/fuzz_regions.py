"""Any bytes as a marked file. A `generate` that succeeds must leave it fresh."""

from pathlib import Path

from support.project import Project

SCHEMA = """version: 1
regions: [t.%s]
enums:
  e:
    prefix: E_
    values: [LOW, MID: {if: defined(X)}, HIGH: a "b", TOP: {same_as: HIGH}, END: {sentinel: true}]
"""
SUFFIXES = ["c", "py", "md", "rst", "txt"]
WORDS = [
    *["enumsmith: ", "check e", "generate e ", "enumsmith: end", "{row: '", "head: ", "name: "],
    *["except: ", "as: {", "prefix: ", "ordered: false", "{{ word }}", "{{ value }}", "'}\n"],
    *["{{ label | c_string }}", "{% if loop.last %}", "{% endif %}", "E_LOW", "MID", "HIGH"],
    *["\n// ", "/* ", " */", "\n# ", "<!-- ", " -->", "\n.. ", "```", '"""', " \\\n", "\r\n"],
    *["\n#if defined(X)\n", "\n#else\n", "\n#endif\n", "\n<<<<<<<\n", "\n=======\n", "\n>>>>>>>\n"],
]
SEEDS = [
    "c\f// enumsmith: generate e {row: 'case {{ word }}: return {{ value }};'}\n"
    "case HIGH: return 1; // b\n#ifdef X\ncase MID: return 1;\n#endif\n// enumsmith: end\n",
    "c\f#define A \\\n/* enumsmith: generate e {except: MID, row: 'X({{ word }})\n"
    " * '} */ \\\n/* enumsmith: end */\n",
    "c\f// enumsmith: generate e {ordered: false, row: '{{ value }}, // {{ word }}'}\n"
    "2, // HIGH\n<<<<<<< a\n0, // LOW\n=======\n>>>>>>> b\n// enumsmith: end\n",
    "py\f# enumsmith: check e {ordered: true}\n# enumsmith: check e {name: 'A.{{ word }}'}\n"
    "A.LOW, A.MID, A.TOP\n# enumsmith: end\n# enumsmith: end\n",
    "md\f<!-- enumsmith: generate e {head: '|a|', row: '|`{{ label }}`|'} -->\n|a|\n|`OLD`|\n"
    "<!-- enumsmith: end -->\n",
]


def target(data):
    """The file's suffix stands before a form feed."""
    suffix, _, text = data.partition(b"\f")
    suffix = suffix.decode() if suffix in map(str.encode, SUFFIXES) else SUFFIXES[len(data) % 5]
    project = Project(Path.cwd())
    file = project.write(f"t.{suffix}", text)
    project.write("s.yaml", SCHEMA % suffix)
    status = project.run("generate", *["--force"] * (len(data) % 2), "s.yaml").status
    if status == 2:
        assert file.read_bytes() == text
    else:
        assert project.run("check", "s.yaml").status == status
    return status == 0
