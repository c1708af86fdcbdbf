"""What a string literal says, and whether an expression is a label."""

import re
from typing import NamedTuple

from enumsmith.importer.syntax.tokens import Tokens, call, path, spell, unbracketed, uncast

_PLAIN = re.compile(r'(?:u8)?(?:"((?:[^"\\]|\\.)*)"|R"([^(]*)\((.*)\)\2")', re.DOTALL)
_ESCAPE = re.compile(rb"\\([0-7]{1,3}|x[0-9a-fA-F]+|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.)", re.DOTALL)
_NAMED = dict(zip(b"abefnrtv\\'\"?", b"\a\b\x1b\f\n\r\t\v\\'\"?", strict=True))
_SUFFIXES = frozenset({"s", "sv", "_s", "_sv", "_L1"})
_STRING_TYPE = re.compile(r"string|string_view\w*|StringRef|StringLiteral|Q\w*String\w*")
_TRANSLATOR = re.compile(r"_|[A-Z]_|tr|i18n|\w*(gettext|translate|TR_NOOP)\w*", re.IGNORECASE)


class Label(NamedTuple):
    text: str
    wrapper: str | None = None  # A macro around it, whose definition is not known.
    obstacle: str | None = None  # Why a schema cannot hold it.


def unescape(body: str) -> bytes | None:
    def one(found: re.Match[bytes]) -> bytes:
        code = found[1]
        if code[:1] in b"uU" and code[1:]:
            return chr(int(code[1:], 16)).encode()
        if code[:1] in b"x01234567":
            return bytes([int(code[1:], 16) if code[:1] == b"x" else int(code, 8)])
        return b"" if code == b"\n" else bytes([_NAMED[code[0]]])

    try:
        return _ESCAPE.sub(one, body.encode(errors="surrogateescape"))
    except (KeyError, ValueError, OverflowError):
        return None


def label(tokens: Tokens) -> Label | None:
    """The text of an expression that is a string literal, bare or wrapped."""
    tokens = unbracketed(tokens)
    if len(tokens) > 1 and tokens[0].text == "(" and tokens[-1].is_string:
        tokens = tokens[-1:] if _is_pointer_cast(tokens[:-1]) else tokens
    if found := _literal(tokens):
        return found
    if len(tokens) > 2 and tokens[-2].text == "+" and (found := _literal(unbracketed(tokens[:-2]))):
        # `#name + 4` drops a prefix.
        skip = int(tokens[-1].text) if re.fullmatch(r"[1-9][0-9]?", tokens[-1].text) else 0
        fits = 0 < skip <= len(found.text) and found.text[:skip].isascii()
        return found._replace(text=found.text[skip:]) if fits else None
    callee, arguments = call(uncast(tokens)) or ((), [])
    name = path(callee)
    if not name or not (found := _literal(unbracketed(arguments[-1 if arguments[2:] else 0]))):
        found = _literal(arguments[-1]) if name and _TRANSLATOR.fullmatch(name[-1]) else None
    if not (name and found):
        return None
    if _TRANSLATOR.fullmatch(name[-1]):
        return found._replace(obstacle=f"'{spell(callee)}' translates its labels")
    if len(arguments) > 1:
        return None
    if _STRING_TYPE.fullmatch(name[-1]):
        return found
    return found._replace(wrapper=name[-1]) if name[-1].isupper() else None


def _is_pointer_cast(tokens: Tokens) -> bool:
    return {token.text for token in tokens} <= {"(", "const", "char", "*", ")"}


def _literal(tokens: Tokens) -> Label | None:
    if len(tokens) > 1 and tokens[-1].text in _SUFFIXES:
        tokens = tokens[:-1]
    if not tokens or not all(token.is_string for token in tokens):
        return None
    data = b""
    for token in tokens:
        found = _PLAIN.fullmatch(token.text)
        if not found:
            return Label(token.text.partition('"')[2][:-1], obstacle="its labels are wide strings")
        raw = found[1] is None
        part = found[3].encode(errors="surrogateescape") if raw else unescape(found[1])
        if part is None:
            return Label(token.text, obstacle="a label holds an escape that is not standard")
        data += part
    text = data.decode(errors="replace")
    if text.encode() != data:
        return Label(text, obstacle="a label is not UTF-8")
    return Label(text, obstacle="a label holds a NUL" if "\0" in text else None)
