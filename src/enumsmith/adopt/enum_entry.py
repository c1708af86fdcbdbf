"""One enum's entry in an imported schema: its labels, their style, and if need be its members."""

import re
from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

import yaml

from enumsmith import naming
from enumsmith.csource import constants
from enumsmith.csource.enumerator_names import sentinels_of
from enumsmith.csource.source_file import EnumDecl, MemberDecl
from enumsmith.model import INTEGER_TYPES
from enumsmith.schema.members import NUMBER
from enumsmith.tables.table import Table

Keys = dict[str, Any]

_BOUNDARY = re.compile(r"(?<=[^_]_)(?=[^_])|(?<=[a-z0-9])(?=[A-Z])")
_DETAIL_COST = 24  # An `identifier` spoils a line more than its length says.
_LONGEST_ROW = 80


class _Inline(dict[str, Any]):
    """A mapping on one line."""


class _Row(list[str]):
    """A list on one line."""


class _Numeral(str):
    """A number, in the form in which it is to be written."""


class LabelStyle(NamedTuple):
    prefix: str
    style: str

    def word(self, identifier: str) -> str:
        return identifier.removeprefix(self.prefix) or identifier

    def label(self, identifier: str) -> str:
        return naming.label(self.style, self.word(identifier), identifier)


class EnumEntry:
    """With no `table`, each label is the enumerator itself."""

    def __init__(self, enum: EnumDecl, table: Table | None) -> None:
        self.enum = enum
        self.table = table
        self.is_scanned = False  # Or else the schema lists its members.
        self.why_no_output: str | None = None
        self._holders = _holders(enum)
        self.texts = self._texts_by_member()
        self.labels = {name: texts[0] for name, texts in self.texts.items()}
        self.style = _shortest_style({m.name: self.labels.get(m.name) for m in enum.members})
        irregular = [name for name, text in self.labels.items() if text != self.style.label(name)]
        # A new member would otherwise get a label that is unlike the others.
        self.requires_labels = 2 * len(irregular) > len(self.labels)

    def _texts_by_member(self) -> dict[str, list[str]]:
        """The label comes first. An alias's texts go to the member that stands for its value."""
        if self.table is None:
            sentinels = sentinels_of(self.enum)
            return {m.name: [m.name] for m in self.enum.members if m.name not in sentinels}
        texts: dict[str, list[str]] = {}
        for row in sorted(self.table.rows, key=lambda row: self._holders[row.member] != row.member):
            holder = self._holders[row.member]
            if row.label is not None and row.label not in texts.get(holder, ()):
                texts.setdefault(holder, []).append(row.label)
        return texts

    def _is_sentinel(self, member: MemberDecl) -> bool:
        return member.name in sentinels_of(self.enum) and member.name not in self.texts

    @property
    def unlabelled(self) -> list[str]:
        """The members that the table gives no text."""
        holders = (m for m in self.enum.members if self._holders[m.name] == m.name)
        return [m.name for m in holders if not (m.name in self.texts or self._is_sentinel(m))]

    def repeated_label(self) -> str | None:
        """A text that would parse to two members."""
        parsed: dict[str, str] = {}
        for name, holder in self._holders.items():
            for text in self._spellings(name):
                if parsed.setdefault(text, holder) != holder:
                    return text
        return None

    def _spellings(self, name: str) -> list[str]:
        texts = self.texts.get(name, [])
        return texts if self.table and self.table.parses else texts[:1]

    def scanned_keys(self) -> Keys:
        """Only what the header does not say."""
        # With nothing to list but exceptions, a prefix would shorten nothing.
        is_plain = all(label == name for name, label in self.labels.items())
        style = LabelStyle("", "word") if is_plain else self.style
        members = {}
        for member in self.enum.members:
            word = style.word(member.name)
            if details := present(self._details(member, style)):
                members[member.name if word in self.enum.by_name else word] = _shortest(details)
        sentinels = [member.name for member in self.enum.members if self._is_sentinel(member)]
        keys = {"sentinels": short_list(sentinels), "members": members or None}
        return present({**self._label_keys(style), **keys})

    def listed_keys(self, external: str | bool, *, cpp: bool, numbered: bool) -> Keys:
        enum = self.enum
        is_whole = enum.scope.public and not enum.why_incomplete
        numbered = numbered and is_whole and not enum.why_no_numbers
        keys = {
            "kind": None if enum.kind == ("class" if cpp else "typedef") else enum.kind,
            **self._label_keys(self.style),
            "external": external,
            "exhaustive": None if is_whole and enum.are_distinct else False,
            "underlying": _underlying(enum) if is_whole else None,
            "values": self._values(numbered),
        }
        return present(keys)

    def _label_keys(self, style: LabelStyle) -> Keys:
        labels = "required" if self.requires_labels else style.style
        return {"prefix": style.prefix or None, "labels": None if labels == "word" else labels}

    def _details(self, member: MemberDecl, style: LabelStyle) -> Keys:
        label = self.labels.get(member.name)
        is_implied = label == style.label(member.name) and not self.requires_labels
        return {
            "label": None if is_implied else label,
            "unlabelled": (label is None and not self._is_sentinel(member)) or None,
            "accept": short_list(self._spellings(member.name)[1:]),
        }

    def _values(self, numbered: bool) -> list[str | Keys]:
        style = self.style
        values: list[str | Keys] = []
        counted = None  # The number that the next member gets if the schema gives it none.
        for member in self.enum.members:
            word, holder = style.word(member.name), self.enum.by_name[self._holders[member.name]]
            is_alias = holder is not member
            is_written = member.notation in ("shift", "character") or member.number != counted
            has_own_condition = not is_alias or holder.condition != member.condition
            details = {
                "value": _numeral(member) if numbered and is_written and not is_alias else None,
                "same_as": style.word(holder.name) if is_alias else None,
                **self._details(member, style),
                "identifier": None if style.prefix + word == member.name else member.name,
                "sentinel": self._is_sentinel(member) or self._is_sentinel(holder) or None,
                "if": member.condition if has_own_condition else None,
                "deprecated": member.deprecated or None,
            }
            details = present(details)
            values.append({word: _shortest(details)} if details else word)
            if not is_alias and member.number is not None:
                counted = None if member.condition else member.number + 1
        return values


def _holders(enum: EnumDecl) -> dict[str, str]:
    """For each member, the one that stands for its value. It is the one that `scan` takes."""
    groups: dict[Hashable, list[MemberDecl]] = {}
    for member in enum.members:
        groups.setdefault(member.same_as or member.name, []).append(member)
    sentinels = sentinels_of(enum)

    def rank(member: MemberDecl) -> tuple[bool, bool]:
        return member.name in sentinels, member.condition is not None

    return {member.name: min(group, key=rank).name for group in groups.values() for member in group}


def _shortest_style(labels: Mapping[str, str | None]) -> LabelStyle:
    """The one with which the members take the least text. None stands for any label."""
    names = list(labels)
    samples = {names[len(names) * third // 3] for third in range(3)}
    prefixes = {name[: found.start()] for name in samples for found in _BOUNDARY.finditer(name)}
    shared = [p for p in sorted(prefixes) if sum(name.startswith(p) for name in names) > 1]
    fits = all(label in (None, name) for name, label in labels.items())
    styles = ("word", "identifier") if fits else naming.LABEL_STYLES
    options = [
        LabelStyle(prefix, style)
        for prefix in ("", *shared)
        if len(set(map(LabelStyle(prefix, "").word, names))) == len(names)
        for style in styles
    ]
    return min(options, key=lambda option: _cost(option, labels))


def _cost(option: LabelStyle, labels: Mapping[str, str | None]) -> int:
    cost = len(option.prefix) + (option.style != "word")
    for name, label in labels.items():
        word = option.word(name)
        cost += len(word)
        if option.prefix + word != name:
            cost += len(name) + _DETAIL_COST
        if label is not None and label != option.label(name):
            cost += len(label) + 2
    return cost


def _shortest(details: Keys) -> str | _Inline:
    return details["label"] if [*details] == ["label"] else _Inline(details)


def _underlying(enum: EnumDecl) -> str | None:
    if enum.underlying in INTEGER_TYPES:
        return None if enum.underlying == "int" else enum.underlying
    kind = constants.narrowest(*(member.number or 0 for member in enum.members))
    return kind.name if kind and kind != constants.INT else None


def _numeral(member: MemberDecl) -> str:
    number = member.number or 0
    if member.notation == "shift" and number > 0 and number.bit_count() == 1:
        return _Numeral(f"1 << {number.bit_length() - 1}")
    if member.notation == "character" and 32 < number < 127 and not chr(number).isdigit():
        return chr(number)
    in_hex = member.notation in ("hex", "shift", "union") and number > 0
    return _Numeral(f"0x{number:X}" if in_hex else number)


def present(keys: Keys) -> Keys:
    """Without the keys that are left at their defaults, which None stands for."""
    return {key: value for key, value in keys.items() if value is not None}


def short_list(texts: list[str]) -> list[str] | str | None:
    """As a person would write it: one text by itself, and a few on one line."""
    if len(texts) < 2:
        return texts[0] if texts else None
    return texts if len(", ".join(texts)) > _LONGEST_ROW else _Row(texts)


def as_yaml(keys: Keys) -> str:
    return yaml.dump(keys, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=2**30)


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_data(self, data: Any) -> yaml.Node:
        if isinstance(data, _Inline):
            return self.represent_mapping("tag:yaml.org,2002:map", data, flow_style=True)
        if isinstance(data, _Row):
            return self.represent_sequence("tag:yaml.org,2002:seq", data, flow_style=True)
        if isinstance(data, _Numeral):
            tag = self.resolve(yaml.ScalarNode, data, (True, False))  # type: ignore[no-untyped-call]
            return self.represent_scalar(tag, str(data))
        if isinstance(data, str) and (NUMBER.fullmatch(data) or not data.isprintable()):
            return self.represent_scalar("tag:yaml.org,2002:str", data, '"')
        return super().represent_data(data)
