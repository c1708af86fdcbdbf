"""One scanned enum, from its declaration and from what the schema and its comments add."""

from collections.abc import Collection, Sequence
from typing import cast

from enumsmith.csource import constants
from enumsmith.csource.source_file import EnumDecl
from enumsmith.diagnostics import Error, Report, quote
from enumsmith.model import (
    INTEGER_TYPES,
    Enum,
    EnumKind,
    HeaderPath,
    IntegerType,
    Matching,
    Scanned,
)
from enumsmith.schema import members, spellings
from enumsmith.schema.enums import LabelledEnum
from enumsmith.schema.nodes import Mapping, Node, Scalar
from enumsmith.schema.scan.members import ScannedMembers, given_twice
from enumsmith.schema.scan.selection import FoundEnum
from enumsmith.schema.shapes import Fields, Located, Shape

_DEFAULTS = ("labels", "prefix", "exhaustive")


def keys_of(
    found: FoundEnum, entries: Sequence[Node], shape: Shape, report: Report
) -> Fields | None:
    """Those of the header's comments and of the schema's `entries`. None if any has an error."""
    errors_before = report.error_count
    parts: list[Node] = []
    rows: list[tuple[Scalar, Node]] = []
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
    pairs: dict[str, tuple[Scalar, Node]] = {}
    for part in (*parts, *entries):
        if not isinstance(part, Mapping):
            shape.read(part, what, report)
            continue
        for key, value in part.pairs:
            if (first := pairs.setdefault(key.text, (key, value))[0]) is not key:
                given_twice(key.text, first.at, key.at, report)
    at = found.declaration.at
    key, listed = pairs.get("members", (Scalar(at, "members", True), Mapping(at, [])))
    if rows and isinstance(listed, Mapping):
        pairs["members"] = key, Mapping(listed.at, rows + listed.pairs)
    fields: Fields | None = shape.read(Mapping(at, list(pairs.values())), what, report)
    return fields if report.error_count == errors_before else None


def build(
    found: FoundEnum,
    fields: Fields,
    scan: Fields,
    headers: tuple[HeaderPath, ...],
    macros: Collection[str],
    report: Report,
) -> LabelledEnum | None:
    """`macros` are the names that any header defines."""
    declaration = found.declaration
    _check_prefix(declaration, fields, report)  # Not the scan's, which need not fit every enum.
    for key in _DEFAULTS:
        fields.set_default(key, scan.get(key), scan.place(key))
    errors_before = report.error_count
    own = ScannedMembers(declaration, fields, scan.values("sentinels"), report)
    namespace = _namespace(declaration, fields, report)
    flags = fields.get("flags", False)
    if flags and own.why_unnumbered:
        message = f"flags need their numbers, but {own.why_unnumbered}"
        report.error(fields.keys["flags"], message, "see 'include_dirs' and 'defines'")
    underlying = _underlying(declaration, fields, report)
    if report.error_count > errors_before:
        return None
    entries = own.entries()
    fields.set_default("values", [Located(entry, entry.at) for entry in entries])
    rows = members.build(entries, fields, own.numbers(), report)
    is_in_place = namespace == declaration.scope.namespace
    # A forward declaration would see neither a macro nor an #if's definitions.
    needs_macro = found.condition or any(part in macros or part.isupper() for part in namespace)
    enum = Enum(
        declaration.at,
        "::".join(declaration.path[len(namespace) :]),
        kind=cast(EnumKind, declaration.kind),
        namespace="::".join(namespace),
        owned=False,
        header=None,
        exhaustive=fields.get("exhaustive", True) and own.are_distinct,
        underlying=underlying,
        underlying_at=fields.keys.get("underlying"),
        flags=flags,
        doc=fields.get("doc", declaration.comments.doc),
        members=rows,
        columns=[members.labels(entries, rows, fields, report, is_scanned=True)],
        condition=found.condition,
        scanned=Scanned(
            headers,
            own.are_distinct,
            own.why_unnumbered,
            declaration.deprecated,
            declaration.may_be_hidden,
            _fixed_type(declaration),
            _forward_type(declaration) if is_in_place and not needs_macro else None,
        ),
    )
    if flags:
        spellings.check_flags(enum, Matching(), report)
    return LabelledEnum(enum, fields)


def _check_prefix(enum: EnumDecl, fields: Fields, report: Report) -> None:
    if not (prefix := fields.get("prefix")):
        return
    words = [name.removeprefix(prefix) for name in enum.by_name if name.startswith(prefix)]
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
    if own[: len(given)] != given:
        message = f"{quote('::'.join(enum.path))} does not stand in this namespace"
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
    is_wide = enum.underlying and fields.get("flags")
    names = ["int", "unsigned"] * (not is_wide) + ["long long", "unsigned long long"]
    kinds = [INTEGER_TYPES[name] for name in names]
    return next((k for k in kinds if all(k.lowest <= n <= k.highest for n in numbers)), kinds[-1])


def _fixed_type(enum: EnumDecl) -> str | None:
    if enum.underlying is None:
        return "int" if enum.kind == "class" else None
    return None if enum.underlying == "?" else enum.underlying


def _forward_type(enum: EnumDecl) -> str | None:
    if enum.scope.classes or enum.scope.unnamed or enum.deprecated or enum.tag != enum.name:
        return None
    if enum.underlying is None:
        return "" if enum.kind == "class" else None
    is_built_in = constants.built_in_type(enum.underlying.split()) and enum.underlying != "size_t"
    return enum.underlying if is_built_in else None
