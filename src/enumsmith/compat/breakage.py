"""Whom a change breaks."""

from collections.abc import Collection
from typing import NamedTuple

from enumsmith.diagnostics import Diagnostic, Position, quote
from enumsmith.model import Enum, Member

NUMBERS, STRINGS, CALLERS = "numbers", "strings", "callers"
_VICTIMS = {NUMBERS: "stored numbers", STRINGS: "stored strings", CALLERS: "callers"}


class Breakage(NamedTuple):
    at: Position
    message: str
    kinds: tuple[str, ...]
    hint: str | None

    def diagnostic(self, allowed: Collection[str]) -> Diagnostic:
        """A warning if every kind of it is allowed, and otherwise an error."""
        victims = ", ".join(_VICTIMS[kind] for kind in self.kinds)
        if all(kind in allowed for kind in self.kinds):
            return Diagnostic(self.at, f"{self.message} [breaks {victims}]", None, "warning")
        return Diagnostic(self.at, f"{self.message} [breaks {victims}]", self.hint)


def breaking(at: Position, message: str, *kinds: str, hint: str | None = None) -> Breakage:
    return Breakage(at, message, kinds, hint)


def member_name(enum: Enum, member: Member) -> str:
    return quote(f"{enum.full_name if enum.scanned else enum.name}::{member.word}")
