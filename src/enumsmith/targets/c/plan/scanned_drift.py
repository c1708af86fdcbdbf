"""Checks that stop the compile when a scanned enum has changed since the code was generated.

One switch in the schema's outputs finds a new member. Each file asserts what its own code assumes.
"""

from itertools import groupby
from typing import NamedTuple

from enumsmith.model import Enum, Schema, any_of
from enumsmith.targets.c.code.builder import Fact, FileBuilder, Site
from enumsmith.targets.c.code.nodes import Code
from enumsmith.targets.c.code.statements import Unformatted
from enumsmith.targets.c.options.output import COutput, c_outputs
from enumsmith.targets.c.plan import drift
from enumsmith.targets.c.plan.drift import MemberCheck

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
        switch = EveryMemberSwitch(*drift.function_head(site), site.type, _case_lines(site))
        drift.unless_disabled(site).add("checks", Unformatted([switch]))
    sites[-1].unconditional.add("checks", drift.EndChecks([]))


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
        rows += drift.member_checks(site)
    if "aliases" in facts:
        rows += drift.alias_checks(site)
    if "width" in facts and (most_bytes := drift.size_limit(site)):
        name = site.enum.name if site.dialect.cpp else f"{site.enum.name}_type"
        rows.append(MemberCheck("NO_WIDER", [name, site.type, str(most_bytes)], None))
    return rows
