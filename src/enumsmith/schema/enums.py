"""An enum that the schema lists, from its keys, and whether its spellings can be told apart."""

from typing import Literal, NamedTuple

from enumsmith.diagnostics import Position, Report, quote, quote_label
from enumsmith.model import INTEGER_TYPES, LABEL_COLUMN, Enum, HeaderPath, Matching, Member, Schema
from enumsmith.naming import OWN_NAME, is_identifier
from enumsmith.schema import rules
from enumsmith.schema.columns import build_columns
from enumsmith.schema.language import DeclaringLanguage, EnumsByName
from enumsmith.schema.members import Numbering, Rows, build_labels, complete_members, listed_member
from enumsmith.schema.shapes import Entry, Fields

# What a run needs of a schema:
# - outputs, or outputs and regions;
# - copies: the regions that may write the members of an enum, less those whose own has an error;
# - enums: the outputs, and every enum that has no error;
# - data: the same, but the outputs are only checked, and cannot be planned;
# - marking: the regions, and every enum that a new one could name.
Purpose = Literal["outputs", "regions", "copies", "enums", "data", "marking"]


class LabelledEnum(NamedTuple):
    """An enum with no column yet but its labels."""

    enum: Enum
    fields: Fields
    rows: Rows


class Uses(NamedTuple):
    """The enums that a run needs of a schema, as it names them. No other need be read."""

    every_enum: bool  # An output has no `for`.
    needs_an_enum: bool  # An output that covers enums has no `$header`.
    by_outputs: set[str]
    by_regions: set[str]
    by_entries: set[str]  # Of `enums`.
    patterns: set[str]  # The keys of `enums` that have a `*`. They put no enum in use.
    by_columns: set[str]  # As types. They may be no enums.
    families: dict[str, Position]  # The patterns that markers give.
    has_regions: bool  # Even if this run does not read them.
    purpose: Purpose


def full_name(entry: Entry, top: Fields) -> str:
    namespace = entry.fields.get("namespace", top.get("namespace", ""))
    return f"{namespace}::{entry.name}" if namespace else entry.name


def build_enums(
    top: Fields, scanned: dict[str, LabelledEnum | None], host: DeclaringLanguage, report: Report
) -> EnumsByName:
    """`top` holds the schema's own keys. A listed enum takes the place of the scanned one."""
    places = {name: place for place, name in enumerate(scanned)}
    drafts = [
        (entry.name, full_name(entry, top), _build(entry, top, host, report))
        for entry in top.get("enums", [])
    ]
    listed = {name for _, name, _ in drafts}
    drafts += [(f"::{name}", name, draft) for name, draft in scanned.items() if name not in listed]
    drafts.sort(key=lambda draft: places.get(draft[1], -1))
    enums = EnumsByName(top.get("namespace", ""))
    for key, name, draft in drafts:
        enums.add(key, name, draft.enum if draft else None)
    # Cells come last, since they may name any member.
    invalid = []
    for key, _, draft in drafts:
        if draft and (more := build_columns(*draft, enums, report)) is not None:
            draft.enum.columns.extend(more)
        else:
            invalid.append(key)
    enums.update(dict.fromkeys(invalid))
    return enums


def _build(
    entry: Entry, top: Fields, host: DeclaringLanguage, report: Report
) -> LabelledEnum | None:
    name, at, fields = entry
    external = fields.get("external", "external" in fields.keys)
    owned = external is False
    _check_keys(entry, owned, report)
    values = fields.get("values", [])
    if len(values) > rules.MOST_MEMBERS:
        message = f"{quote(name)} has {len(values):,} members; the limit is {rules.MOST_MEMBERS:,}"
        report.error(at, message, "split it into several enums")
        return None
    entries = _distinct(fields.values("values"), report)
    if not entries:
        return None

    flags = fields.get("flags", False)
    defaults = host.defaults(top.get("language"), fields.get("kind"), owned, flags)
    kind = fields.get("kind", defaults.kind)
    underlying = INTEGER_TYPES[fields.get("underlying", defaults.underlying)]
    numbers = {}
    is_unread = any(key in fields.keys and key not in fields for key in ("underlying", "flags"))
    if not (is_unread or None in values):
        numbers = Numbering(underlying, owned, flags, defaults.fit_hint).assign(entries, report)
    rows = {one.name: one.fields for one in entries}
    plain = [listed_member(one, fields, numbers.get(one.name), report) for one in entries]
    members = complete_members(plain, rows, report)
    headers = (HeaderPath(external, False),) if isinstance(external, str) else ()
    standards = {one.fields.get("language", top.get("language")) for one in top.get("outputs", [])}
    is_fixed = "c" not in standards if owned else "underlying" in fields
    said_kind = kind if owned else fields.get("kind")  # A plain enum passes for the default.
    enum = Enum(
        at,
        name,
        kind=kind,
        namespace=fields.get("namespace", top.get("namespace", "")),
        owned=owned,
        headers=headers,
        exhaustive=fields.get("exhaustive", owned or kind != "constants"),
        underlying=underlying,
        underlying_at=fields.keys.get("underlying"),
        flags=flags,
        doc=fields.get("doc"),
        members=members,
        columns=[build_labels(members, rows, fields, report)],
        may_coincide=kind == "constants" and members[0].number is None,
        forward_type=underlying.name if headers and kind == "class" else None,
        has_fixed_type=said_kind in ("class", "constants") or is_fixed,
    )
    if flags:
        check_flag_spellings(enum, Matching(), report)
    host.check_enum(enum, fields, report)
    return LabelledEnum(enum, fields, rows)


def _distinct(entries: tuple[Entry, ...], report: Report) -> list[Entry]:
    by_word: dict[str, Entry] = {}
    for entry in entries:
        if entry.name in by_word:
            hint = f"it first stands on line {by_word[entry.name].at.line}; keep one"
            report.error(entry.at, f"the member {quote(entry.name)} is repeated", hint)
        by_word.setdefault(entry.name, entry)
    return list(by_word.values())


def _check_keys(entry: Entry, owned: bool, report: Report) -> None:
    name, at, fields = entry
    if "*" in name:
        hint = "a pattern is for the enums of a 'scan', and takes no 'values'"
        report.error(at, f"{quote(name)} is no identifier", hint)
    elif not all(is_identifier(part) for part in name.split("::")):
        report.error(at, f"{quote(name)} is no identifier", rules.IDENTIFIER_HINT)
    elif owned and "::" in name:
        hint = "only an external enum can be nested in a class; for a namespace, use 'namespace'"
        report.error(at, f"the owned enum {quote(name)} has '::' in its name", hint)
    if fields.get("prefix") == OWN_NAME:
        message = f"'{OWN_NAME}' is cut from scanned enumerators, and {quote(name)} lists its own"
        report.error(fields.place("prefix"), message, "write the prefix out")
        fields.has_errors = True
    if owned and "exhaustive" in fields and not fields.has_errors:
        message = f"'exhaustive' is for external enums, and the schema owns {quote(name)}"
        report.error(fields.keys["exhaustive"], message, "leave it out, or add 'external'")
    elif fields.get("kind") == "constants" and fields.get("exhaustive"):
        message = "constants are never 'exhaustive', since no compiler can list them all"
        report.error(fields.keys["exhaustive"], message, "leave it out")


def check_spellings(schema: Schema, report: Report) -> None:
    parsers: dict[tuple[Enum, Matching], None] = {}
    for output in schema.outputs:
        for item in output.items:
            for enum in item.enums:
                if item.matching:
                    parsers[enum, item.matching] = None
                if enum.flags and item.text_column != LABEL_COLUMN:
                    check_flag_spellings(enum, Matching(column=item.text_column), report)
    for enum, matching in parsers:
        _check_distinct(enum, matching, report)


def _check_distinct(enum: Enum, matching: Matching, report: Report) -> None:
    holders: dict[str, Member] = {}
    for text, member in enum.spellings(matching):
        holder = holders.setdefault(text, member)
        if holder is not member and holder.canonical != member.canonical:
            both = f"{quote(holder.word)} and {quote(member.word)}"
            case = " under 'ignore_case'" if matching.ignore_case else ""
            alias = f"'{member.word}: {{same_as: {holder.word}}}'"
            hint = f"give one another {matching.column}, or write {alias}"
            report.error(member.at, f"{both} both parse from {quote_label(text)}{case}", hint)


def check_flag_spellings(enum: Enum, matching: Matching, report: Report) -> None:
    spellings: list[tuple[str, Member]] = [*enum.spellings(matching)]
    column = enum.by_column[matching.column]
    if column.default:
        spellings += [(column.default.text, m) for m in enum.listed if m.word not in column.given]
    hint = "a flag's spelling is not empty, holds no '|' or outer space, and starts with no digit"
    for text, member in spellings:
        if not text or "|" in text or text != text.strip(" ") or text[0] in "0123456789":
            message = f"the flag {quote(member.word)} cannot be spelt {quote_label(text)}"
            report.error(member.at, message, hint)
