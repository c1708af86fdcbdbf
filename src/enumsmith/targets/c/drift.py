"""The drift check: code that stops the compile when an external enum is not as it was generated.

A switch over every member finds one that is new or removed. Assertions find a changed number.

Only a compiler can compare a listed enum with its declaration, so each output that uses one has the
switch, and asserts all that the schema says. `enumsmith check` also guards a scanned enum, so one
switch is enough for it, and each file asserts only what its own code assumes.
"""

from functools import partial
from itertools import groupby
from typing import Literal, NamedTuple

from enumsmith.model import Enum, Member, Schema, all_of, any_of
from enumsmith.targets.c.builder import Fact, FileBuilder, Site
from enumsmith.targets.c.nodes import Code, Unformatted
from enumsmith.targets.c.options import CItem, COutput, c_outputs
from enumsmith.targets.c.syntax import integer_literal

_UNLESS_DISABLED = "!defined(ENUMSMITH_NO_DRIFT_CHECK)"
_LINE_WIDTH = 100
# Further apart than this, two numbers were most likely written out, and do not move together.
_LONGEST_STEP = 16

Macro = Literal["IS", "LOW_HALF_IS", "AFTER", "SAME", "FITS", "NO_WIDER"]


class CaseLine(NamedTuple):
    enumerators: list[str]
    condition: str | None


class Assertion(NamedTuple):
    macro: Macro
    arguments: list[str]
    condition: str | None


class BeginChecks(Code, template="drift.j2"):
    has_switches: bool


class EveryMemberSwitch(Code, template="drift.j2"):
    specifiers: str
    name: str
    type: str
    lines: list[CaseLine]
    fix: str


class DefineAssertions(Code, template="drift.j2"):
    macros: list[Macro]
    fix: str
    may_be_variables: bool  # A member of a family may be any expression.


class Assertions(Code, template="drift.j2"):
    specifiers: str
    name: str
    rows: list[Assertion]


class EndChecks(Code, template="drift.j2"):
    macros: list[Macro]


class DriftCheck:
    """Adds the check to each output of one schema."""

    def __init__(self, schema: Schema) -> None:
        self._first_users: dict[Enum, COutput] = {}  # Of those that use the enum under no `if`.
        for output in c_outputs(schema):
            for item in output.items:
                for enum in item.enums if item.condition is None else ():
                    self._first_users.setdefault(enum, output)
        self._mirrored = {
            enum for o in schema.outputs if not isinstance(o, COutput) for enum in o.enums
        }

    def add(self, output: COutput, main: FileBuilder, header: FileBuilder | None) -> None:
        """The files must have their items' code, and so know what it assumes."""
        switches = []
        for enum, items in self._guarded_by(output).items():
            # The enum itself may exist only where its items do.
            site = Site(
                main, enum, any_of(*(one.public_condition for one in items)), enum.condition
            )
            if enum.exhaustive:
                head = _function_head(site, "drift_check")
                switches.append(
                    (site, EveryMemberSwitch(*head, site.type, _case_lines(site), _fix(enum)))
                )
            for fact in self._facts_to_guard(enum, items):
                site.assume(fact)
        _add_checks(switches, _assertion_blocks(main, output))
        if header:
            _add_checks([], _assertion_blocks(header, output))

    def _guarded_by(self, output: COutput) -> dict[Enum, list[CItem]]:
        """The external enums that the output checks as a whole, with the items that use each."""
        users: dict[Enum, list[CItem]] = {}
        for item in output.items:
            for enum in item.enums:
                # If every use has an `if`, any one of those outputs may be all that is compiled.
                is_first = self._first_users.get(enum, output) is output
                if enum.is_unverified or (is_first and not enum.owned):
                    users.setdefault(enum, []).append(item)
        return users

    def _facts_to_guard(self, enum: Enum, items: list[CItem]) -> list[Fact]:
        """Those to assert even if the output's own code does not rest on them."""
        facts: list[Fact] = []
        if enum.is_unverified:
            facts = ["numbers", "aliases", "width"]
        elif enum in self._mirrored:  # No compiler sees the numbers in a file of another language.
            facts = ["numbers", "aliases"]
        # Of constants with no numbers, nothing else shows that the type can hold them.
        if enum.may_coincide and not enum.is_type and any(item.converts_members for item in items):
            facts.append("range")
        return facts


def _add_checks(
    switches: list[tuple[Site, EveryMemberSwitch]], blocks: list[tuple[Site, Assertions]]
) -> None:
    sites = [site for site, _ in (*switches, *blocks)]
    if not sites:
        return
    sites[0].unconditional.add("checks", BeginChecks(bool(switches)))
    # A new member shifts the numbers after it, so the switch that names it must come first.
    for site, switch in switches:
        condition = all_of(site.condition, _UNLESS_DISABLED)
        site.under(condition).add("checks", Unformatted([switch]))
    macros = sorted({row.macro for _, block in blocks for row in block.rows})
    if blocks:
        enums = [site.enum for site, _ in blocks]
        has_family = any(enum.numbered and not enum.is_type for enum in enums)
        definitions = DefineAssertions(macros, _fix(*enums), has_family)
        blocks[0][0].unconditional.add("checks", Unformatted([definitions]))
    for site, block in blocks:
        site.add("checks", Unformatted([block]))
    sites[-1].unconditional.add("checks", EndChecks(macros))


def _fix(*enums: Enum) -> str:
    """What the user must do when a check of these enums fails."""
    is_listed = any(enum.is_unverified for enum in enums)
    return "update the schema" if is_listed else "run enumsmith generate"


def _function_head(site: Site, role: str) -> tuple[str, str]:
    """The specifiers and the name of a function that holds checks, and is never called."""
    specifiers = "inline"
    if not site.dialect.cpp:  # C90 has no `inline`, and only a header gains by it.
        specifiers = "static inline" if site.file.is_header else "static"
    return specifiers, site.private.fresh_outside(f"{site.enum.stem}_{role}")


def _case_lines(site: Site) -> list[CaseLine]:
    """One case a line keeps diffs short. That is no use beside tables, which a member rewrites."""
    assumed = dict(site.file.assumptions.get(site.enum, ()))
    may_share_lines = "numbers" in assumed and not site.for_review
    lines = []
    members = (member for member in site.enum.members if not member.same_as)
    for condition, run in groupby(members, lambda member: member.condition):
        room = 0
        for enumerator in map(site.enumerator, run):
            width = len(f" case {enumerator}:")
            if width > room or not may_share_lines:
                lines.append(CaseLine([], condition))
                room = _LINE_WIDTH - 1
            lines[-1].enumerators.append(enumerator)
            room -= width
    return lines


def _assertion_blocks(file: FileBuilder, output: COutput) -> list[tuple[Site, Assertions]]:
    blocks = []
    for enum in output.enums:
        if not enum.owned and (assumed := file.assumptions.get(enum)):
            facts, conditions = zip(*assumed, strict=True)
            site = Site(file, enum, any_of(*conditions), enum.condition)
            if rows := _assertions(site, set(facts)):
                blocks.append((site, Assertions(*_function_head(site, "assertions"), rows)))
    return blocks


def _assertions(site: Site, facts: set[Fact]) -> list[Assertion]:
    enum, spelt = site.enum, partial(site.dialect.enumerator, site.enum)
    rows = []
    if "numbers" in facts:
        rows += _number_assertions(site)
    if "aliases" in facts:
        rows += [
            Assertion("SAME", [spelt(m), spelt(enum.by_word[m.same_as])], m.condition)
            for m in enum.members
            if m.same_as
        ]
    if "range" in facts:
        rows += [Assertion("FITS", [spelt(m), site.type], m.condition) for m in enum.listed]
    # Flags are taken apart in an integer of the stated width, which must not lose any.
    if "width" in facts and enum.flags and enum.is_type and enum.underlying.bits < 64:
        least = 1 if site.dialect.cpp else 4  # C gives any enum an int's size.
        most_bytes = max(enum.underlying.bits // 8, least)
        rows.append(Assertion("NO_WIDER", [enum.name, site.type, str(most_bytes)], None))
    return rows


def _number_assertions(site: Site) -> list[Assertion]:
    """Numbers are relative where they can be, so that one insertion gives one error."""
    may_turn_negative = site.dialect.may_turn_negative(site.enum)
    spelt = partial(site.dialect.enumerator, site.enum)  # With no brackets, since it is pasted.
    rows = []
    before = None
    for member in site.enum.members:
        if member.same_as or member.number is None:
            continue
        number = member.number.value
        macro: Macro
        if before and (step := _step(before, number, site.enum.flags)):
            macro, expected = "AFTER", [spelt(before), step]
        else:
            macro = "LOW_HALF_IS" if may_turn_negative and number >= 2**31 else "IS"
            hexadecimal = member.number.notation not in ("counted", "decimal", "character")
            expected = [integer_literal(number, hexadecimal=hexadecimal)]
        rows.append(Assertion(macro, [spelt(member), *expected], member.condition))
        if member.condition is None:
            before = member
    return rows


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
