"""The forms that a value can take. Each reads YAML nodes, and describes itself as JSON Schema."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from enumsmith.diagnostics import Position, Report, quote
from enumsmith.schema import yaml_nodes
from enumsmith.schema.yaml_nodes import InvalidNode, Mapping, Node, Scalar, Sequence

Json = dict[str, Any]
Problem = tuple[str, str | None]  # What is wrong, and the fix.


class Located(NamedTuple):
    value: Any
    at: Position


class Fields:
    """The keys of one mapping that were read without error."""

    __slots__ = ("at", "found", "has_errors", "inherited", "keys")

    def __init__(self, at: Position, has_errors: bool = False) -> None:
        self.at = at
        self.found: dict[str, Located] = {}
        self.keys: dict[str, Position] = {}
        self.has_errors = has_errors  # If so, checks that rest on an absent key would mislead.
        self.inherited: Collection[str] = ()  # The keys of a pattern, which need not fit each enum.

    def __contains__(self, key: str) -> bool:
        return key in self.found

    def get(self, key: str, default: Any = None) -> Any:
        return self.found[key].value if key in self.found else default

    def set_default(self, key: str, value: Any, at: Position | None = None) -> None:
        """Supply a key that the user did not write. None supplies nothing."""
        if value is not None and key not in self.found:
            self.found[key] = Located(value, at or self.at)
            self.keys.setdefault(key, at or self.at)

    def stripped(self, key: str) -> str | None:
        text: str | None = self.get(key)
        return text and text.strip()

    def located(self, key: str) -> list[Located]:
        """The items of a list that have no error."""
        return [item for item in self.get(key, ()) if item]

    def values(self, key: str) -> tuple[Any, ...]:
        return tuple(item.value for item in self.located(key)) if key in self.found else ()

    def place(self, key: str) -> Position:
        return self.found[key].at if key in self.found else self.at


class Entry(NamedTuple):
    """A name with its details: a member, an item, an enum or an output."""

    name: str
    at: Position
    fields: Fields


class Shape(ABC):
    takes: tuple[type, ...] = (Scalar,)  # The kinds of node that `_read` gets.
    expected = "text"
    hint: str | None = None  # For any other kind.

    def read(self, node: Node, what: str, report: Report) -> Any:
        """The value, or None once an error has been reported. `what` names it in messages."""
        if isinstance(node, self.takes):
            return self._read(node, what, report)
        if not isinstance(node, InvalidNode):
            report.error(node.at, self._mismatch(node, what), self.hint)
        return None

    @abstractmethod
    def _read(self, node: Any, what: str, report: Report) -> Any: ...

    @abstractmethod
    def json(self) -> Json: ...

    def _mismatch(self, node: Node, what: str) -> str:
        kind = "a list" if isinstance(node, Sequence) else "a mapping"
        found = quote(node.text) if isinstance(node, Scalar) else kind
        return f"{what} takes {self.expected}, not {found}"


_ANY_NODE = (Scalar, Sequence, Mapping)
_TRUTH = {"true": True, "false": False}
# Editors read YAML's own types, so to them unquoted text may be any scalar.
ANY_SCALAR: Json = {"type": ["string", "number", "boolean", "null"]}


class Text(Shape):
    hint = "quote text that starts with [ or {, or holds ': '"

    def __init__(self, rule: Callable[[str], Problem | None] | None = None, label: bool = False):
        self.rule = rule
        self.label = label

    def _read(self, node: Scalar, what: str, report: Report) -> str | bool | None:
        problem = ("holds a NUL", None) if "\0" in node.text else self.rule and self.rule(node.text)
        if problem:
            report.error(node.at, f"{what}: {quote(node.text)} {problem[0]}", problem[1])
            return None
        if self.label and (comment := yaml_nodes.comment_after(node)):
            report.warning(
                node.at,
                f"YAML reads {quote(comment)} as a comment, so the text is only {quote(node.text)}",
                "quote the whole text; if it is a comment, put a space after the '#'",
            )
        if self.label or "\n" not in node.text:
            return node.text
        # A block keeps the spaces that an editor left at the ends of its lines.
        return "\n".join(line.rstrip(" \t") for line in node.text.split("\n"))

    def json(self) -> Json:
        return ANY_SCALAR


class Boolean(Shape):
    expected = "true or false"

    def _read(self, node: Scalar, what: str, report: Report) -> bool | None:
        if node.text.lower() not in _TRUTH:
            report.error(node.at, self._mismatch(node, what))
        return _TRUTH.get(node.text.lower())

    def json(self) -> Json:
        pattern = "^([Tt][Rr][Uu][Ee]|[Ff][Aa][Ll][Ss][Ee])$"
        return {"anyOf": [{"type": "boolean"}, {"type": "string", "pattern": pattern}]}


class BooleanOrText(Text):
    def _read(self, node: Scalar, what: str, report: Report) -> str | bool | None:
        value = _TRUTH.get(node.text.lower())
        return super()._read(node, what, report) if value is None else value


class Choice(Shape):
    def __init__(self, *options: str) -> None:
        self.options = options
        self.expected = "one of " + ", ".join(options)

    def _read(self, node: Scalar, what: str, report: Report) -> str | None:
        if node.text in self.options:
            return node.text
        report.unknown(node.at, self._mismatch(node, what), node.text, self.options)
        return None

    def json(self) -> Json:
        return {"enum": [*self.options, *(int(o) for o in self.options if o.isdigit())]}


class ListOf(Shape):
    """Gives a Located for each item, or None for an invalid one. A single item is a list of one."""

    takes = _ANY_NODE

    def __init__(self, item: Shape, *, may_be_empty: bool = False) -> None:
        self.item = item
        self.may_be_empty = may_be_empty

    def _read(self, node: Node, what: str, report: Report) -> list[Located | None] | None:
        if isinstance(node, Mapping) and len(node.pairs) > 1:
            hint = f"start each entry with '- ', as in '- {node.pairs[0][0].text}: ...'"
            report.error(node.at, f"{what} takes a list, whose order counts, not a mapping", hint)
            return None
        nodes = yaml_nodes.items_of(node)
        if not nodes and not self.may_be_empty:
            report.error(node.at, f"{what} is empty", "list at least one")
            return None
        values = ((self.item.read(item, what, report), item.at) for item in nodes)
        return [None if value is None else Located(value, at) for value, at in values]

    def json(self) -> Json:
        array = {"type": "array", "items": self.item.json(), "minItems": int(not self.may_be_empty)}
        return {"anyOf": [array, self.item.json()]}


class Key(NamedTuple):
    name: str
    shape: Shape
    description: str
    required: bool = False


class Record(Shape):
    """A mapping with known keys. `elsewhere` says where a key that is not for it belongs."""

    takes = (Mapping,)
    expected = "a mapping of keys"

    def __init__(
        self, *keys: Key, elsewhere: Callable[[str], str | None] = lambda key: None
    ) -> None:
        self.keys = {key.name: key for key in keys}
        self.elsewhere = elsewhere
        self.hint = "its keys are " + ", ".join(self.keys)
        self._required = [key for key in self.keys.values() if key.required]

    def _read(self, node: Mapping, what: str, report: Report) -> Fields:
        fields = Fields(node.at)
        for key, value in node.pairs:
            if known := self.keys.get(key.text):
                fields.keys[key.text] = key.at
                if (read := known.shape.read(value, f"'{key.text}'", report)) is not None:
                    fields.found[key.text] = Located(read, value.at)
            else:
                self._stray(key, what, report)
        fields.has_errors = len(fields.found) < len(node.pairs)
        # An unknown key is most likely the missing one, misspelt.
        for needed in self._required if len(fields.keys) == len(node.pairs) else ():
            if needed.name not in fields.keys:
                report.error(node.at, f"{what} needs the key '{needed.name}'", needed.description)
                fields.has_errors = True
        return fields

    def _stray(self, key: Scalar, what: str, report: Report) -> None:
        if hint := self.elsewhere(key.text):
            report.error(key.at, f"'{key.text}' cannot apply to {what}", hint)
        else:
            message = f"unknown key {quote(key.text)} in {what}"
            report.unknown(key.at, message, key.text, self.keys, "use " + ", ".join(self.keys))

    def json(self) -> Json:
        return {
            "type": "object",
            "properties": {
                key.name: {"description": key.description, **key.shape.json()}
                for key in self.keys.values()
            },
            "required": [key.name for key in self._required],
            "additionalProperties": False,
        }


ONE_KEY: Json = {"type": "object", "minProperties": 1, "maxProperties": 1}


class Named(Shape):
    """A mapping from names of the user's choice to records. Gives an Entry for each."""

    takes = (Mapping,)

    def __init__(self, noun: str, record: Record) -> None:
        self.noun = noun
        self.record = record
        self.expected = f"a mapping from each {noun}'s name to its keys"

    def _read(self, node: Mapping, what: str, report: Report) -> list[Entry] | None:
        if not node.pairs:
            report.error(node.at, f"{what} is empty", f"add one {self.noun}")
        entries = []
        for key, value in node.pairs:
            record = self._record(key.text, value)
            fields = record.read(value, f"the {self.noun} {quote(key.text)}", report)
            entries.append(entry(key, fields))
        return entries

    def _record(self, name: str, value: Node) -> Record:
        return self.record

    def json(self) -> Json:
        return {"type": "object", "additionalProperties": self.record.json(), "minProperties": 1}


def entry(name: Scalar, fields: Fields | None) -> Entry:
    return Entry(name.text, name.at, fields or Fields(name.at, has_errors=True))


class MapOf(Shape):
    """Gives each key that has no error, with its text. `noun` goes before it in messages."""

    takes = (Mapping,)

    def __init__(self, text: Text, expected: str, noun: str = "") -> None:
        self.text = text
        self.expected = expected
        self.noun = noun

    def _read(self, node: Mapping, what: str, report: Report) -> list[tuple[Scalar, str]]:
        pairs = []
        for key, value in node.pairs:
            if (text := self.text.read(value, self.noun + quote(key.text), report)) is not None:
                pairs.append((key, text))
        return pairs

    def json(self) -> Json:
        return {"type": "object", "additionalProperties": ANY_SCALAR}


class NamedEntryShape(Shape):
    """`name`, or `name: something`."""

    takes = _ANY_NODE

    def _read(self, node: Node, what: str, report: Report) -> Entry | None:
        if isinstance(node, Scalar):
            return self._entry(node, None, report)
        if isinstance(node, Mapping) and len(node.pairs) == 1:
            return self._entry(*node.pairs[0], report)
        hint = None
        if isinstance(node, Mapping) and node.pairs:
            hint = f"indent the details further than {quote(node.pairs[0][0].text)}"
        report.error(node.at, f"each entry of {what} is {self.expected}", hint)
        return None

    @abstractmethod
    def _entry(self, name: Scalar, value: Node | None, report: Report) -> Entry | None: ...


class ItemShape(NamedEntryShape):
    expected = "'item' or 'item: {options}'"

    def __init__(self, names: tuple[str, ...], key_of: Callable[[str], Key]) -> None:
        self.names = names
        self.key_of = key_of

    def _entry(self, name: Scalar, value: Node | None, report: Report) -> Entry | None:
        if name.text not in self.names:
            message = f"unknown item {quote(name.text)}"
            report.unknown(name.at, message, name.text, self.names, "use " + ", ".join(self.names))
            return None
        if value is None:
            return entry(name, Fields(name.at))
        return entry(name, self.key_of(name.text).shape.read(value, f"'{name.text}'", report))

    def json(self) -> Json:
        with_options = Record(*map(self.key_of, self.names)).json()
        return {"anyOf": [{"enum": list(self.names)}, {**with_options, **ONE_KEY}]}


class ActionShape(Shape):
    """One of some bare words, or a mapping with one key. Gives the action and its argument."""

    takes = _ANY_NODE

    def __init__(self, words: Choice, record: Record) -> None:
        self.words = words
        self.record = record
        self.forms = ", ".join([*(f"{{{key}: ...}}" for key in record.keys), *words.options])

    def _read(self, node: Node, what: str, report: Report) -> tuple[str, str] | None:
        if isinstance(node, Scalar) and node.text in self.words.options:
            return node.text, ""
        if isinstance(node, Mapping) and len(node.pairs) == 1:
            fields = self.record.read(node, f"this {what}", report)
            return next(((key, fields.get(key)) for key in fields.found), None)
        report.error(node.at, f"{what} takes one of {self.forms}")
        return None

    def json(self) -> Json:
        return {"anyOf": [self.words.json(), {**self.record.json(), **ONE_KEY}]}
