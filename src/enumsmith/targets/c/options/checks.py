"""Whether each enum suits the outputs that use it, and is defined where they can reach it."""

from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter

from enumsmith.diagnostics import Report, quote
from enumsmith.model import Enum
from enumsmith.targets.c.language.syntax import C_KEYWORDS, CPP_KEYWORDS, GNU_KEYWORDS
from enumsmith.targets.c.options.output import COutput


def check_uses(outputs: Sequence[COutput], report: Report) -> None:
    users: dict[tuple[Enum, bool], COutput] = {}
    for output in outputs:
        for enum in output.enums:
            users.setdefault((enum, output.dialect.cpp), output)
    for (enum, is_cpp), output in users.items():
        if not enum.scanned:  # A header's names are its compiler's to judge.
            _check_keywords(enum, is_cpp, report)
        if not is_cpp:
            _check_fits_c(enum, output, report)


def _check_keywords(enum: Enum, is_cpp: bool, report: Report) -> None:
    keywords, language = (CPP_KEYWORDS, "C++") if is_cpp else (C_KEYWORDS, "C")
    for part in enum.name.split("::"):
        if part in keywords:
            report.error(enum.at, f"'{part}' is a keyword of {language}", "rename the enum")
    for member in enum.members:
        if member.identifier in keywords:
            hint = "give the enum a 'prefix', or the member an 'identifier'; the label can stay"
            report.error(member.at, f"'{member.identifier}' is a keyword of {language}", hint)
    names = [(enum.at, part) for part in enum.full_name.split("::")]
    for at, name in [*names, *((member.at, member.identifier) for member in enum.members)]:
        if name in GNU_KEYWORDS - keywords:
            message = f"'{name}' is a keyword of {language} to gcc and clang, in their default mode"
            report.warning(at, message, "choose another name; a member's label can stay")


def _check_fits_c(enum: Enum, output: COutput, report: Report) -> None:
    start = f"{quote(output.name)} is C, so {quote(enum.name)} cannot"
    if_scanned = enum.scanned and "add it to 'skip', or give the output 'language: c++17'"
    if enum.kind == "class":
        hint = if_scanned or "set 'kind: typedef' or 'kind: enum'"
        report.error(enum.at, f"{start} be an enum class", hint)
    if "::" in enum.full_name:
        hint = if_scanned or "leave it out with 'for'"
        report.error(enum.at, f"{start} be in a namespace or class", hint)
    if not enum.is_type:
        return
    if enum.owned and enum.underlying_at:
        hint = "leave it out, since C99 holds an enum to int; or set 'kind: constants'"
        report.error(enum.underlying_at, f"{start} have an 'underlying' type", hint)
    elif enum.owned and any(m.number and m.number.value >= 2**31 for m in enum.members):
        report.error(enum.at, f"{start} use bit 31", "C99 holds an enum to int")


def check_definitions(outputs: Sequence[COutput], report: Report) -> None:
    """Each owned enum is defined once, where all its users can reach it."""
    homes: dict[Enum, COutput] = {}
    uses = [(o, item, enum) for o in outputs for item in o.items for enum in item.mentioned]
    for output, item, enum in uses:
        if item.defines_enum:
            if enum in homes:
                message = f"{quote(enum.name)} is defined in {quote(homes[enum].name)} already"
                report.error(item.at, message, "emit it once; other outputs include that header")
            homes.setdefault(enum, output)
    includes: dict[str, set[str]] = {output.name: set() for output in outputs}
    for output, item, enum in uses:
        if enum.owned and homes.get(enum) is not output:
            if problem := _unreachable(enum, homes.get(enum), output):
                report.error(item.at, *problem)
            elif output.kind != "fragment" and homes[enum].name != output.name:
                includes[output.name].add(homes[enum].name)
    try:
        TopologicalSorter(includes).prepare()
    except CycleError as cycle:
        names = cycle.args[1]
        at = next(output.at for output in outputs if output.name == names[0])
        message = " and ".join(map(quote, names[1:])) + " would include each other"
        report.error(at, message, "emit the enums in one header")


def _unreachable(enum: Enum, home: COutput | None, user: COutput) -> tuple[str, str] | None:
    name = quote(enum.name)
    if home is None:
        hint = "add the item 'enum' to a header; if other code declares it, set 'external'"
        return f"no output defines {name}", hint
    place = f"{name} is defined in {quote(home.name)}"
    if home.dialect.cpp and not user.dialect.cpp:
        return f"{place}, which C cannot include", "emit the enum in a C header"
    if not home.interface and (user.kind != "fragment" or user.header):
        return f"{place}, which is no header", "give that output a 'header'"
    return None
