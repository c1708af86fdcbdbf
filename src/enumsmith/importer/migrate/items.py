"""The item that takes the place of a table, or serves an enum that has none."""

import re

from enumsmith.importer.migrate import behaviour
from enumsmith.importer.migrate.members import Described
from enumsmith.importer.migrate.subjects import Subject
from enumsmith.importer.syntax.found import FoundFile, FoundFunction, FoundTable, Guards, condition
from enumsmith.importer.syntax.tokens import lex, spell, texts
from enumsmith.model import naming
from enumsmith.schema.writing import Block, Inline, Keys, Row

_CAST = re.compile(r"_cast\b|^\(")


def guard(file: FoundFile, guards: Guards) -> str | None:
    """The condition, unless it would mean something else outside its place."""
    return condition(guards) if all(map(file.lasts, guards)) else None


def replacement(
    table: FoundTable, function: FoundFunction, subject: Subject, enum: Described
) -> Keys:
    def copied(code: str) -> str:
        return _renamed(code, table.stream).replace("$", "$$")

    strategy = _strategy(table, function, subject)
    input_ = _input(table, function, subject)
    differs = strategy == "switch" and not table.array and table.default_case == enum.exhaustive
    return {
        "if": guard(table.file, function.guards),
        "strategy": strategy,
        "signature": copied(spell(function.head)),
        "prologue": _block(copied(table.prologue)) if table.prologue else None,
        "input": None if input_ == ("text" if table.parses else "value") else input_,
        "size": table.size,
        "found": table.found and _block("{} = $value;\n{}".format(*map(copied, table.found))),
        **_matching(table, enum),
        "default_case": table.default_case if differs else None,
        "unknown": _unknown(table, enum, copied(table.unknown)),
    }


def usual(
    item: str, table: FoundTable | None, subject: Subject, enum: Described, cpp: bool
) -> Keys:
    """The options of an item with the default signature."""
    guards = subject.enum.guards if subject.enum else ()
    files = [subject.file, *([table.file] if table else [])]
    other = "${name}_parse" if item == "from_string" else "${name}_label"
    return {
        "if": guard(subject.file, guards),
        "name": other if any(_is_taken(item, subject, file, cpp) for file in files) else None,
        **(_matching(table, enum) if table else {}),
    }


def _is_taken(item: str, subject: Subject, file: FoundFile, cpp: bool) -> bool:
    overloaded = cpp and subject.path[-1] in file.functions.get(item, ())
    own = f"{naming.stem(subject.name)}_{item}" in file.functions
    return overloaded or (own and (not cpp or item == "from_string"))


def _matching(table: FoundTable, enum: Described) -> Keys:
    return {
        "match": Row(enum.match) if table.parses and enum.match != ("label",) else None,
        "ignore_case": table.ignore_case or None,
    }


def _strategy(table: FoundTable, function: FoundFunction, subject: Subject) -> str | None:
    """An array is free to become the fastest code, where that code's helpers can stand."""
    typed = table.type is not None and table.type[-1] == subject.path[-1]
    shared = table.file.cpp and table.file.is_header
    if table.array and typed and subject.complete and not (shared or function.class_end):
        return None
    return "strcmp" if table.parses else "switch"


def _input(table: FoundTable, function: FoundFunction, subject: Subject) -> str:
    """The cases name a scoped enum's members, so a number must first become the enum."""
    is_number = table.type is None and table.input in function.parameters
    if subject.kind == "class" and not table.parses and (is_number or _CAST.search(table.input)):
        return f"static_cast<{subject.name}>({table.input})"
    return table.input


def _unknown(table: FoundTable, enum: Described, code: str) -> Keys | str | None:
    text, member = behaviour.unknown_text(table), behaviour.unknown_member(table)
    if text is not None:
        return Inline(text=text)
    if member in enum.words:
        return Inline(member=enum.words[member])
    if code:
        return {"code": _block(code)}
    return "abort" if table.parses else None


def _block(code: str) -> Block:
    # YAML would have to quote code that holds a tab.
    return Block(code if 'R"' in code else re.sub(r"(?m)^\t+", lambda t: "  " * len(t[0]), code))


def _renamed(code: str, stream: str | None) -> str:
    tokens = lex(code) if stream else []
    words = ["", *texts(tokens)]
    for before, token in reversed(list(zip(words, tokens, strict=False))):
        if token.text == stream and before not in (".", "->", "::"):
            code = f"{code[: token.start]}os{code[token.end :]}"
    return code
