"""The key `scan`. Its reader, in `scan/`, is loaded only for a schema that has it."""

import re

from enumsmith.diagnostics import Report, quote
from enumsmith.naming import IDENTIFIER
from enumsmith.schema import rules
from enumsmith.schema.nodes import Mapping, Node, under_key
from enumsmith.schema.shapes import ANY_SCALAR, Json, Key, ListOf, Record, Shape, Text

_MACRO = re.compile(rf"({IDENTIFIER.pattern})(\([\w\s,.]*\))?")
_PATH = Text(rules.input_path)
_PATHS = ListOf(_PATH, may_be_empty=True)
PATTERNS = ListOf(Text(rules.not_blank), may_be_empty=True)


class DefinesShape(Shape):
    """Gives each macro's name, with all that would follow it in a #define."""

    expected = "a mapping from each macro's name to its text"

    def _read(self, node: Node, what: str, report: Report) -> list[tuple[str, str]] | None:
        if not isinstance(node, Mapping):
            self._mismatch(node, what, report)
            return None
        defines = []
        for key, value in node.pairs:
            text = Text().read(value, f"the macro {quote(key.text)}", report)
            if not (head := _MACRO.fullmatch(key.text)):
                report.error(
                    key.at, f"{quote(key.text)} is no macro's name", "write NAME or NAME(x)"
                )
            elif text is not None:
                defines.append((head[1], f"{head[2] or ''} {' '.join(text.splitlines())}"))
        return defines

    def json(self) -> Json:
        return {"type": "object", "additionalProperties": ANY_SCALAR}


class ScanShape(Record):
    """Its keys, or the value of `paths` alone. `defaults` are keys of an enum."""

    def __init__(self, *defaults: Key) -> None:
        super().__init__(
            Key("paths", ListOf(_PATH), "Headers, globs, or folders of headers.", required=True),
            Key("exclude", _PATHS, "Paths or globs to leave out, also where they are included."),
            Key("only", ListOf(Text(rules.not_blank)), "The enums to take, as patterns with *."),
            Key("skip", PATTERNS, "The enums to leave, as patterns with *."),
            Key("include_dirs", _PATHS, "The folders in which an #include is sought."),
            Key("defines", DefinesShape(), "Macros that no header defines, as NAME: text."),
            *defaults,
        )

    def read(self, node: Node, what: str, report: Report) -> object:
        if not isinstance(node, Mapping):
            node = under_key("paths", node)
        return super().read(node, what, report)

    def json(self) -> Json:
        return {"anyOf": [super().json(), self.keys["paths"].shape.json()]}
