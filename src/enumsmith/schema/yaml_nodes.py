"""YAML text to a tree of nodes in which every scalar is text and has a place.

The tree is built from parser events, because PyYAML's own composer guesses types, keeps the last
of two equal keys, and crashes on deep nesting.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import yaml

from enumsmith.diagnostics import Error, Position, Report, Source, error, quote, whole_file

_DEEPEST = 32
# Aliases multiply both nodes and text, so one budget covers the two.
_MOST_NODES, _NODE_WEIGHT = 1_000_000, 32
_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)

# PyYAML breaks lines at these three characters, and editors do not. Private-use characters stand
# in for them while it reads, so that a label keeps them and line numbers stay true.
_HIDE_BREAKS = {0x85: 0x10FFF0, 0x2028: 0x10FFF1, 0x2029: 0x10FFF2}
_SHOW_BREAKS = {hidden: shown for shown, hidden in _HIDE_BREAKS.items()}
_UNPRINTABLE = "[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]"
_CONFLICT_MARKER = re.compile(r"^(<{7}|>{7})( |$)", re.MULTILINE)
_QUOTE_IT = "put the text in quotes"
_TOO_DEEP = f"the nesting is deeper than the limit of {_DEEPEST} levels"


class Scalar(NamedTuple):
    at: Position
    text: str
    plain: bool  # Written with no quotes.


class Sequence(NamedTuple):
    at: Position
    items: list["Node"]


class Mapping(NamedTuple):
    at: Position
    pairs: list[tuple[Scalar, "Node"]]


class InvalidNode(NamedTuple):
    """Stands where an error has been reported already."""

    at: Position


Node = Scalar | Sequence | Mapping | InvalidNode
Pair = tuple[Scalar, Node]


def parse(source: Source, report: Report) -> Node:
    """Raises Error where the text is no YAML. Lesser errors go to `report`."""
    if found := _CONFLICT_MARKER.search(source.text):
        message = "the file holds a merge-conflict marker"
        raise error(source.at_offset(found.start(), 7), message, "finish the merge first")
    try:
        return _Builder(source, report).document()
    except yaml.MarkedYAMLError as cause:
        raise _syntax_error(source, cause) from None
    except (yaml.YAMLError, ValueError) as cause:
        if found := re.search(_UNPRINTABLE, source.text):
            code = f"{ord(found[0]):04X}"
            message = f"YAML does not allow the character U+{code}"
            hint = f'remove it, or write it inside double quotes as "\\u{code}"'
            raise error(source.at_offset(found.start()), message, hint) from None
        raise error(whole_file(source.name), f"this is not valid YAML: {cause}") from None


def parse_embedded(text: str, place: Callable[[int, int], Position]) -> Node:
    """One line of YAML from another file. `place` finds an offset and a length there.

    Raises Error for the first that it has.
    """

    def placed(at: Position | None) -> Position:
        return place(at.column - 1, at.length) if at and at.line == 1 else place(0, len(text))

    def moved(node: Node) -> Node:
        if isinstance(node, Sequence):
            return Sequence(placed(node.at), [moved(item) for item in node.items])
        if isinstance(node, Mapping):
            pairs = [(key._replace(at=placed(key.at)), moved(value)) for key, value in node.pairs]
            return Mapping(placed(node.at), pairs)
        return node._replace(at=placed(node.at))

    report = Report()
    try:
        root = parse(Source("", text), report)
    except Error as failure:
        report.absorb(failure)
    if report.errors:
        at, message, hint, _ = report.errors[0]
        if "<document start>" in message:
            message, hint = "more text follows the YAML", "start a remark with ' # '"
        raise error(placed(at), message, hint)
    return moved(root)


class _Builder:
    def __init__(self, source: Source, report: Report) -> None:
        self.source = source
        self.report = report
        text = source.text if source.text.isascii() else source.text.translate(_HIDE_BREAKS)
        self.hides_breaks = text != source.text
        self.events: Iterator[Any] = iter(_Loader(text).get_event, None)
        self.anchors: dict[str, tuple[Node, int] | None] = {}  # Each with its weight.
        self.weight = 0  # The size of the tree so far, with aliases written out.

    def document(self) -> Node:
        next(self.events)
        is_empty = isinstance(next(self.events), yaml.StreamEndEvent)
        if is_empty or _is_blank(first := next(self.events)):
            hint = "a schema needs the keys 'version', 'enums' and 'outputs'"
            raise error(Position(self.source, 1), "the file is empty", hint)
        root = self._node(first, 1, in_flow=False)
        for event in self.events:
            if isinstance(event, yaml.DocumentStartEvent) and not _is_blank(next(self.events)):
                message = "a second YAML document starts here, and a schema is one document"
                hint = "move it to a file of its own, or merge the two"
                raise error(self._at(event), message, hint)
        return root

    def _at(self, event: Any) -> Position:
        start, end = event.start_mark, event.end_mark
        length = end.column - start.column if end.line == start.line else 1
        return Position(self.source, start.line + 1, start.column + 1, max(length, 1))

    def _node(self, event: Any, depth: int, in_flow: bool, key: Scalar | None = None) -> Node:
        at = self._at(event)
        if isinstance(event, yaml.AliasEvent):
            return self._alias(str(event.anchor), at)
        before = self.weight
        if event.anchor:
            self.anchors[event.anchor] = None
        self._weigh(_NODE_WEIGHT + len(getattr(event, "value", "")), at)
        node: Node
        if isinstance(event, yaml.ScalarEvent):
            node = self._scalar(event, at, in_flow, key)
        elif depth > _DEEPEST:
            raise error(at, _TOO_DEEP)
        elif isinstance(event, yaml.SequenceStartEvent):
            node = Sequence(at, self._items(depth + 1, bool(event.flow_style)))
        else:
            node = Mapping(at, self._pairs(depth + 1, bool(event.flow_style)))
        if event.tag:
            self.report.error(at, "YAML reads a leading '!' as a tag, and drops it", _QUOTE_IT)
            node = InvalidNode(at)
        if event.anchor:
            self.anchors[event.anchor] = node, self.weight - before
        return node

    def _alias(self, name: str, at: Position) -> Node:
        if name not in self.anchors:
            hint = f"define '&{name}' first; if the '*' is text, {_QUOTE_IT}"
            raise error(at, f"no anchor is called {quote(name)}", hint)
        anchored = self.anchors[name]
        if anchored is None:
            raise error(at, f"the alias {quote(name)} stands inside its own anchor: a cycle")
        node, weight = anchored
        self._weigh(weight, at)
        return node

    def _weigh(self, weight: int, at: Position) -> None:
        self.weight += weight
        if self.weight > _MOST_NODES * _NODE_WEIGHT:
            message = (
                "with its aliases written out, the schema is past the limit of "
                f"{_MOST_NODES:,} YAML nodes ({_NODE_WEIGHT} characters of text count as one)"
            )
            raise error(at, message, "split it into several files")

    def _scalar(self, event: Any, at: Position, in_flow: bool, key: Scalar | None) -> Node:
        text = event.value.translate(_SHOW_BREAKS) if self.hides_breaks else event.value
        plain = not event.style
        if plain and not text:
            if not event.tag:
                what = f"{quote(key.text)} has no value" if key else "a value is missing"
                hint = 'give it one; quote text that is empty ("") or starts with # or &'
                if key and in_flow and not _after(key.at, r"\s*:"):
                    hint = "give it one, or quote the text before it if the comma is part of that"
                self.report.error(key.at if key else at, what, hint)
            return InvalidNode(at)
        if plain and in_flow and text.count("(") > text.count(")") and _after(at, ","):
            message = f"the comma after {quote(text)} cuts the text in two, inside [...] or {{...}}"
            raise error(at, message, _QUOTE_IT)
        if not plain:
            text.encode()  # Without libyaml, an escape can give half a surrogate pair.
        return Scalar(at, text, plain)

    def _items(self, depth: int, in_flow: bool) -> list[Node]:
        items = []
        while not isinstance(event := next(self.events), yaml.SequenceEndEvent):
            items.append(self._node(event, depth, in_flow))
        return items

    def _pairs(self, depth: int, in_flow: bool) -> list[Pair]:
        own: dict[str, Pair] = {}
        merged: dict[str, Pair] = {}
        while not isinstance(event := next(self.events), yaml.MappingEndEvent):
            key_node = self._node(event, depth, in_flow)
            key = key_node if isinstance(key_node, Scalar) else None
            value = self._node(next(self.events), depth, in_flow, key)
            if key is None:
                self._refuse(key_node, "a key must be text", _QUOTE_IT)
            elif key.plain and key.text == "<<":
                for node in items_of(value):
                    if not isinstance(node, Mapping):
                        self._refuse(node, "'<<' takes a mapping, or a list of mappings")
                    for text, pair in pairs_of(node).items():
                        merged.setdefault(text, pair)
            elif key.text in own:
                hint = f"it first stands on line {own[key.text][0].at.line}; keep one"
                self.report.error(key.at, f"the key {quote(key.text)} is repeated", hint)
            else:
                own[key.text] = (key, value)
        return list((merged | own).values())

    def _refuse(self, node: Node, message: str, hint: str | None = None) -> None:
        if not isinstance(node, InvalidNode):
            self.report.error(node.at, message, hint)


def items_of(node: Node) -> list[Node]:
    """Anything but a list is a list of one."""
    return node.items if isinstance(node, Sequence) else [node]


def pairs_of(node: Node | None) -> dict[str, Pair]:
    """By the keys' text. Anything but a mapping has none."""
    return {pair[0].text: pair for pair in node.pairs} if isinstance(node, Mapping) else {}


def under_key(key: str, value: Node) -> Mapping:
    """`{key: value}`, for a value that the schema gives in short form."""
    return Mapping(value.at, [(Scalar(value.at, key, True), value)])


def value_of(node: Node, key: str) -> Node | None:
    """None unless the node is a mapping with that key."""
    pair = pairs_of(node).get(key)
    return pair[1] if pair else None


def comment_after(scalar: Scalar) -> str | None:
    """The `#2` of `Pool #2`: a comment that looks like the rest of the text."""
    may_have_one = scalar.plain and "#" in scalar.at.source.line(scalar.at.line)
    found = may_have_one and _after(scalar.at, r" (#[^\s#].{0,40})")
    return found.group(1).rstrip() if found else None


def _after(at: Position, pattern: str) -> re.Match[str] | None:
    return re.compile(pattern).match(at.source.line(at.line), at.column - 1 + at.length)


def _is_blank(event: Any) -> bool:
    return isinstance(event, yaml.ScalarEvent) and not (event.value or event.style or event.tag)


def _syntax_error(source: Source, cause: yaml.MarkedYAMLError) -> Error:
    problem = " ".join(filter(None, [cause.problem, cause.context]))
    marks = [mark for mark in (cause.problem_mark, cause.context_mark) if mark]
    places = [Position(source, mark.line + 1, mark.column + 1) for mark in marks]
    at = places[0] if places else whole_file(source.name)
    if "nesting depth" in problem:  # libyaml reads ahead, and may reach its own limit first.
        return error(at, _TOO_DEEP)
    if tab := re.match(r"[ -]*\t", source.line(at.line)):
        message = "YAML does not allow a tab as indentation"
        return error(Position(source, at.line, tab.end()), message, "indent with spaces")
    for line in (at.line, at.line - 1):
        if odd := re.search("(?:^ *|[:-])\u00a0", source.line(line)):
            message = "YAML does not take a no-break space for a space"
            return error(Position(source, line, odd.end()), message, "type a plain space")
    if not source.line(at.line).strip() and places:
        at = places[-1]  # At the end of the file, what was left open says more.
    if "escape" in problem or "hexdecimal" in problem:
        hint = "in double quotes, write a backslash as \\\\; or use single quotes"
    else:
        hint = "check the indentation, and quote text that holds ': ' or starts with a symbol"
    return error(at, f"this is not valid YAML: {problem}", hint)
