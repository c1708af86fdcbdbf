"""The form `NLOHMANN_JSON_SERIALIZE_ENUM(E, {{A, "a"}, ...})`, which can be audited."""

import re
from collections.abc import Iterator

from enumsmith.importer.forms import parts
from enumsmith.importer.syntax import directives
from enumsmith.importer.syntax.found import FoundFile, Left, Remark, Scope
from enumsmith.importer.syntax.tokens import Token, Tokens, call, enclosed, split, stream
from enumsmith.importer.tables import FoundTable

_CALL = re.compile(r"^[ \t]*NLOHMANN_JSON_SERIALIZE_ENUM(?:_STRICT)?\s*\(", re.MULTILINE)


def read(file: FoundFile) -> Iterator[FoundTable]:
    """From the text, since the macro's expansion hides its rows."""
    text = file.source.text
    if "NLOHMANN" not in text:
        return
    for found in _CALL.finditer(text):
        if text.rfind("/*", 0, found.start()) > text.rfind("*/", 0, found.start()):
            continue
        tokens, depth = [], 0
        for token in stream(text, directives=True, start=found.start()):
            tokens.append(token)
            depth += (token.text == "(") - (token.text == ")")
            if token.text == ")" and not depth:
                break
        _, arguments = call(directives.strip(tokens, cpp=True).tokens) or ((), [])
        if len(arguments) == 2 and enclosed(arguments[1], "{"):
            yield _table(file, tokens[0], *arguments)


def _table(file: FoundFile, name: Token, kind: Tokens, rows: Tokens) -> FoundTable:
    at = file.at(name)
    left = Left(at, "a macro writes its functions", "the item 'binding' can take its place")
    table = FoundTable(file, at, name.text, Scope(), left, type=kind)
    for entry in filter(None, split(rows[1:-1], ",")):
        fields = split(entry[1:-1], ",") if enclosed(entry, "{") else []
        key = parts.key(None, fields[0]) if len(fields) == 2 else None
        if key:
            cell = parts.cell(None, fields[1])
            table.rows.append(
                parts.row(file, (), fields[0], key, cell if cell and cell.form == "text" else None)
            )
        else:
            table.doubt = Remark(file.at(entry[0]), "one of its entries is no plain pair")
    return table
