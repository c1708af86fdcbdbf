"""Code that looks like a table, in a form that no reader knows. It is listed, and not read."""

import re

from enumsmith.diagnostics import Position, quote
from enumsmith.importer.syntax.found import FoundFile, FoundFunction, Remark
from enumsmith.importer.syntax.tokens import Token, Tokens

_NAME = r"(?:\w+ :: )*[A-Za-z_]\w*"
# Over tokens joined by spaces, with S for each string literal.
_CASES = re.compile(
    rf"case {_NAME} : (?:{{ )?return (?:[^;{{}}?]{{0,60}} )?S [^;?]{{0,30}};"
    rf"|== {_NAME} (?:\) )?\? S :"
    rf"|, S [^;{{}}]{{0,30}}\) (?:{{ )?return (?!true|false|null|NULL){_NAME} ;"
)
_ROW = re.compile(rf"{{ (?:(?:S|\d+) , )*({_NAME}) ,[^{{}}]{{0,200}}}}")


def _outline(tokens: Tokens) -> str:
    return " ".join("S" if token.is_string else token.text for token in tokens)


def _note(file: FoundFile, at: Position, name: str) -> None:
    text = f"{quote(name)}: it looks like a table, but its form is not one that can be read"
    file.unread.append(Remark(at, text))


def note_function(function: FoundFunction) -> None:
    if len(_CASES.findall(_outline(function.body))) > 1:
        _note(function.file, function.at, "::".join(function.name))


def note_array(file: FoundFile, name: Token, body: Tokens, scope: tuple[str, ...]) -> None:
    rows = (row for row in _ROW.finditer(_outline(body)) if " S " in row[0])
    if sum(file.names.knows(tuple(row[1].split(" :: ")), scope) for row in rows) > 1:
        _note(file, file.at(name), name.text)
