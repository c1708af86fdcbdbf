"""Joins enums, items and outputs into one schema, and reads that as `generate` would."""

import os
import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from enumsmith import naming, targets
from enumsmith.csource.source_file import EnumDecl
from enumsmith.diagnostics import Diagnostic, Position, Report, Source
from enumsmith.importer.draft import columns, items, name_checks
from enumsmith.importer.draft.columns import CellEnum
from enumsmith.importer.draft.members import EnumDraft
from enumsmith.importer.draft.merged_table import MergedTable
from enumsmith.importer.edits import comments, placement
from enumsmith.importer.edits.outputs import OutputPlan, PlacementOptions
from enumsmith.importer.enums_to_import import EnumsToImport, EnumToImport
from enumsmith.model import Schema
from enumsmith.schema import keys, writing
from enumsmith.schema.writing import Keys, LiteralBlock, Row, YamlComment, present
from enumsmith.tables.pairing import EnumIndex
from enumsmith.tables.syntax.definitions import Unsupported
from enumsmith.tables.table import Table
from enumsmith.targets.c.code.file import CFile
from enumsmith.targets.c.target import CTarget
from enumsmith.workspace import paths

Candidate = Table | EnumDecl  # An enum here is one that has no table.


class Draft(NamedTuple):
    text: str
    schema: Schema
    files: list[CFile]
    outputs: dict[str, OutputPlan]  # By the output's name.
    drafted: list[EnumDraft]

    @property
    def tables(self) -> list[Table]:
        return [table for enum in self.drafted for table in enum.imported.tables]


def problem(error: Diagnostic) -> str:
    """Without the lines of a draft, which the user never sees."""
    return re.sub(r" on line \d+", "", error.message)


class InvalidDraft(Unsupported):
    def __init__(self, at: Position, errors: list[Diagnostic]) -> None:
        super().__init__(at, f"a schema cannot hold it: {problem(errors[0])}")
        self.errors = errors


@dataclass(frozen=True)
class Drafter:
    given: frozenset[Source]  # The files that were named, or lie in a folder that was.
    index: EnumIndex
    layout: PlacementOptions
    home: str  # The schema's folder.
    owned: frozenset[EnumDecl] = frozenset()
    scanned: frozenset[EnumDecl] = frozenset()
    scan: Keys | None = None  # The schema's key that finds those.

    def draft(self, parts: Sequence[Candidate]) -> Draft:
        """Raises Unsupported if the parts cannot be in one schema."""
        drafted = self._describe(parts)
        drafts = {enum.imported: enum for enum in drafted}
        outputs = placement.plan_outputs(list(drafts), self.layout)
        root = os.path.commonpath([output.folder or self.home for output in outputs])
        named = {
            paths.relative(os.path.join(o.folder or self.home, o.name), root): o for o in outputs
        }
        language = _language(outputs)
        shared, enums = self._enums(drafted, cpp=language != "c")
        top = {
            "version": int(keys.VERSION),
            "language": language,
            "namespace": shared or None,
            "output_dir": None if root == self.home else paths.relative(root, self.home),
            "optimize": "review" if any(output.functions for output in outputs) else None,
            "scan": self.scan,
            "enums": present(enums) or None,
            "outputs": {name: _output(output, drafts, language) for name, output in named.items()},
        }
        text = writing.text(present(top))
        report = Report()
        schema = targets.READER.read(
            Source(os.path.join(self.home, "the new schema"), text), report
        )
        files = CTarget().plan(schema, report) if schema else []
        if report.errors:
            raise InvalidDraft(parts[-1].at, report.errors)
        assert schema
        return Draft(text, schema, files, named, drafted)

    def _enums(self, drafted: list[EnumDraft], cpp: bool) -> tuple[str, Keys]:
        """The namespace that all listed enums share, if they do, and each enum's keys."""
        namespaces = {enum.imported.namespace for enum in drafted if not enum.is_scanned}
        shared = "::".join(namespaces.pop()) if len(namespaces) == 1 else ""
        enums: Keys = {}
        for enum in drafted:
            imported = enum.imported
            if enum.is_scanned:
                enums[enum.key] = present(enum.scanned_keys()) or None
                continue
            header = imported.is_in_header and self.layout.header_of(imported.file).spelling
            own = None if shared else "::".join(imported.namespace) or None
            enums[enum.key] = present({"namespace": own, **enum.listed_keys(header or True, cpp)})
        return shared, enums

    def imported_enums(
        self, parts: Sequence[Candidate]
    ) -> tuple[list[EnumToImport], dict[Table, EnumToImport]]:
        """Those of the parts, and for some tables the one whose members their cells are."""
        found, cell_enums = EnumsToImport(self.given), {}
        for part in parts:
            if isinstance(part, EnumDecl):
                found.of_enum(part, part.file).stands_alone = True
            else:
                found.add(part)
        for table in (part for part in parts if isinstance(part, Table)):
            if enum := columns.target_of(table, self.index):
                cell_enums[table] = found.of_enum(enum, table.file)
        imported_enums = found.named()
        for imported in imported_enums:
            imported.owned = imported.enum in self.owned and imported.kind != "constants"
        return imported_enums, cell_enums

    def _describe(self, parts: Sequence[Candidate]) -> list[EnumDraft]:
        imported_enums, cell_enums = self.imported_enums(parts)
        tails = Counter(tail for imported in imported_enums for tail in _tails(imported))
        drafted = {}
        for imported in imported_enums:
            is_scanned, key = imported.enum in self.scanned, imported.name
            if is_scanned:
                own = _tails(imported)
                key = next((tail for tail in reversed(own) if tails[tail] == 1), own[0])
            drafted[imported] = EnumDraft(MergedTable(imported), key, is_scanned)
        for imported, enum in drafted.items():
            for table in imported.tables:
                other = drafted[cell_enums[table]] if table in cell_enums else None
                target = _cell_enum(other) if other else None
                name_checks.check_keys(table, imported)
                if other and target:
                    name_checks.check_cells(table, other.imported)
                if table not in enum.merged.by_label:
                    enum.add_column(table, target)
        return list(drafted.values())


def _tails(imported: EnumToImport) -> list[str]:
    return naming.tails("::".join(imported.path))


def _cell_enum(enum: EnumDraft) -> CellEnum | None:
    """Only if every member is there, and the schema's name for it is its true one."""
    imported = enum.imported
    is_whole = imported.complete and len(enum.words) == len(enum.merged.rows)
    is_true = (*imported.namespace, *imported.name.split("::")) == imported.path
    return CellEnum(enum.key, enum.words) if is_whole and is_true else None


def _language(outputs: list[OutputPlan]) -> str:
    """Code that only replaces old code asks for no later standard than it must."""
    emitted = [item for output in outputs if output.file.cpp for item in output.items]
    if not emitted:
        return "c"
    constant = {item.kind for item in emitted if item.function and item.function.constexpr}
    if "from_string" in constant or not all(
        item.function or item.kind == "enum" for item in emitted
    ):
        return "c++17"
    return "c++14" if constant else "c++11"


def _output(output: OutputPlan, drafted: dict[EnumToImport, EnumDraft], language: str) -> Keys:
    file = output.file
    has_line_comments = re.search(r"(?m)^[^\"\n*]*//", file.source.text)
    is_c90 = bool(output.functions) and not (file.cpp or has_line_comments)
    own: Keys = {
        "language": "c" if language != "c" and not file.cpp else None,
        "fragment": (output.is_fragment and output.suffix != ".inc") or None,
        "block_comments": is_c90 or None,
    }
    if output.whole:
        opening = comments.opening(file)
        own["preamble"] = opening and LiteralBlock(opening)
        own["include_guard"] = file.directives.include_guard if file.is_header else None
        own["includes"] = Row(include.header.strip('"') for include in file.directives.includes)
    return present({**own, "emit": list(_emitted(output, drafted))})


def _emitted(output: OutputPlan, drafted: dict[EnumToImport, EnumDraft]) -> Iterator[str | Keys]:
    """Enums that get the same usual item share one entry."""
    groups: dict[Hashable, tuple[str, Keys, list[str]]] = {}
    for item in sorted(output.items, key=lambda item: item.kind != "enum"):
        enum, kind = drafted[item.imported], item.kind
        options: Keys = {}
        if item.table and item.function:
            kind, options = items.replacement(item.table, enum, is_moved=output.whole)
        elif kind != "enum":
            options = items.usual(kind, item.table, enum, output.file.cpp)
        mark: Hashable = item.table if item.function else f"{kind} {options}"
        groups.setdefault(mark, (kind, present(options), []))[2].append(enum.key)
    for mark, (kind, options, names) in groups.items():
        if isinstance(mark, Table):
            yield from (YamlComment(line) for c in comments.of_function(mark) for line in c.lines)
        if len(names) < sum(imported.owned or kind != "enum" for imported in drafted):
            options = {"for": names if len(", ".join(names)) > 80 else Row(names), **options}
        yield {kind: options} if options else kind
