"""The numbers of an enum's members: read, counted on, and checked."""

import re

from enumsmith.diagnostics import Error, Position, Report, did_you_mean, error, quote
from enumsmith.model import IntegerType, Number
from enumsmith.schema.shapes import Entry, Located

NUMBER = re.compile(
    r"""(?P<minus>-)?(?: (?P<decimal>0|[1-9][0-9]*) | (?P<hex>0[xX][0-9a-fA-F]+|0[bB][01]+)
                       | 1[ ]*<<[ ]*(?P<shift>0|[1-9][0-9]*) )""",
    re.VERBOSE,
)
_FORMS = "write 12, -12, 0xC, 0b1100, 1 << 3, or one ASCII character"


def read(text: str, at: Position) -> Number:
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
                self._refuse_values(members, report)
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

    def _refuse_values(self, members: list[Entry], report: Report) -> None:
        stray = next((entry for entry in members if "value" in entry.fields), None)
        if stray:
            report.error(
                stray.fields.place("value"),
                f"{quote(stray.name)} has a 'value', but the first member has none",
                f"an external enum's numbers are never guessed: give {quote(members[0].name)} "
                "its 'value', or give none",
            )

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
        return read(first.value, first.at)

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
