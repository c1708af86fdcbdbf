"""Checks that stop the compile when a listed external enum no longer matches its schema."""

from itertools import groupby
from typing import Literal, NamedTuple

from enumsmith.model import Enum, Member, Schema, all_of, any_of
from enumsmith.targets.c.builder import Fact, FileBuilder, Site
from enumsmith.targets.c.nodes import Code, Unformatted
from enumsmith.targets.c.options import CItem, COutput, c_outputs
from enumsmith.targets.c.syntax import integer_literal

# Further apart than this, two numbers were most likely written out, and do not move together.
_LONGEST_STEP = 16

Assertion = Literal["CASE", "IS", "LOW_HALF_IS", "AFTER", "SAME", "FITS", "NO_WIDER"]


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
        site = Site.in_file(uses[0][1].file, enum, any_of(*own))
        if check := _check(site, enum in converted):
            if not _asserts(check):
                site = unless_disabled(site)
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


def unless_disabled(site: Site) -> Site:
    return site.under(all_of(site.condition, "!defined(ENUMSMITH_NO_DRIFT_CHECK)"))


def _asserts(check: DriftCheck) -> bool:
    return bool(check.most_bytes or check.statements) or any(c.macro != "CASE" for c in check.cases)


def _check(site: Site, is_converted: bool) -> DriftCheck | None:
    enum = site.enum
    statements = alias_checks(site)
    if enum.may_coincide and is_converted:  # Nothing else is known of such constants.
        statements += [
            MemberCheck("FITS", [site.enumerator(m), site.type], m.condition) for m in enum.listed
        ]
    cases = member_checks(site) if enum.numbered or enum.exhaustive else []
    most_bytes = size_limit(site)
    if not (statements or cases or most_bytes or enum.exhaustive):
        return None
    return DriftCheck(*function_head(site), site.type, most_bytes, statements, cases)


def function_head(site: Site) -> tuple[str, str]:
    """The specifiers and the name of a check's function."""
    specifiers = "inline"
    if not site.dialect.cpp:  # C90 has no `inline`, and only a header gains by it.
        specifiers = "static inline" if site.file.is_header else "static"
    return specifiers, site.private.fresh_outside(f"{site.enum.stem}_drift_check")


def size_limit(site: Site) -> int | None:
    """Flags are taken apart in an integer of the stated width, which must not lose any."""
    enum, bits = site.enum, site.enum.underlying.bits
    if not (enum.flags and enum.is_type and bits < 64):
        return None
    return bits // 8 if site.dialect.cpp else max(bits // 8, 4)  # C gives any enum an int's size.


def alias_checks(site: Site) -> list[MemberCheck]:
    by_word = site.enum.by_word
    return [
        MemberCheck("SAME", [site.enumerator(m), site.enumerator(by_word[m.same_as])], m.condition)
        for m in site.enum.members
        if m.same_as
    ]


def member_checks(site: Site) -> list[MemberCheck]:
    """Numbers are relative where they can be, so that one insertion gives one error."""
    may_turn_negative = site.dialect.may_turn_negative(site.enum)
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
                hexadecimal = member.number.notation not in ("counted", "decimal", "character")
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


_LINE_WIDTH = 100


class CaseLine(NamedTuple):
    enumerators: list[str]
    condition: str | None


class BeginSwitches(Code, template="scanned_drift.j2"):
    pass


class EveryMemberSwitch(Code, template="scanned_drift.j2"):
    specifiers: str
    name: str
    type: str
    lines: list[CaseLine]


class BeginAssertions(Code, template="scanned_drift.j2"):
    macros: list[str]
    digest: str


class Assertions(Code, template="scanned_drift.j2"):
    rows: list[MemberCheck]


class EndAssertions(Code, template="scanned_drift.j2"):
    macros: list[str]


class Checks:
    def __init__(self, schema: Schema) -> None:
        # The first output that uses each enum under no `if`.
        self._homes: dict[Enum, COutput] = {}
        for output in c_outputs(schema):
            for item in output.items:
                for enum in item.enums if item.condition is None else ():
                    self._homes.setdefault(enum, output)
        # No compiler sees the numbers in a file of another language.
        self._mirrored = {
            enum for o in schema.outputs if not isinstance(o, COutput) for enum in o.enums
        }

    def add(self, output: COutput, main: FileBuilder, header: FileBuilder | None) -> None:
        conditions: dict[Enum, list[str | None]] = {}
        for item in output.items:
            for enum in item.enums:
                # With no home, it is not known which of its outputs is compiled.
                if enum.scanned and self._homes.get(enum, output) is output:
                    conditions.setdefault(enum, []).append(item.condition)
        sites = [Site.in_file(main, enum, any_of(*own)) for enum, own in conditions.items()]
        for site in sites:
            if site.enum in self._mirrored:
                site.assume("numbers")
                site.assume("aliases")
        # A new member shifts the numbers after it, so the switch that names it must come first.
        _add_switches([site for site in sites if site.enum.exhaustive])
        for file in filter(None, (main, header)):
            _add_assertions(file, output.enums)


def _add_switches(sites: list[Site]) -> None:
    if not sites:
        return
    sites[0].unconditional.add("checks", BeginSwitches())
    for site in sites:
        switch = EveryMemberSwitch(*function_head(site), site.type, _case_lines(site))
        unless_disabled(site).add("checks", Unformatted([switch]))
    sites[-1].unconditional.add("checks", EndChecks([]))


def _case_lines(site: Site) -> list[CaseLine]:
    """Several to a line, unless each member's lines must stay as they are."""
    lines = []
    members = (member for member in site.enum.members if not member.same_as)
    for condition, run in groupby(members, lambda member: member.condition):
        room = 0
        for enumerator in map(site.enumerator, run):
            width = len(f" case {enumerator}:")
            if site.for_review or width > room:
                lines.append(CaseLine([], condition))
                room = _LINE_WIDTH - 1
            lines[-1].enumerators.append(enumerator)
            room -= width
    return lines


def _add_assertions(file: FileBuilder, enums: list[Enum]) -> None:
    blocks = []
    for enum in enums:
        if enum.scanned and (assumed := file.assumptions.get(enum)):
            site = Site.in_file(file, enum, any_of(*assumed.conditions))
            if rows := _assertions(site, assumed.facts):
                blocks.append((site, Assertions(rows)))
    if not blocks:
        return
    macros: list[str] = sorted({row.macro for _, block in blocks for row in block.rows})
    begin = BeginAssertions(macros, file.private.digest)
    blocks[0][0].unconditional.add("checks", Unformatted([begin]))
    for site, block in blocks:
        site.add("checks", Unformatted([block]))
    blocks[-1][0].unconditional.add("checks", EndAssertions(macros))


def _assertions(site: Site, facts: set[Fact]) -> list[MemberCheck]:
    rows = []
    if "numbers" in facts and site.enum.numbered:
        rows += member_checks(site)
    if "aliases" in facts:
        rows += alias_checks(site)
    if "width" in facts and (most_bytes := size_limit(site)):
        name = site.enum.name if site.dialect.cpp else f"{site.enum.name}_type"
        rows.append(MemberCheck("NO_WIDER", [name, site.type, str(most_bytes)], None))
    return rows
