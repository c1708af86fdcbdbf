"""One scanned enum, from its declaration and from what the schema and its comments add."""

import re
from collections.abc import Collection, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple, cast

from enumsmith import naming
from enumsmith.csource import constants
from enumsmith.csource.conditions import Setter
from enumsmith.csource.includes import Header
from enumsmith.csource.source_file import UNKNOWN_TYPE, EnumDecl, MemberDecl, Note
from enumsmith.diagnostics import Error, Position, Report, quote
from enumsmith.model import (
    INTEGER_TYPES,
    Enum,
    EnumKind,
    HeaderPath,
    IntegerType,
    Matching,
    Member,
    NamespaceMacro,
    Number,
    Setting,
)
from enumsmith.naming import is_identifier
from enumsmith.schema import rules
from enumsmith.schema.annotations import Annotation
from enumsmith.schema.enums import LabelledEnum, check_flag_spellings
from enumsmith.schema.members import NEEDS_LABELS, build_labels, complete_members
from enumsmith.schema.scan_errors import CurableError, Cure
from enumsmith.schema.shapes import Entry, Fields, Shape
from enumsmith.schema.yaml_nodes import Mapping, Node, Pair, Scalar

_VISIBILITY = re.compile(r"GCC\s+visibility\s+push")
_DEFAULTS = ("labels", "prefix", "exhaustive")


class FoundEnum(NamedTuple):
    declaration: EnumDecl
    condition: str | None
    headers: list[Header]
    annotations: list[Annotation]
    setters: list[tuple[Position, Setter]]


class Reach(NamedTuple):
    """How generated code gets to an enum. The fields are those of the model's."""

    headers: tuple[HeaderPath, ...]
    settings: tuple[Setting, ...]
    included_outputs: frozenset[str]


def keys_of(
    found: FoundEnum,
    entries: Sequence[Node],
    defaults: dict[str, Pair],
    shape: Shape,
    report: Report,
) -> Fields | None:
    """Those of the header's comments and of the schema's `entries`. None if any has an error.

    `defaults` are those of the patterns that match it.
    """
    errors_before = report.error_count
    parts: list[Node] = []
    rows: list[Pair] = []
    for annotation in found.annotations:
        try:
            node = annotation.parse()
        except Error as failure:
            report.absorb(failure)
            continue
        if annotation.member:
            rows.append((Scalar(annotation.at, annotation.member, True), node))
        else:
            parts.append(node)
    what = f"the enum {quote(found.declaration.title)}"
    pairs: dict[str, Pair] = {}
    for part in (*parts, *entries):
        if not isinstance(part, Mapping):
            shape.read(part, what, report)
            continue
        for key, value in part.pairs:
            if (first := pairs.setdefault(key.text, (key, value))[0]) is not key:
                _given_twice(key.text, first.at, key.at, report)
    pairs = defaults | pairs
    at = found.declaration.at
    key, listed = pairs.get("members", (Scalar(at, "members", True), Mapping(at, [])))
    if rows and isinstance(listed, Mapping):
        kept = listed.pairs
        if pairs.get("members") is defaults.get("members"):  # A comment wins over a pattern.
            commented = {name.text for name, _ in rows}
            kept = [pair for pair in kept if pair[0].text not in commented]
        pairs["members"] = key, Mapping(listed.at, rows + kept)
    fields: Fields | None = shape.read(Mapping(at, list(pairs.values())), what, report)
    if not fields or report.error_count > errors_before:
        return None
    fields.inherited = {name for name in defaults if pairs[name] is defaults[name]}
    return fields


def build_scanned_enum(
    found: FoundEnum,
    fields: Fields,
    scan: Fields,
    reach: Reach,
    macros: Collection[str],
    report: Report,
) -> LabelledEnum | None:
    """`macros` are the names that any header defines. Raises CurableError."""
    declaration = found.declaration
    is_family = declaration.kind == "constants"
    _check_prefix(declaration, fields, report)  # Not the scan's, which need not fit every enum.
    for key in _DEFAULTS:
        fields.set_default(key, scan.get(key), scan.place(key))
    errors_before = report.error_count
    own = _ScannedMembers(declaration, fields, scan.values("sentinels"), report)
    namespace = _namespace(declaration, fields, report)
    flags = fields.get("flags", False)
    underlying = _underlying(declaration, fields, report)
    if report.error_count > errors_before:
        return None
    rows, why_unnumbered = own.rows(), own.why_unnumbered()
    members = complete_members(own.plain(is_numbered=not why_unnumbered), rows, report)
    has_all = own.are_distinct and len(members) == len(declaration.members) and not is_family
    fixed_type = _fixed_type(declaration)
    scope = declaration.scope
    unnamed_in, is_in_place = scope.unnamed_in, namespace == scope.namespace
    # A forward declaration would see neither a macro nor an #if's definitions.
    needs_macro = found.condition or any(part in macros or part.isupper() for part in namespace)
    enum = Enum(
        declaration.at,
        "::".join(declaration.path[len(namespace) :]),
        kind=cast(EnumKind, declaration.kind),
        namespace="::".join(namespace),
        owned=False,
        headers=reach.headers,
        exhaustive=has_all and fields.get("exhaustive", True),
        underlying=underlying,
        underlying_at=fields.keys.get("underlying"),
        flags=flags,
        doc=fields.get("doc", declaration.comments.doc),
        members=members,
        columns=[build_labels(members, rows, fields, report, is_scanned=True)],
        may_coincide=not own.are_distinct,
        forward_type=_forward_type(declaration) if is_in_place and not needs_macro else None,
        has_fixed_type=is_family or fixed_type is not None,
        scanned=True,
        condition=found.condition,
        fixed_type=fixed_type,
        why_unnumbered=why_unnumbered,
        deprecated=declaration.deprecated,
        may_be_hidden=declaration.may_be_hidden,
        settings=reach.settings,
        namespace_condition=found.condition if scope.macros or scope.branches else None,
        namespace_macros=tuple(
            NamespaceMacro(one.opener, one.closer, one.depth, len(one.names), one.variants)
            for one in scope.macros
            if one.depth + len(one.names) <= len(namespace)
        ),
        included_outputs=reach.included_outputs,
        source_file=None if declaration.file.is_header else declaration.at.source.name,
        unnamed_in=None if unnamed_in is None else "::".join(unnamed_in),
        why_unreachable=why_unreachable(declaration),
    )
    if flags:
        check_flag_spellings(enum, Matching(), report)
    return LabelledEnum(enum, fields, rows)


def why_unreachable(enum: EnumDecl) -> str | None:
    """Why generated code cannot name it."""
    if enum.kind == "constants" and not is_identifier(enum.name):
        return "only a marker names it"
    if enum.kind == "constants" and not enum.scope.reachable:
        return "its members stand in a class, or in several namespaces"
    if enum.scope.template:
        return "it stands in a template"
    return None if enum.scope.public else "it is private or protected"


def _check_prefix(enum: EnumDecl, fields: Fields, report: Report) -> None:
    if not (prefix := fields.get("prefix")) or "prefix" in fields.inherited:
        return
    cut = {name: naming.word(name, prefix, enum.name) for name in enum.by_name}
    words = [word for name, word in cut.items() if word != name or name == prefix]
    if not words:
        message = f"no enumerator of {quote(enum.title)} starts with {quote(prefix)}"
        hint = f"the first is {quote(enum.members[0].name)}"
        report.warning(fields.place("prefix"), message, hint)
    elif all(word.startswith("_") for word in words):
        message = f"this prefix leaves words such as {quote(words[0])}"
        report.warning(fields.place("prefix"), message, f"write {quote(prefix + '_')}")


def _namespace(enum: EnumDecl, fields: Fields, report: Report) -> tuple[str, ...]:
    own = enum.scope.namespace
    if "namespace" not in fields:
        return own
    given = tuple(filter(None, fields.get("namespace").split("::")))
    inner = (one for one in enum.scope.macros if one.depth + len(one.names) > len(given))
    if macro := next((one for one in inner if one.variants or one.depth < len(given)), None):
        message = f"{quote(macro.opener)} opens the namespace of {quote(enum.full_name)}"
        report.error(fields.place("namespace"), message, "leave the key out")
    elif own[: len(given)] != given:
        message = f"{quote(enum.full_name)} does not stand in this namespace"
        report.error(fields.place("namespace"), message, "name one around it, or leave the key out")
    return given


def _underlying(enum: EnumDecl, fields: Fields, report: Report) -> IntegerType:
    numbers = [member.number for member in enum.members if member.number is not None]
    if "underlying" in fields:
        kind = INTEGER_TYPES[fields.get("underlying")]
        if strays := [number for number in numbers if not kind.lowest <= number <= kind.highest]:
            message = f"the header gives a member the number {strays[0]}, which does not fit"
            report.error(fields.place("underlying"), message, "leave the key out")
        return kind
    if enum.underlying in INTEGER_TYPES:
        return INTEGER_TYPES[enum.underlying]
    # A value of an unknown type may have bits beyond those of any member.
    is_unknown = enum.underlying or (enum.kind != "class" and enum.why_no_numbers)
    is_wide = is_unknown and fields.get("flags")
    names = ["int", "unsigned"] * (not is_wide) + ["long long", "unsigned long long"]
    kinds = [INTEGER_TYPES[name] for name in names]
    lowest, highest = min(numbers, default=0), max(numbers, default=0)
    return next((k for k in kinds if k.lowest <= lowest and highest <= k.highest), kinds[-1])


def _fixed_type(enum: EnumDecl) -> str | None:
    if enum.underlying is None:
        return "int" if enum.kind == "class" else None
    return None if enum.underlying == UNKNOWN_TYPE or enum.kind == "constants" else enum.underlying


def _forward_type(enum: EnumDecl) -> str | None:
    if enum.scope.classes or enum.deprecated or enum.tag != enum.name:
        return None
    if enum.has_attributes or not enum.scope.is_plain or _VISIBILITY.search(enum.at.source.text):
        return None
    if enum.underlying is None:
        return "" if enum.kind == "class" else None
    is_built_in = constants.built_in_type(enum.underlying.split()) and enum.underlying != "size_t"
    return enum.underlying if is_built_in else None


def _given_twice(key: str, first: Position, again: Position, report: Report) -> None:
    report.error(again, f"{quote(key)} is given twice", f"it also stands at {first}; keep one")


class _ScannedMembers:
    """`fields` are the enum's keys, and `sentinels` the patterns of the whole scan."""

    def __init__(
        self, enum: EnumDecl, fields: Fields, sentinels: tuple[str, ...], report: Report
    ) -> None:
        self.enum = enum
        self.fields = fields
        self.report = report
        self.are_distinct = enum.are_distinct
        self.details = {member.name: Fields(member.at) for member in enum.members}
        self.words: dict[str, str] = {}
        self.by_word: dict[str, str] = {}
        prefix = fields.get("prefix", "")
        for name, member in enum.by_name.items():
            word = naming.word(name, prefix, enum.name)
            if word in self.by_word and member.same_as:
                word = name  # An alias that only spells the prefix in another way.
            self.words[name] = word
            if (first := self.by_word.setdefault(word, name)) != name:
                message = f"{quote(first)} and {quote(name)} both have the word {quote(word)}"
                report.error(member.at, message, "give this enum another 'prefix'")
        for entry in fields.get("members", []):
            self._add_details(entry)
        self._mark_sentinels(sentinels)
        self.members = [member for member in enum.members if not member.why_unnameable]
        self._check_unnameable()
        self.why_no_numbers = enum.why_no_numbers
        if enum.kind == "constants":
            self._settle_family()
        self._link_aliases()

    def _settle_family(self) -> None:
        """A sentinel with no known number may be no integer at all, so it is left out."""
        unknown = [member for member in self.members if member.number is None]
        strays = {member for member in unknown if self.details[member.name].get("sentinel")}
        self.members = [member for member in self.members if member not in strays] or self.members
        if member := next((one for one in self.members if one.number is None), None):
            text = f"the number of {quote(member.name)} is not read, or differs between builds"
            self.why_no_numbers, self.are_distinct = Note(member.at, text), False

    def rows(self) -> dict[str, Fields]:
        if (style := self.fields.get("labels")) in NEEDS_LABELS:
            for member in self.members:
                self._label(member, style)
        return {self.words[member.name]: self.details[member.name] for member in self.members}

    def plain(self, is_numbered: bool) -> list[Member]:
        """With only what the header's code says."""
        return [
            Member(
                member.at,
                self.words[member.name],
                member.name,
                _number(member) if is_numbered else None,
                condition=member.condition,
                deprecated=member.deprecated,
                doc=member.comments.doc,
                is_macro_too=member.is_macro_too,
                needs_brackets=member.needs_brackets,
            )
            for member in self.members
        ]

    def why_unnumbered(self) -> str | None:
        """All the members have numbers, or none has."""
        if note := self.why_no_numbers:
            return f"{note.text} ({note.at})"
        holders: dict[int | None, str] = {}
        for member in self.members:
            if "same_as" in self.details[member.name]:
                continue
            if (first := holders.setdefault(member.number, member.name)) != member.name:
                return f"{quote(first)} and {quote(member.name)} have one number, under an #if"
        return None

    def _enumerator(self, name: str, at: Position) -> str | None:
        """From an enumerator or its word."""
        if found := name if name in self.details else self.by_word.get(name):
            return found
        message = f"{quote(name)} is no member of {quote(self.enum.title)}, at {self.enum.at}"
        self.report.unknown(at, message, name, dict.fromkeys([*self.by_word, *self.details]))
        return None

    def _add_details(self, entry: Entry) -> None:
        name = self._enumerator(entry.name, entry.at)
        if name is None:
            return
        details = self.details[name]
        for key in entry.fields.keys.keys() & details.keys.keys():
            _given_twice(key, details.keys[key], entry.fields.keys[key], self.report)
        details.found.update(entry.fields.found)
        details.keys.update(entry.fields.keys)
        details.has_errors |= entry.fields.has_errors

    def _mark_sentinels(self, shared: tuple[str, ...]) -> None:
        for pattern, at in [*((one, None) for one in shared), *self.fields.located("sentinels")]:
            names = [name for name in self.details if fnmatchcase(name, pattern)]
            for name in names:
                self.details[name].set_default("sentinel", True)
            if at and not names and "sentinels" not in self.fields.inherited:
                message = f"{quote(pattern)} matches no enumerator of {quote(self.enum.title)}"
                self.report.warning(at, message, "write it as the header does, with its prefix")

    def _check_unnameable(self) -> None:
        """Generated code can do without a sentinel, as long as it has another member."""
        notes = {one.name: one.why_unnameable for one in self.enum.members if one.why_unnameable}
        needed = [n for n in notes if not (self.members and self.details[n].get("sentinel"))]
        if needed:
            name, (at, reason) = self.enum.full_name, notes[needed[0]]
            cure = Cure("sentinels", needed, "'skip' the enum, or for what is only a bound, write")
            if not self.members:
                cure = Cure("skip", [name], "write")
            raise CurableError(at, f"cannot be sure of {quote(name)}: {reason}", "macros", cure)

    def _link_aliases(self) -> None:
        groups: dict[str, list[MemberDecl]] = {}
        for member in self.members:
            groups.setdefault(member.same_as or member.name, []).append(member)
            self._check_given_alias(member)
        for group in (group for group in groups.values() if len(group) > 1):
            free = [member for member in group if "same_as" not in self.details[member.name]]
            if len(free) > 1:
                self._link_group(group[0], free)

    def _check_given_alias(self, member: MemberDecl) -> None:
        details = self.details[member.name]
        if "same_as" not in details:
            return
        text, at = details.found.pop("same_as")
        if name := self._enumerator(text, at):
            target = self.enum.by_name[name]
            are_linked = (member.same_as or member.name) == (target.same_as or target.name)
            are_known = None not in (member.number, target.number)
            differ = member.number != target.number if are_known else self.enum.are_distinct
            if differ and not are_linked:
                message = f"{quote(member.name)} and {quote(name)} have different numbers"
                self.report.error(at, message, "to parse another text, use 'accept'")
            else:
                details.set_default("same_as", self.words[name], at)

    def _link_group(self, first: MemberDecl, group: list[MemberDecl]) -> None:
        """All have the number of `first`. One that is no sentinel stands for them."""
        always = (None, first.condition)

        def rank(member: MemberDecl) -> tuple[bool, bool]:
            return self.details[member.name].get("sentinel", False), member.condition not in always

        holder = min(group, key=rank)
        for member in group:
            if member is holder:
                continue
            if holder.condition in (*always, member.condition):
                self.details[member.name].set_default("same_as", self.words[holder.name])
            else:
                self.are_distinct = False

    def _label(self, member: MemberDecl, style: str) -> None:
        details = self.details[member.name]
        if "label" in details.keys or details.get("unlabelled") or details.get("sentinel"):
            return
        if style == "comment" and (label := member.comments.label):
            if "\ufffd" in label and "\ufffd" not in member.at.source.text:
                message = f"the comment of {quote(member.name)} is not valid UTF-8"
                self.report.error(member.at, message, "save the header as UTF-8")
            elif problem := rules.label(label):
                self.report.error(member.at, f"the label {quote(label)} {problem[0]}")
            details.set_default("label", label)
        elif "same_as" in details:
            details.set_default("unlabelled", True)


def _number(member: MemberDecl) -> Number:
    assert member.number is not None
    is_bits = member.notation in ("hex", "shift", "union") and member.number >= 0
    return Number(member.number, "hex" if is_bits else "decimal")
