"""Has a draft scan each enum for which that gives just what listing it does."""

import os
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from enumsmith.csource.source_file import EnumDecl
from enumsmith.csource.tokens import lex
from enumsmith.diagnostics import Diagnostic, Source, quote
from enumsmith.importer.draft.document import Candidate, Draft, Drafter, InvalidDraft, problem
from enumsmith.importer.draft.members import EnumDraft
from enumsmith.importer.enums_to_import import EnumToImport
from enumsmith.importer.project import Project
from enumsmith.model import Enum
from enumsmith.schema.writing import Keys, Row, present
from enumsmith.tables.analysis import expressions
from enumsmith.workspace import paths

_LONGEST_ROW = 80


@dataclass
class ScanChooser:
    project: Project
    is_on: bool
    unfit: dict[EnumDecl, str] = field(default_factory=dict)  # Why each is not tried again.

    def wants(self, imported: EnumToImport) -> bool:
        is_external = imported.is_in_header and not imported.owned
        return self.is_on and is_external and self.project.holds(imported.file.source.name)

    def redraft(self, listed: Draft, parts: Sequence[Candidate], drafter: Drafter) -> Draft | None:
        """`listed` is a draft of `parts` in which no enum is scanned. None if none can be."""
        expected = {
            drafted.imported.enum: (drafted, enum)
            for drafted, enum in zip(listed.drafted, listed.schema.enums, strict=True)
            if drafted.imported.enum and drafted.merged.exhaustive and self.wants(drafted.imported)
        }
        whole = [output.file for output in listed.outputs.values() if output.whole]
        replaced = [file.source for file in whole if file in drafter.layout.replaceable]
        strays: set[str] = set()  # Other enums of those headers, whose names end as these do.
        while enums := [enum for enum in expected if enum not in self.unfit]:
            scan = _keys(enums, strays, replaced, drafter.home, self.project)
            try:
                draft = replace(drafter, scanned=frozenset(enums), scan=scan).draft(parts)
            except InvalidDraft as invalid:
                self.unfit |= _blamed(enums, invalid.errors)
                continue
            scanned = {enum.full_name: enum for enum in draft.schema.enums if enum.scanned}
            for enum in enums:
                if why := _why_unlike(scanned.pop(_full_name(enum), None), *expected[enum]):
                    self.unfit[enum] = why
            if self.unfit.keys().isdisjoint(enums) and strays.issuperset(scanned):
                return draft
            strays.update(scanned)
        return None


def _full_name(enum: EnumDecl) -> str:
    return "::".join(enum.path)


def _keys(
    enums: list[EnumDecl], skipped: set[str], replaced: list[Source], home: str, project: Project
) -> Keys:
    headers = list(dict.fromkeys(enum.file.source for enum in enums))
    inclusions = [one for h in project.reached_from(headers) for one in project.inclusions(h)]
    # A bare <name.h> may be the system's, though the project has a file of that name.
    needed = [one for one in inclusions if one.header and (one.is_quoted or "/" in one.name)]
    for source in replaced:  # So that it includes the header as the old file did.
        needed += [one for one in project.inclusions(source) if one.header in headers]
    missing = (one.name for one in inclusions if one.is_quoted and not one.header)
    return present(
        {
            "paths": _list(paths.relative(os.path.realpath(h.name), home) for h in headers),
            "only": _list(map(_full_name, enums)),
            "skip": _list(skipped),
            "include_dirs": _list(paths.relative(one.root, home) for one in needed if one.root),
            "exclude": _list(missing),
        }
    )


def _list(texts: Iterable[str]) -> list[str] | None:
    own = sorted(set(texts))
    return own if len(", ".join(own)) > _LONGEST_ROW else Row(own) or None


def _blamed(enums: list[EnumDecl], errors: list[Diagnostic]) -> dict[EnumDecl, str]:
    """Those that an error names; or else those in whose header one is; or else all."""
    named, placed = {}, {}
    for one in reversed(errors):
        file, why = one.at and os.path.realpath(one.at.source.name), problem(one)
        for enum in enums:
            if quote(_full_name(enum)) in one.message or quote(enum.title) in one.message:
                named[enum] = why
            elif file == os.path.realpath(enum.file.source.name):
                placed[enum] = why
    return named or placed or dict.fromkeys(enums, problem(errors[0]))


def _why_unlike(scanned: Enum | None, drafted: EnumDraft, listed: Enum) -> str | None:
    if scanned is None:
        return "'scan' does not find it under this name"
    if _members(scanned) != _members(listed):
        return "'scan' reads its members, aliases, sentinels or #ifs otherwise"
    inputs = (table.skeleton.input for table in drafted.imported.tables if table.skeleton)
    if scanned.may_coincide and not all(expressions.is_pure(lex(code)) for code in inputs):
        return "two members may be equal, so a function would work out its input more than once"
    return None


def _members(enum: Enum) -> Hashable:
    """What the header says of each member. The schema gives the rest alike in both forms."""
    return tuple(
        (
            member.identifier,
            enum.by_word[member.canonical].identifier,
            member.condition,
            member.sentinel,
        )
        for member in enum.members
    )
