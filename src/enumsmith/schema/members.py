"""The members of one enum: their names, labels and aliases."""

from enumsmith import naming
from enumsmith.diagnostics import Report, quote
from enumsmith.model import LABEL_COLUMN, TEXT, Cell, Column, Member, Number, all_of
from enumsmith.naming import is_identifier
from enumsmith.schema import rules
from enumsmith.schema.shapes import Entry, Fields

NEEDS_LABELS = ("required", "comment")


def distinct(entries: list[Entry], report: Report) -> list[Entry]:
    first: dict[str, Entry] = {}
    for entry in entries:
        if entry.name in first:
            hint = f"it first stands on line {first[entry.name].at.line}; keep one"
            report.error(entry.at, f"the member {quote(entry.name)} is repeated", hint)
        else:
            first[entry.name] = entry
    return list(first.values())


def build(
    entries: list[Entry], enum: Fields, numbers: dict[str, Number], report: Report
) -> tuple[Member, ...]:
    members = {entry.name: _member(entry, enum, numbers, report) for entry in entries}
    targets = _alias_targets(entries, report)
    for word, target in targets.items():
        members[word] = _alias(members[word], members[target], report)
    holders: dict[str, Member] = {}
    for member in members.values():
        if (holder := holders.setdefault(member.identifier, member)) is not member:
            report.error(
                member.at,
                f"{quote(holder.word)} and {quote(member.word)} both have the identifier "
                + quote(member.identifier),
                "give one another 'identifier'",
            )
    return tuple(members.values())


def labels(
    entries: list[Entry],
    members: tuple[Member, ...],
    enum: Fields,
    report: Report,
    is_scanned: bool = False,
) -> Column:
    """The first column. Unlike the others, it has cells for aliases too, since they parse."""
    cells = {}
    style = enum.get("labels", "word")
    for entry, member in zip(entries, members, strict=True):
        label = entry.fields.get("label")
        if member.unlabelled:
            if label is not None:
                message = f"{quote(member.word)} is 'unlabelled', and has a label"
                report.error(entry.fields.place("label"), message, "to parse it only, use 'accept'")
            continue
        if style in NEEDS_LABELS:
            if label is None and not (member.sentinel or entry.fields.has_errors):
                message = f"{quote(member.word)} has no label, and 'labels' is '{style}'"
                report.error(member.at, message, _label_hint(member, style, is_scanned))
        elif label is None and is_identifier(member.identifier):
            label = naming.label(style, member.word, member.identifier)
            if problem := rules.label(label):
                report.error(member.at, f"the label {quote(label)} {problem[0]}")
        label = member.word if label is None else label
        cells[member.word] = Cell(member.at, label, label)
    return Column(enum.at, LABEL_COLUMN, TEXT, cells, partial=len(cells) < len(members))


def _label_hint(member: Member, style: str, is_scanned: bool) -> str:
    if not is_scanned:
        how = f"write '{member.word}: its label'"
    elif style == "comment":
        how = "put a comment after it"
    else:
        how = "put // enumsmith: \"its label\" after it, or name it under 'members'"
    return f"{how}; or mark it 'unlabelled' or 'sentinel'"


def _member(entry: Entry, enum: Fields, numbers: dict[str, Number], report: Report) -> Member:
    word, at, fields = entry
    identifier = fields.get("identifier", enum.get("prefix", "") + word)
    if not (word and is_identifier(identifier)) and not (fields.has_errors or enum.has_errors):
        report.error(at, f"{quote(word and identifier)} is no identifier", _identifier_hint(word))
    if fields.get("sentinel") and "accept" in fields:
        message = f"{quote(word)} is a sentinel, which never parses, so 'accept' cannot apply"
        report.error(fields.keys["accept"], message)
    if "same_as" in fields and "value" in fields:
        message = f"{quote(word)} takes its number from 'same_as'"
        report.error(fields.keys["value"], message, "leave 'value' out")
    return Member(
        at,
        word,
        identifier,
        numbers.get(word),
        accept=fields.values("accept"),
        sentinel=fields.get("sentinel", False),
        unlabelled=fields.get("unlabelled", False),
        condition=fields.get("if", "").strip() or None,
        deprecated=fields.get("deprecated", False),
        doc=fields.get("doc"),
    )


def _identifier_hint(word: str) -> str:
    head, colon, rest = word.partition(":")
    if colon and is_identifier(head):
        return f"put a space after the colon: {quote(f'{head}: {rest}')}"
    head, equals, rest = word.partition("=")
    if equals and is_identifier(head.strip()):
        return f"write {quote(f'{head.strip()}: {{value: {rest.strip()}}}')}"
    if is_identifier("_" + word) and word:
        return "give the enum a 'prefix', or the member an 'identifier'"
    return f"{rules.IDENTIFIER_HINT}; other text is a label, as in 'Word: any text'"


def _alias_targets(entries: list[Entry], report: Report) -> dict[str, str]:
    """Each alias, with the member at the end of its chain."""
    by_word = {entry.name: entry for entry in entries}
    ends: dict[str, str | None] = {e.name: e.name for e in entries if "same_as" not in e.fields}
    for entry in entries:
        chain: dict[str, None] = {}
        word = entry.name
        while word in by_word and word not in ends and word not in chain:
            chain[word] = None
            last = by_word[word]
            word = last.fields.get("same_as")
        if word in chain:
            message = f"'same_as' leads from {quote(word)} back to itself"
            report.error(
                last.fields.place("same_as"), message, "point it at a member with a number"
            )
        elif word not in by_word:
            message = f"'same_as' names {quote(word)}, which is no member"
            report.unknown(last.fields.place("same_as"), message, word, by_word)
        ends.update(dict.fromkeys(chain, ends.get(word)))
    return {word: end for word, end in ends.items() if end is not None and end != word}


def _alias(alias: Member, target: Member, report: Report) -> Member:
    if target.sentinel and not alias.sentinel:
        message = f"{quote(alias.word)} is an alias of the sentinel {quote(target.word)}"
        report.error(alias.at, message, "add 'sentinel: true', or swap the two")
    condition = all_of(target.condition, alias.condition)
    return alias._replace(same_as=target.word, number=target.number, condition=condition)
