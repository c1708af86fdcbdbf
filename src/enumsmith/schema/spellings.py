"""Whether the texts that stand for members can be told apart, and read back."""

from enumsmith.diagnostics import Report, quote, quote_label
from enumsmith.model import LABEL_COLUMN, Enum, Matching, Member, Schema, Spelling


def check_items(schema: Schema, report: Report) -> None:
    parsers: dict[tuple[Enum, Matching], None] = {}
    for output in schema.outputs:
        for item in output.items:
            for enum in item.enums:
                if item.matching:
                    parsers[enum, item.matching] = None
                if enum.flags and item.text_column != LABEL_COLUMN:
                    check_flags(enum, Matching(column=item.text_column), report)
    for enum, matching in parsers:
        _check_distinct(enum, matching, report)


def _check_distinct(enum: Enum, matching: Matching, report: Report) -> None:
    holders: dict[str, Member] = {}
    for text, member in enum.spellings(matching):
        holder = holders.setdefault(text, member)
        if holder.canonical != member.canonical:
            both = f"{quote(holder.word)} and {quote(member.word)}"
            report.error(
                member.at,
                f"{both} both parse from {quote_label(text)}"
                + (" under 'ignore_case'" if matching.ignore_case else ""),
                f"give one another {matching.column}, "
                f"or write '{member.word}: {{same_as: {holder.word}}}'",
            )


def check_flags(enum: Enum, matching: Matching, report: Report) -> None:
    spellings = enum.spellings(matching)
    column = enum.by_column[matching.column]
    if column.default:
        defaulted = (member for member in enum.listed if member.word not in column.given)
        spellings += [Spelling(column.default.text, member) for member in defaulted]
    for text, member in spellings:
        if not text or "|" in text or text != text.strip(" ") or text[0] in "0123456789":
            report.error(
                member.at,
                f"the flag {quote(member.word)} cannot be spelt {quote_label(text)}",
                "a flag's spelling is not empty, holds no '|' or outer space, "
                "and starts with no digit",
            )
