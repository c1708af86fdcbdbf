"""The members of one enum: their names, numbers, labels and aliases."""

import re

from enumsmith import naming
from enumsmith.diagnostics import Error, Position, Report, did_you_mean, error, quote
from enumsmith.model import LABEL_COLUMN, TEXT, Cell, Column, IntegerType, Member, Number, all_of
from enumsmith.naming import is_identifier
from enumsmith.schema import rules
from enumsmith.schema.shapes import Entry, Fields, Located

NUMBER = re.compile(
    r"""(?P<minus>-)?(?: (?P<decimal>0|[1-9][0-9]*) | (?P<hex>0[xX][0-9a-fA-F]+|0[bB][01]+)
                       | 1[ ]*<<[ ]*(?P<shift>0|[1-9][0-9]*) )""",
    re.VERBOSE,
)
_FORMS = "write 12, -12, 0xC, 0b1100, 1 << 3, or one ASCII character"
NEEDS_LABELS = ("required", "comment")
_PLAIN_DETAILS = frozenset(["sentinel", "unlabelled", "deprecated", "doc"])  # Fields of Member.

Rows = dict[str, Fields]  # The keys of each member, by its word.


def read_number(text: str, at: Position) -> Number:
    found = NUMBER.fullmatch(text)
    if not found:
        if len(text) == 1 and text.isascii():
            return Number(ord(text), "character")
        if re.fullmatch(r"-?0[0-9]+", text):
            message = f"{quote(text)} has a leading zero, which C reads as octal"
            raise error(at, message, "drop the zero, or write it in hex")
        raise error(at, f"{quote(text)} is no number", _FORMS)
    if len(text) > 80 or int(found["shift"] or 0) > 63:
        raise error(at, f"{quote(text)} does not fit in 64 bits")
    if found["shift"]:
        number = Number(1 << int(found["shift"]), "shift")
    elif found["hex"]:
        number = Number(int(found["hex"], 0), "hex")
    else:
        number = Number(int(found["decimal"]), "decimal")
    return Number(-number.value, "decimal") if found["minus"] else number


class Numbering:
    """Gives each member that is no alias its number, in order."""

    def __init__(self, underlying: IntegerType, owned: bool, flags: bool, fit_hint: str) -> None:
        self.underlying = underlying
        self.owned = owned
        self.flags = flags
        self.fit_hint = fit_hint
        self.numbers: dict[str, Number] = {}
        self.holders: dict[int, str] = {}
        self.bits = 0

    def assign(self, entries: list[Entry], report: Report) -> dict[str, Number]:
        members = [entry for entry in entries if "same_as" not in entry.fields.keys]
        if not self.owned and members and "value" not in members[0].fields:
            if not members[0].fields.has_errors:
                _refuse_values(members, report)
            return {}
        lost = False  # After an error, counting on would only give more errors.
        for previous, entry in zip([None, *members], members, strict=False):
            values = entry.fields.get("value")
            lost = (entry.fields.has_errors or lost) if values is None else None in values
            try:
                if not lost:
                    given = values and self._given(values)
                    self._keep(entry, given or self._next(previous, entry))
            except Error as failure:
                report.absorb(failure)
                lost = True
        return self.numbers

    def _given(self, values: list[Located]) -> Number:
        first = values[0]
        if self.flags and (len(values) > 1 or self._is_word(first.value)):
            union = 0
            for word, at in values:
                if word not in self.numbers:
                    hint = did_you_mean(word, self.numbers) if len(self.numbers) < 200 else None
                    raise error(at, f"{quote(word)} is no earlier flag", hint or _FORMS)
                union |= self.numbers[word].value
            return Number(union, "union", tuple(value.value for value in values))
        if len(values) > 1:
            raise error(first.at, "only a flag's 'value' is a list", "set 'flags: true'")
        return read_number(first.value, first.at)

    def _is_word(self, text: str) -> bool:
        looks_like_one = len(text) > 1 and text[0].isalpha()
        return looks_like_one or (text in self.numbers and not NUMBER.fullmatch(text))

    def _next(self, previous: Entry | None, entry: Entry) -> Number:
        name = quote(entry.name)
        if previous and not self.owned and "if" in previous.fields:
            message = f"{name} follows a member with an 'if', so its number is not known"
            raise error(entry.at, message, "give it a 'value'")
        if not self.flags:
            return Number(self.numbers[previous.name].value + 1 if previous else 0)
        if entry.name.lower() == "none":
            raise error(entry.at, f"the flag {name} would get a bit of its own", "write {value: 0}")
        return Number(1 << self.bits.bit_length(), "next bit")

    def _keep(self, entry: Entry, number: Number) -> None:
        at = entry.fields.place("value") if "value" in entry.fields else entry.at
        name, kind = quote(entry.name), self.underlying
        lowest = 0 if kind.name == "char" and self.owned else kind.lowest
        if not lowest <= number.value <= kind.highest:
            message = f"{name} is {number.value}, which does not fit '{kind.name}'"
            raise error(at, f"{message} ({lowest} to {kind.highest})", self.fit_hint)
        if (holder := self.holders.setdefault(number.value, entry.name)) != entry.name:
            hint = f"give one another value, or write '{entry.name}: {{same_as: {holder}}}'"
            raise error(at, f"{quote(holder)} and {name} are both {number.value}", hint)
        self.numbers[entry.name] = number
        self.bits |= number.value & kind.mask


def _refuse_values(members: list[Entry], report: Report) -> None:
    if stray := next((entry for entry in members if "value" in entry.fields), None):
        first = quote(members[0].name)
        message = f"{quote(stray.name)} has a 'value', but the first member has none"
        hint = (
            f"an external enum's numbers are never guessed: give {first} its 'value', or give none"
        )
        report.error(stray.fields.place("value"), message, hint)


def listed_member(entry: Entry, enum: Fields, number: Number | None, report: Report) -> Member:
    """With only what a header would say of a scanned one."""
    word, at, fields = entry
    identifier = fields.get("identifier", enum.get("prefix", "") + word)
    if not (word and is_identifier(identifier)) and not (fields.has_errors or enum.has_errors):
        report.error(at, f"{quote(word and identifier)} is no identifier", _identifier_hint(word))
    return Member(at, word, identifier, number, condition=fields.stripped("if") or None)


def complete_members(plain: list[Member], rows: Rows, report: Report) -> tuple[Member, ...]:
    """With their details, and with each alias joined to its member."""
    members = {one.word: _with_details(one, rows[one.word], report) for one in plain}
    for word, target in _alias_targets(rows, report).items():
        members[word] = _alias(members[word], members[target], report)
    holders: dict[str, Member] = {}
    for member in members.values():
        if (holder := holders.setdefault(member.identifier, member)) is not member:
            both = f"{quote(holder.word)} and {quote(member.word)}"
            message = f"{both} both have the identifier {quote(member.identifier)}"
            report.error(member.at, message, "give one another 'identifier'")
    return tuple(members.values())


def build_labels(
    members: tuple[Member, ...], rows: Rows, enum: Fields, report: Report, is_scanned: bool = False
) -> Column:
    """The first column. Unlike the others, it has cells for aliases too, since they parse."""
    cells = {}
    style = enum.get("labels", "word")
    for member in members:
        row = rows[member.word]
        label = row.get("label")
        if member.unlabelled:
            if label is not None:
                message = f"{quote(member.word)} is 'unlabelled', and has a label"
                report.error(row.place("label"), message, "to parse it only, use 'accept'")
            continue
        if style in NEEDS_LABELS:
            if label is None and not (member.sentinel or row.has_errors):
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


def _with_details(member: Member, row: Fields, report: Report) -> Member:
    details = {key: given.value for key, given in row.found.items() if key in _PLAIN_DETAILS}
    if "accept" in row:
        details["accept"] = row.values("accept")
        if row.get("sentinel"):
            why = f"{quote(member.word)} is a sentinel, which never parses"
            report.error(row.keys["accept"], f"{why}, so 'accept' cannot apply")
    if "value" in row and "same_as" in row:
        message = f"{quote(member.word)} takes its number from 'same_as'"
        report.error(row.keys["value"], message, "leave 'value' out")
    return member._replace(**details) if details else member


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


def _alias_targets(rows: Rows, report: Report) -> dict[str, str]:
    """Each alias, with the member at the end of its chain."""
    aliases = {word: row.found["same_as"] for word, row in rows.items() if "same_as" in row}
    ends: dict[str, str | None] = {}  # None where the chain has an error.
    for word in aliases:
        chain: dict[str, None] = {}
        while word in aliases and word not in ends and word not in chain:
            chain[word] = None
            word, at = aliases[word]
        end = ends.get(word, word)
        if word in chain:
            message, end = f"'same_as' leads from {quote(word)} back to itself", None
            report.error(at, message, "point it at a member with a number")
        elif word not in rows:
            message, end = f"'same_as' names {quote(word)}, which is no member", None
            report.unknown(at, message, word, rows)
        ends.update(dict.fromkeys(chain, end))
    return {word: end for word, end in ends.items() if end is not None}


def _alias(alias: Member, target: Member, report: Report) -> Member:
    if target.sentinel and not alias.sentinel:
        message = f"{quote(alias.word)} is an alias of the sentinel {quote(target.word)}"
        report.error(alias.at, message, "add 'sentinel: true', or swap the two")
    condition = all_of(target.condition, alias.condition)
    return alias._replace(same_as=target.word, number=target.number, condition=condition)
