"""Checks that stop the compile when an external enum no longer matches its schema."""

from dataclasses import replace
from itertools import groupby
from typing import Literal, NamedTuple

from enumsmith.model.conditions import all_of, any_of
from enumsmith.model.enums import Enum, Member
from enumsmith.targets.c.builder import Site
from enumsmith.targets.c.code import Code, Unformatted
from enumsmith.targets.c.lookups import rows
from enumsmith.targets.c.output import CItem
from enumsmith.targets.c.syntax import integer_literal

# Further apart than this, two numbers were most likely written out, and do not move together.
_LONGEST_STEP = 16

Assertion = Literal["CASE", "IS", "LOW_HALF_IS", "AFTER", "SAME", "FITS"]


class MemberCheck(NamedTuple):
    macro: Assertion
    arguments: list[str]
    condition: str | None


class DriftCheck(Code, template="drift.j2"):
    specifiers: str
    name: str
    type: str
    most_bytes: int | None
    statements: list[MemberCheck]
    cases: list[MemberCheck]


class BeginChecks(Code, template="drift.j2"):
    macros: set[str]


class RequireEveryCase(Code, template="drift.j2"):
    pass


class EndChecks(Code, template="drift.j2"):
    macros: list[str]


def add_checks(uses: list[tuple[CItem, Site]]) -> None:
    """`uses` are all that one output has. Each external enum among them is checked once."""
    conditions: dict[Enum, list[str | None]] = {}
    for item, site in uses:
        if not site.enum.owned:
            conditions.setdefault(site.enum, []).append(item.public_condition)
    converted = {site.enum for item, site in uses if item.converts_members}
    checks = []
    for enum, own in conditions.items():
        # The enum itself may exist only where its items do.
        site = replace(uses[0][1], enum=enum, condition=any_of(*own), order=0)
        if check := _check(site, enum in converted):
            if not _asserts(check):
                site = site.under(all_of(site.condition, "!defined(ENUMSMITH_NO_DRIFT_CHECK)"))
            checks.append((site, check))
    if not checks:
        return
    checks.sort(key=lambda pair: pair[0].enum.exhaustive)
    macros: set[str] = {row.macro for _, c in checks for row in (*c.statements, *c.cases)}
    macros.discard("CASE")
    if any(_asserts(check) for _, check in checks):
        macros |= {"REQUIRE", "NUMBER"}
    if "FITS" in macros:
        macros |= {"IF_CONSTANT", "HOLDS"}
    checks[0][0].under(None).add("checks", BeginChecks(macros))
    for exhaustive, group in groupby(checks, lambda pair: pair[0].enum.exhaustive):
        for position, (site, check) in enumerate(group):
            if exhaustive and position == 0:
                site.under(None).add("checks", RequireEveryCase())
            site.add("checks", Unformatted([check]))
    checks[-1][0].under(None).add("checks", EndChecks(sorted(macros)))


def _asserts(check: DriftCheck) -> bool:
    return bool(check.most_bytes or check.statements) or any(c.macro != "CASE" for c in check.cases)


def _check(site: Site, is_converted: bool) -> DriftCheck | None:
    enum, kind = site.enum, site.enum.underlying
    statements = [
        MemberCheck(
            "SAME", [site.enumerator(m), site.enumerator(enum.by_word[m.same_as])], m.condition
        )
        for m in enum.members
        if m.same_as
    ]
    if enum.may_coincide and is_converted:  # Nothing else is known of such constants.
        statements += [
            MemberCheck("FITS", [site.enumerator(m), site.type], m.condition) for m in enum.listed
        ]
    cases = _cases(site) if enum.numbered or enum.exhaustive else []
    # Flags are taken apart in an integer of the stated width, which must not lose any.
    most_bytes = kind.bits // 8 if enum.flags and enum.is_type and kind.bits < 64 else None
    if most_bytes and not site.dialect.cpp:
        most_bytes = max(most_bytes, 4)  # C gives any enum the size of an int.
    if not (statements or cases or most_bytes or enum.exhaustive):
        return None
    name = site.file.private.fresh_outside(f"{enum.stem}_drift_check")
    specifiers = "inline"
    if not site.dialect.cpp:  # C90 has no `inline`, and only a header gains by it.
        specifiers = "static inline" if site.file.is_header else "static"
    return DriftCheck(specifiers, name, site.type, most_bytes, statements, cases)


def _cases(site: Site) -> list[MemberCheck]:
    """Numbers are relative where they can be, so that one insertion gives one error."""
    may_turn_negative = rows.may_turn_negative(site.enum, site.dialect)
    cases = []
    before = None
    for member in site.enum.members:
        if member.same_as:
            continue
        macro: Assertion = "CASE"
        arguments = [site.enumerator(member)]
        if member.number:
            number = member.number.value
            if before and (step := _step(before, number, site.enum.flags)):
                macro = "AFTER"
                arguments += [site.enumerator(before), step]
            else:
                macro = "LOW_HALF_IS" if may_turn_negative and number >= 2**31 else "IS"
                hexadecimal = member.number.form not in ("counted", "decimal", "character")
                arguments.append(integer_literal(number, hexadecimal=hexadecimal))
        cases.append(MemberCheck(macro, arguments, member.condition))
        if member.condition is None:
            before = member
    return cases


def _step(before: Member, number: int, flags: bool) -> str | None:
    assert before.number
    earlier = before.number.value
    if (earlier >= 2**31) != (number >= 2**31) or (flags and 2**31 <= earlier < 2**32):
        return None  # One of the two may be negative, and the other not.
    if flags:
        return "* 2" if number == 2 * earlier else None
    if abs(number - earlier) > _LONGEST_STEP:
        return None
    return f"+ {number - earlier}" if number > earlier else f"- {earlier - number}"
