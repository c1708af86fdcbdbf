"""The schema that `import` writes. Each draft is read and planned as `generate` would do it."""

import os
import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from enumsmith import naming, targets
from enumsmith.adopt.enum_entry import EnumEntry, Keys, as_yaml, present, short_list
from enumsmith.adopt.selection import Choice, left_enum
from enumsmith.csource.includes import Header
from enumsmith.csource.input_files import is_header
from enumsmith.csource.source_file import EnumDecl, condition
from enumsmith.diagnostics import (
    Diagnostic,
    Report,
    Source,
    counted,
    first_few,
    note,
    quote,
    quote_label,
)
from enumsmith.model import Enum
from enumsmith.schema import annotations, keys
from enumsmith.schema.enums import Purpose
from enumsmith.tables.source_tree import SourceTree
from enumsmith.targets.c.syntax import first_free
from enumsmith.workspace import banner, paths

_MOST_NAMED = 10


class Part(NamedTuple):
    """One enum of a draft."""

    entry: EnumEntry
    is_scanned: bool
    why_no_output: str | None

    @property
    def enum(self) -> EnumDecl:
        return self.entry.enum


class SchemaDraft:
    """`name` is the schema's file, if it has one. `project_files` are git's, if it has any.

    With `regions`, the schema has those in place of an output.
    """

    def __init__(
        self,
        tree: SourceTree,
        choices: Sequence[Choice],
        name: str | None,
        project_files: set[Path] | None,
        named: Sequence[Source],
        regions: list[str] | str | None,
    ) -> None:
        self.regions = regions
        self.tree = tree
        self.path = paths.located(name or "enums.yaml")
        self.project_files = project_files
        headers = [choice for choice in choices if is_header(choice.enum.at.source.name)]
        self.cpp = any(choice.enum.file.cpp for choice in headers or choices)
        self.entries = [EnumEntry(self._in_language(enum), table) for enum, table in choices]
        sources = {c.enum.at.source: None for c in choices if not is_header(c.enum.at.source.name)}
        # Only a source file can name its own enums, so the one output can serve one such file.
        self.host = next((one for one in sources if one in named or not headers), None)
        self.parts: list[Part] = []
        self.remarks: list[Diagnostic] = []

    def fill(self, may_scan: bool) -> str | None:
        """The text, with each enum that fits. None if the output would have none."""
        parts = [self._part(entry, may_scan) for entry in self.entries]
        fitting = {part.entry: part for part in self._fitting(parts)}
        self.parts = [fitting[entry] for entry in self.entries if entry in fitting]
        if all(part.why_no_output for part in self.parts):
            self.remarks += [left_enum(part.enum, part.why_no_output or "") for part in self.parts]
            return None
        self.remarks += [remark for part in self.parts for remark in self._caveats(part)]
        return self._text(self.parts, self.regions)

    def _in_language(self, enum: EnumDecl) -> EnumDecl:
        """C++ gives an enum in a struct a longer name than C does."""
        if enum.file.cpp or not self.cpp:
            return enum
        again = self.tree.enums_in(self._file_of(enum), cpp=True)
        return next((one for one in again if one.at == enum.at and one.path != enum.path), enum)

    def _file_of(self, enum: EnumDecl) -> Header:
        return self.tree.files[enum.at.source]

    def _is_in_project(self, file: Header) -> bool:
        """Whether every checkout has it, be it in a submodule."""
        path = paths.located(file.path)
        if self.project_files is None:
            return path.is_relative_to(Path.cwd())
        return not self.project_files.isdisjoint((path, *path.parents))

    def _part(self, entry: EnumEntry, may_scan: bool) -> Part:
        enum = entry.enum
        file = self._file_of(enum)
        can_be_used = self.regions or (is_header(file.path) and enum.scope.public)
        if may_scan and can_be_used and self._is_in_project(file):
            doubt = enum.why_incomplete
            return self._listed(entry, doubt.text) if doubt else Part(entry, True, None)
        return self._listed(entry)

    def _listed(self, entry: EnumEntry, why_not_scanned: str | None = None) -> Part:
        enum, why = entry.enum, None
        if why_not_scanned:
            message = f"{quote(enum.title)} is listed, and not scanned: {why_not_scanned}"
            self.remarks.append(note(enum.at, message))
        if not enum.scope.public:
            why = "it is private or protected"
        elif not (is_header(enum.at.source.name) or enum.at.source is self.host):
            why = "only its own source file can name it"
        elif enum.scope.doubts:
            why = enum.scope.doubts[0].text
        return Part(entry, False, None if self.regions else why)

    def _fitting(self, parts: list[Part]) -> list[Part]:
        """A draft with errors is split until each has one enum to blame."""
        if len(parts) < 2:
            return self._grown([], parts)
        errors = self._errors(parts)
        if not errors:
            return parts
        files = {os.path.abspath(one.at.source.name) for one in errors if one.at}
        suspects = [part for part in parts if self._file_of(part.enum).path in files]
        others = [part for part in parts if self._file_of(part.enum).path not in files]
        if not (suspects and others):
            half = len(parts) // 2
            others, suspects = parts[:half], parts[half:]
        return self._grown(self._fitting(others), self._fitting(suspects))

    def _grown(self, accepted: list[Part], more: list[Part]) -> list[Part]:
        """With those of `more` that fit beside the accepted ones. One may fit only if listed."""
        errors = self._errors([*accepted, *more]) if more else []
        if not errors:
            return [*accepted, *more]
        if half := len(more) // 2:
            return self._grown(self._grown(accepted, more[:half]), more[half:])
        if more[0].is_scanned:
            return self._grown(accepted, [self._listed(more[0].entry, errors[0].message)])
        self.remarks.append(left_enum(more[0].enum, errors[0].message))
        return accepted

    def _errors(self, parts: list[Part]) -> list[Diagnostic]:
        """Why these cannot be one schema."""
        if all(part.why_no_output for part in parts):  # A schema needs an output.
            parts = [part._replace(why_no_output=None) for part in parts]
        report = Report()
        # The markers that the project has already are no fault of these enums.
        file = from_schema(self._file_of(parts[0].enum).path, self.path)
        text = self._text(parts, self.regions and {"paths": file, "exclude": file})
        purpose: Purpose = "marking" if self.regions else "enums"
        schema = targets.READER.read(Source(str(self.path), text), report, purpose=purpose)
        if schema:
            for target in targets.ALL:
                target.plan(schema, report)
        if report.errors or not schema:
            return report.errors
        enums = schema.markable.enums.values() if schema.markable else schema.enums
        read = {enum.full_name: enum for enum in enums}
        if len(read) > len(parts):
            return [Diagnostic(None, "'scan' cannot tell it from another enum by its name")]
        if not all(_is_alike(read.get(part.enum.full_name), part.entry) for part in parts):
            return [Diagnostic(None, "'scan' reads its members, aliases or labels otherwise")]
        return []

    def _text(self, parts: list[Part], regions: object) -> str:
        names = _entry_names(parts)
        listed = [part.enum for part in parts if not part.is_scanned]
        namespaces = {_namespace(enum, names[enum]) for enum in listed}
        shared = namespaces.pop() if len(namespaces) == 1 else ""
        enums = {names[part.enum]: self._entry(part, names[part.enum], shared) for part in parts}
        top = {
            "version": int(keys.VERSION),
            "language": "c++17" if self.cpp else "c",
            "namespace": shared or None,
            "scan": self._scan([part.enum for part in parts if part.is_scanned]),
            "enums": {name: entry for name, entry in enums.items() if entry} or None,
            "regions": regions or None,
            "outputs": None if regions else {self.output_name: {"emit": _items(parts, names)}},
        }
        return as_yaml(present(top))

    def _entry(self, part: Part, name: str, shared_namespace: str) -> Keys:
        if part.is_scanned:
            comments = annotations.of_header(self._file_of(part.enum), [part.enum]).values()
            is_described = part.entry.table is None and any(one.found for one in comments)
            return {} if is_described else part.entry.scanned_keys()
        own = _namespace(part.enum, name)
        file = self._file_of(part.enum)
        external = self._spelling(file) if is_header(file.path) else True
        listed = part.entry.listed_keys(
            external, cpp=self.cpp, numbered=self._is_numbered(part.enum)
        )
        return listed if own == shared_namespace else {"namespace": own, **listed}

    def _is_numbered(self, enum: EnumDecl) -> bool:
        """Numbers that rest on -D, or on this machine's headers, may differ in another build."""
        as_written = self.tree.enums_in(self._file_of(enum))
        is_certain = any(
            e.at == enum.at and not (e.why_no_numbers or e.why_incomplete) for e in as_written
        )
        return is_certain and not self.tree.preprocessor.defines

    def _spelling(self, file: Header) -> str:
        """How the output includes the header of a listed enum."""
        if not self._is_in_project(file):
            folders = [*self.tree.preprocessor.include_dirs, *self._system_dirs]
            inside = [folder for folder in folders if Path(file.path).is_relative_to(folder)]
            if inside:
                return f"<{paths.relative(file.path, max(inside, key=len))}>"
        return from_schema(file.path, self.path)

    @cached_property
    def _system_dirs(self) -> list[str]:
        return self.tree.preprocessor.system_dirs()

    def _scan(self, enums: list[EnumDecl]) -> Keys | None:
        headers = list(dict.fromkeys(map(self._file_of, enums)))
        if not headers:
            return None
        include_dirs, absent = include_keys(self.tree, headers, self._is_in_project, self.path)
        # `only` matches the end of a name, so one that is also the end of another gets a root.
        others = (enum.full_name for header in headers for enum in self.tree.enums_in(header))
        endings = {tail for name in others for tail in naming.tails(name)[1:]}
        only = ["::" * (enum.full_name in endings) + enum.full_name for enum in enums]
        return present(
            {
                "paths": short_list([from_schema(header.path, self.path) for header in headers]),
                "only": short_list(only),
                "include_dirs": short_list(include_dirs),
                "exclude": short_list(absent),
            }
        )

    def _caveats(self, part: Part) -> list[Diagnostic]:
        remarks, enum = _label_caveats(part), part.enum
        title, at = quote(enum.title), (part.entry.table or enum).at
        if self.regions and not part.is_scanned:
            message = (
                f"the lists of {title} follow the schema, which does not see a new member here"
            )
            remarks.append(note(enum.at, message, "add each new member to its 'values' too"))
        elif part.why_no_output:
            remarks.append(note(enum.at, f"the output leaves out {title}: {part.why_no_output}"))
        elif not self.regions and (repeated := part.entry.repeated_label()) is not None:
            label = quote_label(repeated)
            remarks.append(
                note(at, f"{title} gets no parser, since two members have the label {label}")
            )
        return remarks

    @cached_property
    def output_name(self) -> str:
        """One that no file has, unless this schema made that file."""
        stem = re.sub(r"[^\w.-]", "_", self.path.stem, flags=re.ASCII)
        suffix = ".hpp" if self.cpp else ".h"

        def is_taken(name: str) -> bool:
            path = self.path.parent / (name + suffix)
            return os.path.lexists(path) and banner.schema_of_file(path, path) != self.path

        return first_free(f"{stem}_gen", is_taken) + suffix


def from_schema(path: str, schema: Path) -> str:
    return paths.in_text(paths.relative(str(paths.located(path)), schema.parent))


def include_keys(
    tree: SourceTree, headers: list[Header], is_in_project: Callable[[Header], bool], schema: Path
) -> tuple[list[str], list[str]]:
    """A scan's `include_dirs`, and the includes to `exclude` so that no run warns of them."""
    reached = {file for header in headers for file in (header, *header.reached)}
    own = set(filter(is_in_project, reached))
    folders: set[str] = set()
    absent: set[str] = set()
    for file in own:
        absent.update(file.missing, (name for name, to in file.includes.items() if to not in own))
        for spelling, folder in file.include_dirs():
            # A bare <name.h> may be the system's, though the project has a file of that name.
            is_sure = (
                spelling[0] == '"' or "/" in spelling or folder in tree.preprocessor.include_dirs
            )
            if file.includes[spelling] in own and is_sure:
                folders.add(folder)
    names = sorted(name[1:-1] for name in absent if name[0] == '"')
    return sorted({from_schema(folder, schema) for folder in folders}), names


def _entry_names(parts: list[Part]) -> dict[EnumDecl, str]:
    """Without its namespace, unless another enum's name ends in the same way."""
    endings = Counter(tail for part in parts for tail in naming.tails(part.enum.full_name))
    enums = (part.enum for part in parts)
    return {enum: enum.title if endings[enum.title] == 1 else enum.full_name for enum in enums}


def _namespace(enum: EnumDecl, entry_name: str) -> str:
    return "::".join(enum.scope.namespace) if entry_name == enum.title else ""


def _items(parts: list[Part], names: dict[EnumDecl, str]) -> list[str | Keys]:
    """Enums that need the same options share one item."""
    groups: dict[tuple[str, str | None, str | None], list[str]] = {}
    for part in (part for part in parts if not part.why_no_output):
        # A scanned enum needs no option. A switch would not compile if two members were equal.
        test = None if part.is_scanned else condition(part.enum.branches)
        strategy = None if part.is_scanned or part.enum.are_distinct else "chain"
        groups.setdefault(("to_string", test, strategy), []).append(names[part.enum])
        if part.entry.repeated_label() is None:
            groups.setdefault(("from_string", test, None), []).append(names[part.enum])
    items: list[str | Keys] = []
    for (item, test, strategy), covered in groups.items():
        chosen = None if len(covered) == len(parts) else short_list(covered)
        options = present({"for": chosen, "if": test, "strategy": strategy})
        items.append({item: options} if options else item)
    return items


def _is_alike(read: Enum | None, entry: EnumEntry) -> bool:
    """Whether each member that has a label in the table prints as that."""
    members = {member.identifier: member for member in read.members} if read else {}
    if not read or not members.keys() >= entry.enum.by_name.keys():
        return False
    labels = entry.labels.items() if entry.table else ()
    return all(
        read.labels.text(read.by_word[members[name].canonical]) == text for name, text in labels
    )


def _label_caveats(part: Part) -> list[Diagnostic]:
    entry, title, remarks = part.entry, quote(part.enum.title), []
    at = entry.table.at if entry.table else part.enum.at
    if unlabelled := entry.unlabelled:
        names = first_few(unlabelled, _MOST_NAMED)
        message = f"{counted(len(unlabelled), 'member')} of {title} got no label: {names}"
        remarks.append(note(at, message, "to give one a label, remove its 'unlabelled: true'"))
    if entry.table and not entry.table.parses:
        for name, (label, *others) in entry.texts.items():
            if others:
                message = (
                    f"{name} has the label {quote_label(label)}, and not {quote_label(others[0])}"
                )
                remarks.append(
                    note(at, message, "the table gives both, under an #if or for an alias")
                )
    return remarks
