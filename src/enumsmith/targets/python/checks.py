"""What a Python module cannot mirror."""

from enumsmith.diagnostics import Report, quote
from enumsmith.model import Enum, Member
from enumsmith.targets import python_names
from enumsmith.targets.python.mirror import PythonOutput


def check(output: PythonOutput, complete: bool, report: Report) -> None:
    if output.preamble and not _may_open_a_module(output.preamble):
        message = f"the 'preamble' of {quote(output.name)} is no Python comment or docstring"
        report.error(output.at, message, "start each line with '#'")
    named: dict[Enum, python_names.Names] = {}
    for item in output.items:
        for enum in item.enums:
            if enum in named:
                message = f"{quote(enum.name)} is in {quote(output.name)} already"
                report.error(item.at, message, "give each item its own enums, with 'for'")
            else:
                named[enum] = item.names(enum)
                _check_numbers(enum, output, report)
    fix = "give one an item of its own, with 'for' and 'name'"
    for error in python_names.errors(named.items(), quote(output.name), fix):
        report.error(*error)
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
        hint = "give its first member a 'value', or leave it out with 'for'"
        if enum.scanned:
            message += f", but {enum.scanned.why_unnumbered}"
            hint = "write that number in the header, or mirror the others: emit: [enum: {for: ...}]"
        report.error(enum.at, message, hint)
    elif enum.scanned:
        _check_distinct(enum, report)
    for member, bits in python_names.negative_flags(enum):
        message = f"an IntFlag has no sign, so in Python {quote(member.word)} is {bits:#x}"
        report.warning(member.at, message)


def _check_distinct(enum: Enum, report: Report) -> None:
    """A module has the members of every #if at once, and would make one an alias of the other."""
    holders: dict[int, Member] = {}
    for member in enum.listed:
        assert member.number
        holder = holders.setdefault(member.number.value, member)
        if holder is not member:
            message = (
                f"{quote(holder.word)} and {quote(member.word)} are both {member.number.value}, "
                "under conditions that Python cannot test"
            )
            report.error(member.at, message, f"leave {quote(enum.name)} out with 'for'")


def _check_targets(output: PythonOutput, report: Report) -> None:
    present = {enum for item in output.items for enum in item.enums}
    for item in output.items:
        for column in (column for enum in item.enums for column in item.columns(enum)):
            if column.target and column.target not in present:
                target = quote(column.target.name)
                message = f"the column '{column.name}' holds {target}, which this output lacks"
                report.error(item.place("for"), message, f"add {target} to 'for'")
