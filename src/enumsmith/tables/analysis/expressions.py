"""What every form asks of its tokens: is this a key, a cell, or an input that can be read twice?"""

import re
from contextlib import suppress

from enumsmith.csource import literals
from enumsmith.csource.source_file import condition
from enumsmith.csource.syntax import QualifiedName, names_in, path, unbracketed, uncast
from enumsmith.csource.tokens import IfBranches, Tokens, lex, spell, text_at, texts
from enumsmith.diagnostics import quote
from enumsmith.model import IntegerType
from enumsmith.tables.syntax import copying, functions
from enumsmith.tables.syntax.definitions import CodeFile, FunctionDef, Unsupported
from enumsmith.tables.table import TableCell, TableRow

NULLS = (["NULL"], ["nullptr"], ["0"])
_CHANGES = frozenset(
    {"++", "--", "=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="}
)
_NO_KEYS = frozenset({"true", "false", "nullptr", "NULL", "nullopt", "this"})
_INTEGER = re.compile(r"-?(?:0|[1-9][0-9]{0,8}|0x[0-9a-fA-F]{1,7})")
_REAL = re.compile(r"-?(?:0|[1-9][0-9]{0,20})\.[0-9]{1,20}")
_PURE_METHODS = frozenset({"c_str", "data", "size", "length"})


def _macro_name(tokens: Tokens) -> str | None:
    """The object-like macro that all the tokens come from, if there is one."""
    origin = tokens[0].origin if tokens else None
    return origin.name if origin and all(token.origin is origin for token in tokens) else None


def written(function: FunctionDef | None, tokens: Tokens) -> str:
    if function and any(token.is_expanded for token in tokens):
        with suppress(Unsupported):
            return copying.code(function, tokens)
    return _macro_name(tokens) or spell(tokens)


def key(function: FunctionDef | None, tokens: Tokens) -> QualifiedName | None:
    """The name of a constant, under any cast."""
    if macro := _macro_name(tokens):
        return (macro,)
    tokens = uncast(tokens)
    if macro := _macro_name(tokens):
        return (macro,)
    name = path(tokens)
    if name and any(token.origin for token in tokens):
        name = path(lex(written(function, tokens)))
    if not name or name[-1] in _NO_KEYS:
        return None
    is_variable = function and len(name) == 1 and name[0] in function.variables
    return None if is_variable else name


def cast_of(function: FunctionDef, tokens: Tokens) -> list[IntegerType]:
    """The type that a key is cast to, if it is."""
    tokens = unbracketed(tokens)
    inner = uncast(tokens)
    if _macro_name(tokens) or len(inner) == len(tokens):
        return []
    kind = functions.declared_type(function, tokens)
    integer = functions.integer_type(function, kind)
    if integer is None or len(tokens) - len(inner) - len(kind) not in (2, 4, 5):
        raise function.reject(
            tokens[0], f"the cast in {quote(spell(tokens))} may change its number"
        )
    return [integer]


def row(
    file: CodeFile, outer: IfBranches, tokens: Tokens, name: QualifiedName, cell: TableCell | None
) -> TableRow:
    """`tokens` are the key's, and `outer` the #ifs around the whole table."""
    branches = tokens[0].branches[len(outer) :]
    bare = uncast(tokens)
    is_rooted = text_at(bare, 0) == "::"
    return TableRow(file.at(tokens[0]), name, cell, condition(branches), path(bare), is_rooted)


def cell(function: FunctionDef | None, tokens: Tokens) -> TableCell | None:
    """None if the expression does more than name a constant."""
    if not tokens:
        return None
    if label := literals.label(tokens):
        return TableCell("code" if label.obstacle else "text", label.text, spell(tokens))
    code = written(function, tokens)
    as_written = lex(code)
    variables = function.variables if function else set()
    if not is_pure(as_written) or names_in(as_written) & variables or "?" in texts(as_written):
        return None
    if any(token.is_string for token in tokens):
        return None
    if code in ("true", "false"):
        return TableCell("bool", code, code)
    if _INTEGER.fullmatch(code) and not code.startswith("-0"):
        return TableCell("integer", code, code)
    if _REAL.fullmatch(code):
        return TableCell("real", code, code)
    character = literals.unescape(code[1:-1]) if re.fullmatch(r"'[^\n]+'", code) else None
    if character and len(character) == 1 and character.isascii():
        return TableCell("char", character.decode(), code)
    return TableCell("code", code, code)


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


def pure_input(function: FunctionDef, tokens: Tokens) -> str:
    kind = functions.declared_type(function, tokens)
    if not is_pure(tokens) or "volatile" in texts(kind):
        reason = f"{quote(spell(tokens))} may have an effect, and might not be evaluated as often"
        raise function.reject(tokens[0], reason)
    return copying.code(function, tokens)


def changes(tokens: Tokens, name: str) -> bool:
    """Whether the code plainly assigns to a variable, or takes its address."""
    words = ["", *texts(tokens), ""]
    return any(
        word == name and (after in _CHANGES or before in ("++", "--", "&"))
        for before, word, after in zip(words, words[1:], words[2:], strict=False)
    )
