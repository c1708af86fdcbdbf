"""Renders a drafted schema as switches and chains, reads that back, and compares every case."""

import copy
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from enumsmith import targets
from enumsmith.diagnostics import Report, Source, quote_label
from enumsmith.importer import reader
from enumsmith.importer.migrate import behaviour
from enumsmith.importer.migrate.document import Document
from enumsmith.importer.migrate.subjects import Subject
from enumsmith.importer.syntax.found import FoundTable
from enumsmith.model.enums import Enum
from enumsmith.model.outputs import Item, Output, Schema
from enumsmith.targets.c.function_item import FunctionItem
from enumsmith.targets.c.output import COutput
from enumsmith.targets.c.target import CTarget


class Verdict(NamedTuple):
    table: FoundTable
    identical: int
    cases: int
    difference: str | None


class Checked(NamedTuple):
    schema: Schema
    expects: dict[str, list[str]]  # The headers that each fragment's host must include.


def check(document: Document) -> Checked:
    """Raises Error if `generate` would."""
    report = Report()
    model = targets.READER.read(Source("the new schema", document.text), report)
    files = CTarget().plan(model, report) if model else []
    report.raise_errors()
    assert model
    return Checked(model, {file.name: file.expects for file in files})


def prove(document: Document, model: Schema) -> list[Verdict]:
    verdicts = []
    for output, groups in zip(model.outputs, document.jobs, strict=True):
        for item, jobs in zip(output.items, groups, strict=True):
            for job in jobs:
                if job.table:
                    enums = tuple(e for e in item.enums if e.name == job.subject.name)
                    new = _read_back(model, output, item, enums)
                    if new and item.matching:
                        new.ignore_case = item.matching.ignore_case
                    verdicts.append(_compare(job.table, new, job.subject))
    return verdicts


def _read_back(
    model: Schema, output: Output, item: Item, enums: tuple[Enum, ...]
) -> FoundTable | None:
    assert isinstance(output, COutput) and isinstance(item, FunctionItem)
    parses = item.matching is not None
    item = copy.copy(item)
    item.enums = enums
    item.strategy = "strcmp" if parses else "switch"
    if item.matching:
        item.matching = item.matching._replace(ignore_case=False)
    item.function = replace(item.function, size=None, found=None)
    alone = replace(output, kind="fragment", items=(item,))
    [file] = CTarget().plan(model._replace(format=False, enums=enums, outputs=(alone,)), Report())
    name = "proof.cpp" if output.dialect.cpp else "proof.c"
    tables = reader.read(Source(name, file.text(Path(), name).text)).tables
    return next((table for table in reversed(tables) if table.parses == parses), None)


def _compare(old: FoundTable, new: FoundTable | None, subject: Subject) -> Verdict:
    before = behaviour.pairs(old, subject)
    if new is None:
        return Verdict(old, 0, len(before), "the generated function could not be read back")
    after = behaviour.pairs(new, subject)
    lost = [case for pair, case in before.items() if pair not in after]
    gained = [
        case
        for pair, case in after.items()
        if pair not in before and not behaviour.is_implied(pair, old, subject)
    ]
    difference = None
    for verb, cases in (("gain", gained), ("lose", lost)):
        if cases:
            name, label = cases[0].member[-1], quote_label(cases[0].label or "")
            pair = f"{label} to {name}" if old.parses else f"{name} to {label}"
            difference = f"it would {verb} the case from {pair}"
    return Verdict(old, len(before) - len(lost), len(before), difference)
