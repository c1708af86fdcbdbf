"""Random enums, rows, layouts, comments and edits. Python or a compiler reads the result."""

import random
import re
import runpy
from typing import NamedTuple

import pytest
from support.tools import compiler, need, run, thorough

ROUNDS = 25
SYLLABLES = ["LOW", "HIGH", "RED", "DARK", "IO", "X1", "NOISE", "A", "END", "VERY_LONG_WINDED"]
LABELS = ["x + y", "a, b", "# no", "// no", "/* no */", 'say "hi"', "back\\slash", "it's", ""]
LONG = "a label of so many words that it cannot fit in a line, and must be broken or wrapped"


class Member(NamedTuple):
    name: str
    number: int
    label: str
    condition: str | None


class Language(NamedTuple):
    """Each form of a row is its Jinja, and the tokens that it has for a member."""

    file: str
    comment: str
    before: str
    after: str
    forms: list


def literal(text):
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def tuple_form(opener, closer):
    jinja = f'{opener} "{{{{ word }}}}", {{{{ value }}}}, {{{{ label | c_string }}}} {closer},'
    return jinja, lambda m: [
        opener,
        literal(m.name),
        ",",
        str(m.number),
        ",",
        literal(m.label),
        closer,
        ",",
    ]


def call_form(separator):
    jinja = f'row("{{{{ word }}}}",{separator}{{{{ value }}}}, {{{{ label | c_string }}}}),'
    return jinja, lambda m: ["row", *tuple_form("(", ")")[1](m)]


PYTHON = Language(
    "t.py",
    "# {}",
    "def row(*cells):\n    return cells\n\n\nALL = [\n",
    "]  # The end.\n",
    [tuple_form("[", "]"), call_form(" "), call_form("', '  ")],
)
CPP = Language(
    "t.cpp",
    "// {}",
    "#include <cstdio>\nstruct row {\n  const char *word, *label;\n  int value;\n"
    "  row(const char* w, int v, const char* l) : word(w), label(l), value(v) {}\n};\n"
    'const row all[] = {\n    row("", 0, ""),\n',
    "};\nint main() {\n"
    '  for (auto& r : all) std::printf("%s|%d|%s\\n", r.word, r.value, r.label);\n}\n',
    [tuple_form("{", "}"), call_form(" "), call_form("', '  ")],
)


class Trial:
    def __init__(self, marked, language, chance):
        self.marked, self.language, self.chance = marked, language, chance
        self.is_ordered = chance.random() < 0.6
        self.count = 0
        self.members = [self.new_member() for _ in range(chance.randint(1, 7))]
        self.comments = {}  # Each text, with its member's name.
        self.order = [member.name for member in self.members]
        if not self.is_ordered:
            chance.shuffle(self.order)
        jinja, self.tokens = chance.choice(language.forms)
        keys = f"{{ordered: {self.is_ordered}, row: ['{jinja}']}}"
        first, last = (
            language.comment.format(f"enumsmith: {t}") for t in (f"generate e {keys}", "end")
        )
        by_name = {member.name: member for member in self.members}
        rows = "".join(self.laid_out(by_name[name]) for name in self.order)
        text = f"{language.before}    {first}\n{rows}\n    {last}\n{language.after}"
        marked.write(language.file, text.encode())
        self.write_enum()

    def new_member(self):
        chance, self.count = self.chance, self.count + 1
        name = "_".join(chance.sample(SYLLABLES, chance.randint(1, 2))) + "_" + "Q" * self.count
        condition = chance.choice([None, None, "ONE", "TWO"]) if self.language is CPP else None
        return Member(name, self.new_number(), chance.choice([*LABELS, name, LONG]), condition)

    def new_number(self):
        self.count += 1
        return self.chance.choice([-1, 1]) * self.count

    def comment(self, member):
        text = f"note{len(self.comments)}x" + self.chance.choice(["", ", 'a", ' row("B", 1),'])
        self.comments[text] = member and member.name
        return self.language.comment.format(text) + "\n"

    def laid_out(self, member):
        chance, text = self.chance, ""
        if chance.random() < 0.15:
            text += "\n" + self.comment(None) + "\n"
        if chance.random() < 0.2:
            text += "\n  " + self.comment(member)
        for token in self.tokens(member):
            text += chance.choice(["", "", " ", "  ", "\t", "\n      "]) + token
        text += chance.choice(["\n", "\n", "\n\n", " ", None]) or " " + self.comment(member)
        return f"\n#ifdef {member.condition}\n{text}\n#endif\n" if member.condition else text

    def write_enum(self):
        lines = []
        for name, number, label, condition in self.members:
            line = f"{name} = {number}, // enumsmith: {{label: {literal(label)}}}"
            lines += [f"#ifdef {condition}", line, "#endif"] if condition else [line]
        self.marked.enum("\n".join(["enum e {", *lines, "};"]))

    def edit_enum(self):
        chance, members = self.chance, self.members
        for _ in range(chance.randint(1, 4)):
            place = chance.randrange(len(members))
            member, new = members[place], self.new_member()
            is_bare = member.name not in self.comments.values()
            others = [m.condition for m in members if m is not member]
            # To take away an #if that no other member has is an error, by design.
            can_lose_if = member.condition is None or member.condition in others
            match chance.randrange(5):
                case 0:
                    members.insert(chance.randint(0, len(members)), new)
                case 1 if is_bare and can_lose_if and len(members) > 1:
                    members.remove(member)
                case 2:
                    members.insert(chance.randrange(len(members)), members.pop(place))
                case 3:
                    members[place] = member._replace(number=new.number, label=new.label)
                case 4 if can_lose_if:
                    members[place] = member._replace(condition=new.condition)
        self.write_enum()
        names = [member.name for member in members]
        self.order = [name for name in self.order if name in names]
        for place, name in enumerate(names):
            if name not in self.order:
                self.order.insert(self.order.index(names[place - 1]) + 1 if place else 0, name)
        self.order = names if self.is_ordered else self.order

    def outside(self):
        text = self.marked.read(self.language.file)
        return text[: text.index("]}\n")], text[
            text.rindex("\n", 0, text.index("enumsmith: end")) :
        ]

    def assert_right(self):
        by_name = {member.name: member for member in self.members}
        members = [by_name[name] for name in self.order]
        if self.language is PYTHON:
            rows = runpy.run_path(self.marked.root / "t.py")["ALL"]
            assert [*map(tuple, rows)] == [member[:3] for member in members]
            return
        text = self.marked.read("t.cpp").replace("#include <cstdio>", "")
        for macro in ("ONE", "TWO"):
            code = run([compiler("gcc", "c++17"), "-E", f"-D{macro}", "-xc++", "-"], input=text)
            expected = [m for m in members if m.condition in (None, macro)]
            found = re.sub(r"(?m)^#.*", "", code.stdout).partition('row("", 0, ""),')[2]
            tokens = "".join(token for member in expected for token in self.tokens(member))
            assert "".join(found.split()).startswith("".join(tokens.split()) + "};")


@pytest.mark.parametrize("language", [PYTHON, CPP], ids=["python", "c++"])
@pytest.mark.parametrize("part", [0, thorough(1)])
def test_generate_makes_it_right_and_keeps_all_else(marked, language, part, request):
    for seed in range(part, 2 * ROUNDS * request.config.getoption("--examples"), 2):
        print("seed", seed)
        trial = Trial(marked, language, random.Random(seed))
        marked.fresh()
        outside = trial.outside()
        for _ in range(2):
            trial.edit_enum()
            result = marked.run("generate", "s.yaml")
            assert result.status == 0, result.err
            trial.assert_right()
            text = marked.read(language.file)
            assert trial.outside() == outside
            assert [remark for remark in trial.comments if text.count(remark) != 1] == []
            marked.fresh()


STYLES = ["LLVM", "Google", "GNU", "{BasedOnStyle: Mozilla, ColumnLimit: 40}"]


@pytest.mark.parametrize("style", [*STYLES, "line-length = 88", "line-length = 40"])
def test_a_formatter_leaves_it_fresh(marked, style):
    language, command = CPP, [need("clang-format"), "-i", f"--style={style}", "t.cpp"]
    if style not in STYLES:
        language, command = PYTHON, [need("ruff"), "format", "-n", "--config", style, "t.py"]
    for seed in range(8):
        print("seed", seed)
        trial = Trial(marked, language, random.Random(seed))
        if language is PYTHON:  # ruff would change the quotes of a label that has some.
            trial.members = [m._replace(label=m.label.replace('"', "")) for m in trial.members]
            trial.write_enum()
            marked.run("generate", "s.yaml")
        before = marked.read(language.file)
        run(command, cwd=marked.root)
        assert marked.read(language.file) != before
        marked.fresh()


def test_rows_that_were_written_into_formatted_code_compile(marked):
    trial = Trial(marked, CPP, random.Random(5))
    run([need("clang-format"), "-i", "--style=LLVM", "t.cpp"], cwd=marked.root)
    for _ in range(5):
        trial.edit_enum()
    marked.update()
    by_name = {member.name: member for member in trial.members}
    rows = [f"{m.name}|{m.number}|{m.label}" for m in map(by_name.get, trial.order)]
    printed = marked.execute(marked.read("t.cpp").encode(), "-DONE", "-DTWO")
    assert printed.splitlines()[1:] == rows


@pytest.mark.parametrize(
    ("name", "around", "row"),
    [
        ("t.py", "%s", "LABEL_{{ word }} = {{ label | tojson }}"),
        ("t.py", "%s", "ONE_{{ word }} = ({{ label | tojson }},)"),
        ("t.py", "%s", "assert x == {{ value }}, {{ label | tojson }}"),
        ("t.py", "%s", "if x == {{ value }} or y == {{ label | tojson }}: pass"),
        ("t.java", "class T {\nString[] all = {\n%s};\n}\n", "{{ label | tojson }},"),
    ],
)
def test_what_a_formatter_adds_as_it_wraps(marked, name, around, row):
    marked.enum("enum e { A, B };", f"enums: {{e: {{members: {{A: '{LONG[:80]}'}}}}}}")
    marked.region(name, f"generate e {{row: '{row}'}}", "")
    marked.write(name, around % marked.read(name))
    marked.update()
    formatter = ["ruff", "format", "-n"] if name == "t.py" else ["clang-format", "-i"]
    run([need(formatter[0]), *formatter[1:], name], cwd=marked.root)
    assert "(\n" in marked.read(name) or '" +' in marked.read(name)
    marked.fresh()
    marked.enum("enum e { B };")
    marked.update()
    run([need(formatter[0]), *formatter[1:], name], cwd=marked.root)
    assert "words" not in marked.read(name) and '"B"' in marked.read(name)
