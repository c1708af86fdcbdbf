"""What `audit` finds, as data. The message is for the user, and no rule reads it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from enumsmith.csource.source_file import MemberDecl
from enumsmith.diagnostics import Diagnostic, Position, first_few

Kind = Literal[
    "missing member",
    "removed member",
    "repeated label",
    "lost break",
    "foreign case",
    "wrong order",
    "surplus entry",
    "hiding bound",
    "unmatched condition",
    "hidden by prefix",
    "failed round trip",
]
_MOST_NAMED = 40


class Finding(NamedTuple):
    kind: Kind
    table: str  # Its name. A list in another language has none.
    at: Position
    message: str
    hint: str | None = None
    members: frozenset[str] = frozenset()  # The enumerators that it is about.
    labels: frozenset[str] = frozenset()  # The texts that it is about.
    is_minor: bool = False  # It may well be meant, so it is a note, and does not fail the run.
    enum: str = ""  # The full name of the one that it was compared with,
    row: Position | None = None  # and the place of a row, which may lie in a region.

    @property
    def diagnostic(self) -> Diagnostic:
        return Diagnostic(self.at, self.message, self.hint, "note" if self.is_minor else "warning")

    def covers(self, other: "Finding") -> bool:
        """Whether it says all that the other does, wherever the two stand."""
        is_as_bad = other.is_minor or not self.is_minor
        is_as_wide = other.members <= self.members and other.labels <= self.labels
        return self.kind == other.kind and is_as_bad and is_as_wide


Findings = Iterator[Finding]


def in_order(findings: Iterable[Finding]) -> list[Finding]:
    """Each once, by place."""
    return sorted(dict.fromkeys(findings), key=lambda f: (f.at.source.name, f.at.line, f.at.column))


def names_of(members: Iterable[MemberDecl]) -> frozenset[str]:
    return frozenset(member.name for member in members)


def member_list(members: Sequence[MemberDecl]) -> str:
    return first_few([member.name for member in members], _MOST_NAMED)
