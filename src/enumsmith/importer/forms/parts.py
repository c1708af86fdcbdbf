"""What every form asks of its tokens: is this a key, a cell, or an input that can be read twice?"""

import re
from contextlib import suppress

from enumsmith.diagnostics import quote
from enumsmith.importer.syntax import copying, functions, literals
from enumsmith.importer.syntax.found import FoundFile, FoundFunction, Guards, Left, condition
from enumsmith.importer.syntax.tokens import (
    Path,
    Tokens,
    lex,
    names_in,
    path,
    spell,
    text_at,
    texts,
    unbracketed,
    uncast,
)
from enumsmith.importer.tables import FoundCell, FoundRow
from enumsmith.model.integers import IntegerType

NULLS = (["NULL"], ["nullptr"], ["0"])
_CHANGES = frozenset(
    {"++", "--", "=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="}
)
_NO_KEYS = frozenset({"true", "false", "nullptr", "NULL", "nullopt", "this"})
_INTEGER = re.compile(r"-?(?:0|[1-9][0-9]{0,8}|0x[0-9a-fA-F]{1,7})")
_REAL = re.compile(r"-?(?:0|[1-9][0-9]{0,20})\.[0-9]{1,20}")
_PURE_METHODS = frozenset({"c_str", "data", "size", "length"})


def written(function: FoundFunction | None, tokens: Tokens) -> str:
    """For a row that is only looked at, it does not matter whether its code can be copied."""
    if function and not function.file.is_for_audit and any(token.made for token in tokens):
        with suppress(Left):
            return copying.code(function, tokens)
    if tokens[0].origin and all(token.origin is tokens[0].origin for token in tokens):
        return tokens[0].origin.name
    return spell(tokens)


def key(function: FoundFunction | None, tokens: Tokens) -> Path | None:
    """The name of a constant, under any cast."""
    origin = tokens[0].origin if tokens else None
    if not (origin and all(token.origin is origin for token in tokens)):
        tokens = uncast(tokens)
        origin = tokens[0].origin if tokens else None
    if origin and all(token.origin is origin for token in tokens):
        return (origin.name,)
    name = path(tokens)
    if name and any(token.origin for token in tokens):
        name = path(lex(written(function, tokens)))
    if not name or name[-1] in _NO_KEYS:
        return None
    is_variable = function and len(name) == 1 and name[0] in function.variables
    return None if is_variable else name


def cast_of(function: FoundFunction, tokens: Tokens) -> list[IntegerType]:
    """The type that a key is cast to, if it is."""
    tokens = unbracketed(tokens)
    inner = uncast(tokens)
    is_macro = tokens[0].origin and all(token.origin is tokens[0].origin for token in tokens)
    if is_macro or len(inner) == len(tokens):
        return []
    kind = functions.declared_type(function, tokens)
    integer = functions.integer_type(function, kind)
    if integer is None or len(tokens) - len(inner) - len(kind) not in (2, 4, 5):
        raise function.left(tokens[0], f"the cast in {quote(spell(tokens))} may change its number")
    return [integer]


def row(
    file: FoundFile, outer: Guards, tokens: Tokens, name: Path, cell: FoundCell | None
) -> FoundRow:
    """`tokens` are the key's, and `outer` the #ifs around the whole table."""
    guards = tokens[0].guards[len(outer) :]
    bare = uncast(tokens)
    is_rooted = text_at(bare, 0) == "::"
    return FoundRow(file.at(tokens[0]), name, cell, condition(guards), path(bare), is_rooted)


def cell(function: FoundFunction | None, tokens: Tokens) -> FoundCell | None:
    """None if the expression does more than name a constant."""
    if not tokens:
        return None
    if label := literals.label(tokens):
        return FoundCell("code" if label.obstacle else "text", label.text, spell(tokens))
    code = written(function, tokens)
    as_written = lex(code)
    variables = function.variables if function else set()
    if not is_pure(as_written) or names_in(as_written) & variables or "?" in texts(as_written):
        return None
    if any(token.is_string for token in tokens):
        return None
    if code in ("true", "false"):
        return FoundCell("bool", code, code)
    if _INTEGER.fullmatch(code) and not code.startswith("-0"):
        return FoundCell("integer", code, code)
    if _REAL.fullmatch(code):
        return FoundCell("real", code, code)
    character = literals.unescape(code[1:-1]) if re.fullmatch(r"'[^\n]+'", code) else None
    if character and len(character) == 1 and character.isascii():
        return FoundCell("char", character.decode(), code)
    return FoundCell("code", code, code)


def is_pure(tokens: Tokens) -> bool:
    """Whether evaluating it changes nothing, so that it does not matter how often that is done."""
    for index, token in enumerate(tokens):
        before = tokens[index - 1] if index else None
        if token.text in _CHANGES or token.text in ("throw", "new", ";"):
            return False
        if token.text in ("(", "{") and before and (before.is_name or before.text in (">", "]")):
            is_method = before.text in _PURE_METHODS and text_at(tokens, index - 2) in (".", "->")
            is_cast = before.text == ">" and "static_cast" in texts(
                tokens[max(0, index - 8) : index]
            )
            if not (is_method or is_cast or before.text == "sizeof"):
                return False
    return True


def pure_input(function: FoundFunction, tokens: Tokens) -> str:
    kind = functions.declared_type(function, tokens)
    if not is_pure(tokens) or "volatile" in texts(kind):
        reason = f"{quote(spell(tokens))} may have an effect, and might not be evaluated as often"
        raise function.left(tokens[0], reason)
    return copying.code(function, tokens)


def changes(tokens: Tokens, name: str) -> bool:
    """Whether the code plainly assigns to a variable, or takes its address."""
    words = ["", *texts(tokens), ""]
    return any(
        word == name and (after in _CHANGES or before in ("++", "--", "&"))
        for before, word, after in zip(words, words[1:], words[2:], strict=False)
    )
