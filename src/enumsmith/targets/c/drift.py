"""Checks that stop the compile when an external enum no longer matches its schema."""

from dataclasses import replace
from typing import NamedTuple

from enumsmith.model.conditions import any_of
from enumsmith.model.enums import Enum
from enumsmith.targets.c.builder import Site
from enumsmith.targets.c.code import Cast, Code, Expression, Line
from enumsmith.targets.c.helpers import Helpers
from enumsmith.targets.c.output import CItem
from enumsmith.targets.c.syntax import integer_literal


class Assertion(NamedTuple):
    identifier: str
    actual: Expression
    expected: str
    condition: str | None


class NumberChecks(Code, template="drift.j2"):
    name: str
    type: str
    assertions: list[Assertion]
    most_bytes: int | None


class Coverage(NamedTuple):
    name: str
    type: str
    cases: list[Line]
    condition: str | None


class CoverageChecks(Code, template="drift.j2"):
    switches: list[Coverage]


def add_checks(uses: list[tuple[CItem, Site]]) -> None:
    """`uses` are all that one output has. Each external enum among them is checked once."""
    by_enum: dict[Enum, list[tuple[CItem, Site]]] = {}
    for item, site in uses:
        if not site.enum.owned:
            by_enum.setdefault(site.enum, []).append((item, site))
    coverage: dict[str, list[Coverage]] = {}
    for enum, own in by_enum.items():
        # The enum itself may exist only where its items do.
        first, site = own[0]
        site = replace(site.under(any_of(*(item.public_condition for item, _ in own))), order=0)
        helpers = Helpers(site, first.helper_stem(site))
        if numbers := _numbers(site, helpers):
            site.add("checks", numbers)
        if enum.exhaustive:
            cases = site.enumerators(member for member in enum.members if not member.same_as)
            check = Coverage(helpers.fresh("drift_check"), site.type, cases, site.condition)
            coverage.setdefault(enum.namespace, []).append(check)
    for namespace, checks in coverage.items():
        uses[0][1].under(None).add("checks", CoverageChecks(checks), namespace)


def _numbers(site: Site, helpers: Helpers) -> NumberChecks | None:
    enum, kind = site.enum, site.enum.underlying
    negative = any(member.number and member.number.value < 0 for member in enum.members)
    wide = "long long" if kind.highest < 2**63 else "unsigned long long"
    assertions = []
    for member in enum.members:
        actual: Expression = site.enumerator(member)
        if member.same_as:
            expected = site.enumerator(enum.by_word[member.same_as])
        elif member.number:
            hexadecimal = member.number.form in ("hex", "shift", "union")
            expected = integer_literal(member.number.value, hexadecimal=hexadecimal)
            if site.dialect.cpp or negative:
                actual = Cast(wide, actual)
        else:
            continue
        assertions.append(Assertion(member.identifier, actual, expected, member.condition))
    # Flags are taken apart in an integer of the stated width, which must not lose any.
    most_bytes = kind.bits // 8 if enum.flags and kind.bits < 64 else None
    if most_bytes and not site.dialect.cpp:
        most_bytes = max(most_bytes, 4)  # C gives any enum the size of an int.
    if not assertions and not most_bytes:
        return None
    return NumberChecks(helpers.fresh("numbers"), site.type, assertions, most_bytes)
