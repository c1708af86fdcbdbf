"""What an enum's generated code must do, by the docs. It shares no code with enumsmith."""

import re
from dataclasses import dataclass, field

TYPES = {f"{u}int{bits}_t": (bits, not u) for u in ("", "u") for bits in (8, 16, 32, 64)}


@dataclass
class Member:
    name: str
    number: int
    label: str
    accept: list = field(default_factory=list)
    alias_of: str | None = None
    sentinel: bool = False
    condition: str | None = None
    deprecated: bool = False


@dataclass
class Model:
    name: str
    members: list
    underlying: str | None
    flags: bool
    external: bool
    numbered: bool
    ignore_case: bool
    identifiers: bool
    printer: str
    parser: str

    @property
    def bits(self):
        return TYPES[self.underlying][0] if self.underlying else 32

    @property
    def present(self):
        return [m for m in self.members if m.condition != "0" and not m.sentinel]

    @property
    def labels(self):
        return {m.number: m.label for m in self.present if not m.alias_of}

    def fold(self, text):
        return text.lower() if self.ignore_case else text

    def spellings(self):
        texts = ((m, [m.label, *m.accept, *[m.name] * self.identifiers]) for m in self.present)
        return {self.fold(text.encode()): m.number for m, own in texts for text in own}

    def print(self, number):
        if number in self.labels or not self.flags:
            return self.labels.get(number)
        single = [n for n in self.labels if n.bit_count() == 1 and n & number]
        rest = number - sum(single)
        return "|".join([self.labels[n] for n in single] + [hex(rest)] * bool(rest)) or "0"

    def is_valid(self, number):
        if not self.flags:
            return number in self.labels
        return all(any(n >> bit & 1 for n in self.labels) for bit in range(64) if number >> bit & 1)

    def parse(self, text):
        if not self.flags:
            return self.spellings().get(self.fold(text))
        total = 0
        for piece in (piece.strip(b" ") for piece in text.split(b"|")):
            number = self.spellings().get(self.fold(piece))
            if number is None and re.fullmatch(rb"0|0[xX][0-9a-fA-F]+", piece):
                number = int(piece, 16)
            if number is None or number >> self.bits:
                return None
            total |= number
        return total

    def keys(self):
        values = []
        for m in self.members:
            details = {"label": m.label, "sentinel": m.sentinel, "deprecated": m.deprecated}
            details |= {"same_as": m.alias_of} if m.alias_of else {}
            details |= {"value": self.signed(m.number)} if self.numbered and not m.alias_of else {}
            details |= {"accept": m.accept} if m.accept else {}
            details |= {"if": m.condition} if m.condition else {}
            values.append({m.name: details})
        keys = {"values": values, "flags": self.flags}
        keys |= {"underlying": self.underlying} if self.underlying else {}
        return keys | ({"external": "external.h"} if self.external else {})

    def signed(self, number):
        wraps = self.flags and self.underlying and TYPES[self.underlying][1]
        return number - 2**self.bits if wraps and number >> self.bits - 1 else number

    def options(self):
        match = ["label", "identifier"][: 1 + self.identifiers]
        printer = {"strategy": self.printer}
        parser = {"strategy": self.parser, "ignore_case": self.ignore_case, "match": match}
        return {"to_string": printer, "ostream": printer, "from_string": parser}

    def declaration(self, is_c):
        kind = self.underlying or "int"
        present = [m for m in self.members if m.condition != "0"]
        if is_c:
            body = ", ".join(f"{m.name} = {m.number}" for m in present)
            return f"typedef enum {{ {body} }} {self.name};\n"
        body = ", ".join(f"{m.name} = ({kind}){m.number % 2**64}ull" for m in present)
        return f"enum class {self.name} : {kind} {{ {body} }};\n"
