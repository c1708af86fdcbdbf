"""Enums that a header forward-declares, so that only its source file includes their headers."""

from enumsmith.model import INTEGER_TYPES, Enum
from enumsmith.targets.c.code.builder import FileBuilder, Section, Site
from enumsmith.targets.c.code.nodes import Code
from enumsmith.targets.c.language.dialect import STDINT
from enumsmith.targets.c.options.output import COutput

# Code in these names only an enum's type, unless it says otherwise in `needs_definition`.
_TYPE_ONLY: tuple[Section, ...] = ("declarations", "specialisations")


class ForwardDeclaration(Code, template="file.j2"):
    scoped: bool
    name: str
    underlying: str


def declare(output: COutput, header: FileBuilder) -> list[Enum]:
    """Add each declaration that is enough for the header's code, and give those enums."""
    defined = {part.enum for part in header.parts if part.section not in _TYPE_ONLY}
    defined |= header.needs_definition
    declared = []
    for enum in output.enums:
        underlying = _fixed_type(enum)
        if underlying is None or enum in defined:
            continue
        site = Site.in_file(header, enum)
        if underlying.endswith("_t"):
            site.include(STDINT)
        if underlying in INTEGER_TYPES:
            underlying = site.dialect.integer(INTEGER_TYPES[underlying])
        code = ForwardDeclaration(enum.kind == "class", enum.name, underlying)
        site.add("forward declarations", code)
        declared.append(enum)
    return declared


def _fixed_type(enum: Enum) -> str | None:
    """What follows the colon, if anything does. None if C++ cannot forward-declare the enum."""
    # A condition may test a macro that only the enum's header defines.
    if "::" in enum.name or enum.condition:
        return None
    if enum.scanned:
        return enum.scanned.forward_type if enum.kind in ("class", "enum") else None
    return enum.underlying.name if enum.header and enum.kind == "class" else None
