"""Python's literals."""

from unicodedata import ucd_3_2_0

from enumsmith.model import Cell, CellKind

_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}


def string(text: str) -> str:
    """In the quotes that need fewer escapes."""
    mark = "'" if text.count('"') > text.count("'") else '"'
    return mark + _escaped(text).replace(mark, "\\" + mark) + mark


def docstring(text: str | None) -> str | None:
    lines = [_escaped(line.rstrip()) for line in (text or "").strip().split("\n")]
    if lines == [""]:
        return None
    body = "\n".join(lines).replace('"""', '\\"\\"\\"')
    if len(lines) > 1:
        return f'"""{body}\n"""'
    # A quote at either end would run into those around it.
    return '"""' + " " * body.startswith('"') + body + " " * body.endswith('"') + '"""'


def literal(cell: Cell, kind: CellKind) -> str:
    if kind in ("text", "char"):
        return string(cell.text)
    if kind == "integer" and cell.text.lower().startswith("0x"):
        return f"0x{cell.value:X}"
    return repr(cell.value).replace("e+", "e")


def _escaped(text: str) -> str:
    return "".join(map(_escaped_character, text))


def _escaped_character(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    # The one version of Unicode that every Python has. C and Z are controls and separators.
    if character == " " or ucd_3_2_0.category(character)[0] not in "CZ":
        return character
    code = ord(character)
    if code < 0x100:
        return f"\\x{code:02x}"
    return f"\\u{code:04x}" if code < 0x10000 else f"\\U{code:08x}"
