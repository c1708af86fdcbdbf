"""What a Python module cannot mirror."""

from enumsmith.diagnostics import Position, Report, quote
from enumsmith.model.enums import Enum
from enumsmith.model.naming import is_identifier
from enumsmith.targets.python.mirror import Names, PythonOutput

_OTHER_NAME = "rename it, or give it an 'identifier' and the item 'names: identifier'"


def check(output: PythonOutput, complete: bool, report: Report) -> None:
    if output.preamble and not _may_open_a_module(output.preamble):
        message = f"the 'preamble' of {quote(output.name)} is no Python comment or docstring"
        report.error(output.at, message, "start each line with '#'")
    named = output.named()
    types: dict[str, Enum] = {}
    for enum, names in named:
        if rival := types.get(names.type):
            message = f"{quote(rival.name)} and {quote(enum.name)} are both {quote(names.type)}"
            hint = "emit each once, in outputs of their own, with 'for'"
            report.error(enum.at, f"{message} in {quote(output.name)}", hint)
        types[names.type] = enum
        if names.type.startswith("__"):
            report.error(enum.at, f"Python would mangle the name {quote(names.type)}", "rename it")
        _check_numbers(enum, output, report)
        _check_attributes(names, report)
    if complete:  # Or a missing item may be the one that has the enum.
        _check_targets(output, report)


def _may_open_a_module(text: str) -> bool:
    try:
        compile(f"{text}\nfrom __future__ import annotations", "", "exec")
    except (SyntaxError, RecursionError, MemoryError):
        return False
    return True


def _check_numbers(enum: Enum, output: PythonOutput, report: Report) -> None:
    if not enum.numbered:
        message = f"{quote(output.name)} needs the numbers of {quote(enum.name)}"
        report.error(
            enum.at, message, "give its first member a 'value', or leave it out with 'for'"
        )
    for member in enum.listed:
        if enum.flags and member.number and member.number.value < 0:
            bits = member.number.value & enum.underlying.mask
            message = f"an IntFlag has no sign, so in Python {quote(member.word)} is {bits:#x}"
            report.warning(member.at, message)


def _check_attributes(names: Names, report: Report) -> None:
    holders: dict[str, str] = {}

    def claim(name: str, holder: str, at: Position, hint: str) -> None:
        if reason := _why_unusable(name, names.type):
            report.error(at, f"{holder} would be {quote(name)} in Python, {reason}", hint)
        elif name in holders:
            report.error(at, f"{holders[name]} and {holder} are both {quote(name)} in Python", hint)
        holders[name] = holder

    for column, name in names.columns.items():
        claim(name, f"the column {quote(column.name)}", column.at, "rename it")
    for member, name in names.members.items():
        claim(name, f"the member {quote(member.word)}", member.at, _OTHER_NAME)


def _why_unusable(name: str, type_name: str) -> str | None:
    if not is_identifier(name):
        return "which is no ASCII identifier"
    if name.startswith(("__", f"_{type_name}__")) or (len(name) > 2 and name[0] == name[-1] == "_"):
        return "a name that its module 'enum' keeps for other uses"
    return None


def _check_targets(output: PythonOutput, report: Report) -> None:
    present = {enum for item in output.items for enum in item.enums}
    for item in output.items:
        for column in (column for enum in item.enums for column in item.columns(enum)):
            if column.target and column.target not in present:
                target = quote(column.target.name)
                message = f"the column '{column.name}' holds {target}, which this output lacks"
                report.error(item.place("for"), message, f"add {target} to 'for'")
