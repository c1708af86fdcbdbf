"""Audits a tree of files: which checks each table gets, and what was left out."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial

from enumsmith import parallel
from enumsmith.audit import checks, parser_checks
from enumsmith.audit.checks import Finding, in_order
from enumsmith.audit.parser_checks import LabelSet
from enumsmith.csource.input_files import as_skipped
from enumsmith.csource.source_file import Note
from enumsmith.diagnostics import Diagnostic, Error, Source, note, quote
from enumsmith.tables.reader import type_name
from enumsmith.tables.search import find_tables
from enumsmith.tables.source_tree import SourceTree
from enumsmith.tables.table import Table

Focus = Callable[[Source, str], bool]  # Whether the text of a function or an array is of interest.
_LEAST_TO_SHARE = 500_000  # Characters. Below this, another process costs more than it saves.


@dataclass
class Outcome:
    findings: list[Finding] = field(default_factory=list)
    skipped: list[Note] = field(default_factory=list)
    unread: list[Diagnostic] = field(default_factory=list)
    checked: int = 0
    ignored: int = 0
    label_sets: list[LabelSet] = field(default_factory=list)
    unpaired: list[tuple[str, str]] = field(default_factory=list)  # A file, and a word of an enum.

    def add(self, other: "Outcome") -> None:
        self.findings += other.findings
        self.skipped += other.skipped
        self.unread += other.unread
        self.checked += other.checked
        self.ignored += other.ignored
        self.label_sets += other.label_sets
        self.unpaired += other.unpaired


def audit_tree(
    tree: SourceTree,
    wanted: Iterable[Source],
    progress: Callable[[str], None],
    focus: Focus | None = None,
) -> Outcome:
    """Checks the tables of `wanted` against the enums of the whole tree."""
    outcome = Outcome()
    for failure in tree.too_large:
        outcome.unread += as_skipped(failure, "note")
    # The longest go first, so that no core is left with one.
    sources = sorted((one for one in wanted if one in tree.files), key=lambda one: -len(one.text))
    is_worth_sharing = sum(len(source.text) for source in sources) > _LEAST_TO_SHARE
    work = partial(_audit_file, tree, focus)
    for own in parallel.in_order(work, sources, is_worth_sharing, progress):
        outcome.add(own)
    round_trips = parser_checks.round_trips(outcome.label_sets)
    outcome.findings = in_order([*outcome.findings, *round_trips])
    outcome.skipped.sort(key=lambda remark: (remark.at.source.name, remark.at.line))
    return outcome


def _audit_file(tree: SourceTree, focus: Focus | None, source: Source) -> Outcome:
    try:
        found = find_tables(tree, source, focus=focus and partial(focus, source))
    except Error as failure:
        return Outcome(unread=as_skipped(failure, "note"))
    if found is None:
        return Outcome()
    outcome = Outcome(ignored=found.ignored)
    if too_large := found.enums.file.too_large:
        hint = "this is the first that was not read; split the file"
        outcome.unread.append(note(*too_large, hint))
    for table in found.tables:
        if table.embedded and not table.is_text and not any(r.lacks_break for r in table.rows):
            continue
        outcome.findings += checks.foreign_case(table, found.enums)
        outcome.findings += parser_checks.hidden_labels(table)
        why_unpaired = table.why_unpaired
        if why := why_unpaired or _why_no_labels(table):
            outcome.skipped.append(Note(table.at, f"skipped {quote(table.name)}: {why}"))
        else:
            outcome.checked += 1
        if not table.why_uncertain:
            outcome.findings += checks.lost_breaks(table)
        if table.enum is None:
            outcome.unpaired += [(source.name, word) for word in _clues_to_enum(table)]
        if why_unpaired:
            outcome.findings += checks.unmatched_condition(table)
        elif table.enum:
            outcome.findings += checks.compare(table, table.enum)
            outcome.label_sets += parser_checks.label_sets(table, table.enum)
    return outcome


def _clues_to_enum(table: Table) -> list[str]:
    """Its first key, or else the types that the readers of an array take."""
    users = table.array.users if table.array and not table.rows else []
    types = (type_name(kind) for user in users for kind in user.parameters.values())
    return [*(row.member for row in table.rows[:1]), *(name[-1] for name in types if name)]


def _why_no_labels(table: Table) -> str | None:
    """Of a table of other things than text, only an array's length can be compared."""
    if table.is_text:
        return None
    if any(row.label is not None for row in table.rows):
        return "not all of its labels are plain string literals"
    is_indexed = table.array and (table.offset is not None or table.array.entries[0].designator)
    return None if is_indexed else "it has no labels to compare"
