"""Keys to YAML text, laid out as a person would write them."""

import re
from typing import Any

import yaml

from enumsmith.schema.members import NUMBER

Keys = dict[str, Any]


class Inline(dict[str, Any]):
    """A mapping on one line."""


class Row(list[str]):
    """A list on one line."""


class Numeral(str):
    """A number, in the form in which it is to be written."""


class LiteralBlock(str):
    """Lines of code."""


class YamlComment(str):
    """A line of its own, among the entries of a list or the keys of a mapping."""

    __hash__ = object.__hash__  # Two with one text are two keys.

    def __eq__(self, other: object) -> bool:
        return self is other


_COMMENT = re.compile(
    r"^( *)(?:[-?] )?!comment '?([0-9a-f]*)'?(?:: null|\n *: null)?$", re.MULTILINE
)


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def ignore_aliases(self, data: Any) -> bool:
        return True


def _text(dumper: _Dumper, text: str) -> yaml.Node:
    if isinstance(text, Numeral):
        tag = dumper.resolve(yaml.ScalarNode, text, (True, False))  # type: ignore[no-untyped-call]
        return dumper.represent_scalar(tag, str(text))
    style = None
    if isinstance(text, LiteralBlock) and "\n" in text and text.replace("\n", "").isprintable():
        text, style = text.removesuffix("\n") + "\n", "|"
    elif NUMBER.fullmatch(text) or not text.isprintable():
        style = '"'
    return dumper.represent_scalar("tag:yaml.org,2002:str", str(text), style)


def _comment(dumper: _Dumper, text: YamlComment) -> yaml.Node:
    """PyYAML writes no comments, so this leaves a mark for `text` to replace."""
    printable = "".join(c if c.isprintable() else " " for c in text)
    return dumper.represent_scalar("!comment", printable.encode().hex())


def _inline(dumper: _Dumper, keys: Inline) -> yaml.Node:
    return dumper.represent_mapping("tag:yaml.org,2002:map", keys, flow_style=True)


def _row(dumper: _Dumper, items: Row) -> yaml.Node:
    if len(items) == 1:
        return _text(dumper, items[0])
    return dumper.represent_sequence("tag:yaml.org,2002:seq", items, flow_style=True)


for _kind in (str, Numeral, LiteralBlock):
    _Dumper.add_representer(_kind, _text)
_Dumper.add_representer(YamlComment, _comment)
_Dumper.add_representer(Inline, _inline)
_Dumper.add_representer(Row, _row)


def present(keys: Keys) -> Keys:
    """Without the keys that are left at their defaults, which None stands for."""
    return {key: value for key, value in keys.items() if value is not None}


def text(keys: Keys) -> str:
    marked = yaml.dump(keys, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=2**30)
    return _COMMENT.sub(lambda mark: f"{mark[1]}# {bytes.fromhex(mark[2]).decode()}", marked)
