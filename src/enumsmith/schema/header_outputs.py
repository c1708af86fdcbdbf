"""An output with `$header` in its name, which stands for one output for each scanned header."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from enumsmith.diagnostics import Report, quote
from enumsmith.model import HEADER_PLACEHOLDER, Enum, Item, Output
from enumsmith.schema.shapes import Entry

if TYPE_CHECKING:
    from enumsmith.schema.scanned_enum import Reach


class HomeHeader(NamedTuple):
    """The scanned header that defines an enum."""

    stem: str  # What `$header` stands for.
    name: str  # For messages.
    # If other headers define the enum too: how it is reached here, and under which condition.
    reach: "Reach | None" = None
    condition: str | None = None

    def version_of(self, enum: Enum) -> Enum:
        if self.reach is None:
            return enum
        around = enum.namespace_condition and self.condition
        return replace(
            enum, **self.reach._asdict(), condition=self.condition, namespace_condition=around
        )


def is_per_header(name: str) -> bool:
    return HEADER_PLACEHOLDER.search(name) is not None


def check_keys(entry: Entry, has_scan: bool, report: Report) -> None:
    """No two of the outputs may share a file or an include guard."""
    name, at, fields = entry
    is_split = is_per_header(name)
    if is_split and not has_scan:
        report.error(at, "'$header' needs a 'scan'", "name the headers there, or rename the output")
    for key in ("header", "include_as"):
        if key in fields and is_per_header(fields.get(key)) != is_split:
            message = f"'$header' must stand both in the output's name and in its '{key}'"
            report.error(fields.place(key), message, "or else in neither")
    if is_split and fields.get("include_guard", "pragma") != "pragma":
        message = "the outputs of '$header' cannot share one include guard"
        report.error(fields.place("include_guard"), message, "leave the key out, or write 'pragma'")


def split(output: Output, homes: Mapping[str, list[HomeHeader]], report: Report) -> list[Output]:
    """`homes` are by the enums' full names. An enum that no header defines is in no output."""
    by_home: dict[tuple[str, str], dict[Item, list[Enum]]] = {}
    versions = cache(HomeHeader.version_of)
    for item in output.items:
        for enum in item.enums:
            if enum.full_name in homes and not enum.owned:
                for home in homes[enum.full_name]:
                    own = by_home.setdefault((home.stem, home.name), {})
                    own.setdefault(item, []).append(versions(home, enum))
            elif "for" in item.places or item.defines_enum:
                message = f"no scanned header defines {quote(enum.title)}, so it has no '$header'"
                report.error(item.place("for"), message, "emit it in another output")
    first: dict[str, str] = {}
    outputs = []
    for (stem, name), enums in by_home.items():
        if (rival := first.setdefault(stem.casefold(), name)) != name:  # As some disks compare.
            message = f"{rival} and {name} both give {quote(stem)} for '$header'"
            report.error(
                output.at, message, "rename or 'exclude' one, or scan their paths from higher up"
            )
            continue
        kept = (item for item in output.items if item in enums or not item.enums)
        items = [item.covering(enums.get(item, [])) for item in kept]
        outputs.append(replace(output, items=items).for_header(stem))
    return outputs
