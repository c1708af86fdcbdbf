"""The header through which code reaches each enum, as an #include spells it."""

import posixpath

from enumsmith.model import Enum, Schema
from enumsmith.targets.c.options.output import COutput, c_outputs


def homes(schema: Schema) -> dict[Enum, COutput]:
    """The output that defines each owned enum."""
    return {
        enum: output
        for output in c_outputs(schema)
        for item in output.items
        if item.defines_enum
        for enum in item.enums
    }


def of_enum(enum: Enum, home: COutput | None, includer: str) -> list[str]:
    if home and home.interface:
        return [of_output(home, includer)]
    return [delimited(header) for header in enum.headers(includer)]


def of_output(output: COutput, includer: str) -> str:
    if output.include_as:
        return delimited(output.include_as)
    return delimited(posixpath.relpath(f"/{output.interface}", "/" + posixpath.dirname(includer)))


def delimited(header: str) -> str:
    return header if header[0] in '<"' else f'"{header}"'
