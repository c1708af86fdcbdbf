"""One enum, from its keys."""

from typing import NamedTuple

from enumsmith.diagnostics import Report, quote
from enumsmith.model import INTEGER_TYPES, Enum, Matching
from enumsmith.naming import is_identifier
from enumsmith.schema import columns, limits, members, rules, spellings
from enumsmith.schema.language import DeclaringLanguage, EnumsByName
from enumsmith.schema.numbers import Numbering
from enumsmith.schema.shapes import Entry, Fields


class LabelledEnum(NamedTuple):
    """An enum with no column yet but its labels."""

    enum: Enum
    fields: Fields


def full_name(entry: Entry, top: Fields) -> str:
    namespace = entry.fields.get("namespace", top.get("namespace", ""))
    return f"{namespace}::{entry.name}" if namespace else entry.name


def build_all(
    top: Fields, scanned: dict[str, LabelledEnum | None], host: DeclaringLanguage, report: Report
) -> EnumsByName:
    """`top` holds the schema's own keys. A listed enum takes the place of the scanned one."""
    places = {name: place for place, name in enumerate(scanned)}
    drafts = []
    for entry in top.get("enums", []):
        enum = _build(entry, top, host, report)
        drafts.append(
            (entry.name, full_name(entry, top), enum and LabelledEnum(enum, entry.fields))
        )
    listed = {name for _, name, _ in drafts}
    drafts += [(f"::{name}", name, draft) for name, draft in scanned.items() if name not in listed]
    drafts.sort(key=lambda draft: places.get(draft[1], -1))
    enums = EnumsByName(top.get("namespace", ""))
    for key, name, draft in drafts:
        enums.add(key, name, draft.enum if draft else None)
    # Cells come last, since they may name any member.
    invalid = []
    for key, _, draft in drafts:
        if draft and (more := columns.build(draft.enum, draft.fields, enums, report)) is not None:
            draft.enum.columns.extend(more)
        else:
            invalid.append(key)
    enums.update(dict.fromkeys(invalid))
    return enums


def _build(entry: Entry, top: Fields, host: DeclaringLanguage, report: Report) -> Enum | None:
    name, at, fields = entry
    external = fields.get("external", "external" in fields.keys)
    owned = external is False
    _check_keys(entry, owned, report)
    values = fields.get("values", [])
    if len(values) > limits.MEMBERS:
        message = f"{quote(name)} has {len(values):,} members; the limit is {limits.MEMBERS:,}"
        report.error(at, message, "split it into several enums")
        return None
    entries = members.distinct([value.value for value in values if value], report)
    if not entries:
        return None

    flags = fields.get("flags", False)
    defaults = host.defaults(top.get("language"), fields.get("kind"), owned, flags)
    kind = fields.get("kind", defaults.kind)
    underlying = INTEGER_TYPES[fields.get("underlying", defaults.underlying)]
    numbers = {}
    if not _cannot_number(fields):
        numbers = Numbering(underlying, owned, flags, defaults.fit_hint).assign(entries, report)
    rows = members.build(entries, fields, numbers, report)
    enum = Enum(
        at,
        name,
        kind=kind,
        namespace=fields.get("namespace", top.get("namespace", "")),
        owned=owned,
        header=external if isinstance(external, str) else None,
        exhaustive=fields.get("exhaustive", owned or kind != "constants"),
        underlying=underlying,
        underlying_at=fields.keys.get("underlying"),
        flags=flags,
        doc=fields.get("doc"),
        members=rows,
        columns=[members.labels(entries, rows, fields, report)],
    )
    if flags:
        spellings.check_flags(enum, Matching(), report)
    host.check_enum(enum, fields, report)
    return enum


def _cannot_number(fields: Fields) -> bool:
    unread = any(key in fields.keys and key not in fields for key in ("underlying", "flags"))
    return unread or None in fields.get("values")


def _check_keys(entry: Entry, owned: bool, report: Report) -> None:
    name, at, fields = entry
    if not all(is_identifier(part) for part in name.split("::")):
        report.error(at, f"{quote(name)} is no identifier", rules.IDENTIFIER_HINT)
    elif owned and "::" in name:
        hint = "only an external enum can be nested in a class; for a namespace, use 'namespace'"
        report.error(at, f"the owned enum {quote(name)} has '::' in its name", hint)
    if owned and "exhaustive" in fields and not fields.has_errors:
        message = f"'exhaustive' is for external enums, and the schema owns {quote(name)}"
        report.error(fields.keys["exhaustive"], message, "leave it out, or add 'external'")
    elif fields.get("kind") == "constants" and fields.get("exhaustive"):
        message = "constants are never 'exhaustive', since no compiler can list them all"
        report.error(fields.keys["exhaustive"], message, "leave it out")
