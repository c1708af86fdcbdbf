"""The schema that `import` writes. Each draft is read and planned as `generate` would do it."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path, PureWindowsPath
from typing import Any

import yaml

from enumsmith import naming, targets
from enumsmith.adopt.enum_entry import EnumEntry, Keys, as_yaml, present, short_list
from enumsmith.adopt.selection import Choices, Selection, left_enum
from enumsmith.csource.includes import Header, included_by
from enumsmith.csource.input_files import is_c_or_cpp, is_header, source_on_disk
from enumsmith.csource.source_file import EnumDecl, condition
from enumsmith.diagnostics import (
    Diagnostic,
    Report,
    Source,
    counted,
    error,
    first_few,
    note,
    quote,
    quote_label,
    whole_file,
)
from enumsmith.model import Enum
from enumsmith.schema import annotations, keys
from enumsmith.schema.enums import Purpose
from enumsmith.tables.source_tree import SourceTree
from enumsmith.targets.c.syntax import first_free
from enumsmith.workspace import banner, git, paths
from enumsmith.workspace.files import walk_files

_MOST_NAMED = 10


class SchemaDraft:
    """`name` is the schema's file, if it has one. With `regions`, it has those and no output."""

    def __init__(
        self,
        selection: Selection,
        choices: Choices,
        name: str | None,
        regions: list[str] | str | None,
    ) -> None:
        self.regions = regions
        self.tree = selection.tree
        self.remarks = selection.remarks
        self.project_files = selection.project_files
        self.path = paths.located(name or "enums.yaml")
        in_headers = [enum for enum in choices if is_header(enum.at.source.name)]
        self.cpp = any(enum.file.cpp for enum in in_headers or choices)
        self.entries = [EnumEntry(self._in_language(e), table) for e, table in choices.items()]
        sources = (enum.at.source for enum in choices if not is_header(enum.at.source.name))
        # Only a source file can name its own enums, so the one output can serve one such file.
        self.host = next((one for one in sources if one in selection.named or not in_headers), None)

    def fill(self, may_scan: bool) -> str | None:
        """The text, with each entry that fits. None if the output would have none."""
        for entry in self.entries:
            enum, file = entry.enum, self._file_of(entry.enum)
            can_be_used = self.regions or (is_header(file.path) and enum.scope.public)
            if not (may_scan and can_be_used and self._is_in_project(file)):
                self._list_members(entry)
            elif enum.why_incomplete:
                self._list_members(entry, enum.why_incomplete.text)
            else:
                entry.is_scanned = True
        fitting = set(self._fitting(self.entries))
        self.entries = entries = [entry for entry in self.entries if entry in fitting]
        if all(entry.why_no_output for entry in entries):
            self.remarks += [left_enum(entry.enum, entry.why_no_output or "") for entry in entries]
            return None
        self.remarks += [remark for entry in entries for remark in self._caveats(entry)]
        return self._text(entries, self.regions)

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

    def _list_members(self, entry: EnumEntry, why_not_scanned: str | None = None) -> None:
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
        entry.is_scanned, entry.why_no_output = False, None if self.regions else why

    def _fitting(self, entries: list[EnumEntry]) -> list[EnumEntry]:
        """A draft with errors is split until each has one enum to blame."""
        if len(entries) < 2:
            return self._grown([], entries)
        errors = self._errors(entries)
        if not errors:
            return entries
        files = {os.path.abspath(one.at.source.name) for one in errors if one.at}
        suspects = [entry for entry in entries if self._file_of(entry.enum).path in files]
        others = [entry for entry in entries if self._file_of(entry.enum).path not in files]
        if not (suspects and others):
            half = len(entries) // 2
            others, suspects = entries[:half], entries[half:]
        return self._grown(self._fitting(others), self._fitting(suspects))

    def _grown(self, accepted: list[EnumEntry], more: list[EnumEntry]) -> list[EnumEntry]:
        """With those of `more` that fit beside the accepted ones. One may fit only if listed."""
        errors = self._errors([*accepted, *more]) if more else []
        if not errors:
            return [*accepted, *more]
        if half := len(more) // 2:
            return self._grown(self._grown(accepted, more[:half]), more[half:])
        if more[0].is_scanned:
            self._list_members(more[0], errors[0].message)
            return self._grown(accepted, more)
        self.remarks.append(left_enum(more[0].enum, errors[0].message))
        return accepted

    def _errors(self, entries: list[EnumEntry]) -> list[Diagnostic]:
        """Why these cannot be one schema."""
        report = Report()
        # The markers that the project has already are no fault of these enums.
        file = from_schema(self._file_of(entries[0].enum).path, self.path)
        text = self._text(entries, self.regions and {"paths": file, "exclude": file})
        purpose: Purpose = "marking" if self.regions else "enums"
        schema = targets.READER.read(Source(str(self.path), text), report, purpose=purpose)
        if schema:
            for target in targets.ALL:
                target.plan(schema, report)
        if report.errors or not schema:
            return report.errors
        enums = schema.markable.enums.values() if schema.markable else schema.enums
        read = {enum.full_name: enum for enum in enums}
        if len(read) > len(entries):
            return [Diagnostic(None, "'scan' cannot tell it from another enum by its name")]
        if not all(_is_alike(read.get(entry.enum.full_name), entry) for entry in entries):
            return [Diagnostic(None, "'scan' reads its members, aliases or labels otherwise")]
        return []

    def _text(self, entries: list[EnumEntry], regions: object) -> str:
        names = _entry_names(entries)
        listed = [entry.enum for entry in entries if not entry.is_scanned]
        namespaces = {_namespace(enum, names[enum]) for enum in listed}
        shared = namespaces.pop() if len(namespaces) == 1 else ""
        enums = {names[one.enum]: self._keys_of(one, names[one.enum], shared) for one in entries}
        top = {
            "version": int(keys.VERSION),
            "language": "c++17" if self.cpp else "c",
            "namespace": shared or None,
            "scan": self._scan([entry.enum for entry in entries if entry.is_scanned]),
            "enums": {name: own for name, own in enums.items() if own} or None,
            "regions": regions or None,
            "outputs": None if regions else {self.output_name: {"emit": _items(entries, names)}},
        }
        return as_yaml(present(top))

    def _keys_of(self, entry: EnumEntry, name: str, shared_namespace: str) -> Keys:
        if entry.is_scanned:
            comments = annotations.of_header(self._file_of(entry.enum), [entry.enum]).values()
            is_described = entry.table is None and any(one.found for one in comments)
            return {} if is_described else entry.scanned_keys()
        own = _namespace(entry.enum, name)
        file = self._file_of(entry.enum)
        external = self._spelling(file) if is_header(file.path) else True
        numbered = self._is_numbered(entry.enum)
        listed = entry.listed_keys(external, cpp=self.cpp, numbered=numbered)
        return listed if own == shared_namespace else {"namespace": own, **listed}

    def _is_numbered(self, enum: EnumDecl) -> bool:
        """Numbers that rest on -D, or on this machine's headers, may differ in another build."""
        as_written = (one for one in self.tree.enums_in(self._file_of(enum)) if one.at == enum.at)
        is_certain = any(not (one.why_no_numbers or one.why_incomplete) for one in as_written)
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
        scan = {
            "paths": [from_schema(header.path, self.path) for header in headers],
            "only": only,
            "include_dirs": include_dirs,
            "exclude": absent,
        }
        return {key: short_list(values) for key, values in scan.items() if values}

    def _caveats(self, entry: EnumEntry) -> Iterator[Diagnostic]:
        enum, table = entry.enum, entry.table
        title, at = quote(enum.title), (table or enum).at
        if unlabelled := entry.unlabelled:
            names = first_few(unlabelled, _MOST_NAMED)
            message = f"{counted(len(unlabelled), 'member')} of {title} got no label: {names}"
            yield note(at, message, "to give one a label, remove its 'unlabelled: true'")
        for name, texts in entry.texts.items():
            if table and not table.parses and len(texts) > 1:
                label, other = map(quote_label, texts[:2])
                message = f"{name} has the label {label}, and not {other}"
                yield note(at, message, "the table gives both, under an #if or for an alias")
        if self.regions and not entry.is_scanned:
            message = (
                f"the lists of {title} follow the schema, which does not see a new member here"
            )
            yield note(enum.at, message, "add each new member to its 'values' too")
        elif entry.why_no_output:
            yield note(enum.at, f"the output leaves out {title}: {entry.why_no_output}")
        elif not self.regions and (repeated := entry.repeated_label()) is not None:
            label = quote_label(repeated)
            yield note(at, f"{title} gets no parser, since two members have the label {label}")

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
            is_bare = spelling[0] != '"' and "/" not in spelling
            is_sure = not is_bare or folder in tree.preprocessor.include_dirs
            if file.includes[spelling] in own and is_sure:
                folders.add(folder)
    names = sorted(name[1:-1] for name in absent if name[0] == '"')
    return sorted({from_schema(folder, schema) for folder in folders}), names


def _entry_names(entries: list[EnumEntry]) -> dict[EnumDecl, str]:
    """Without its namespace, unless another enum's name ends in the same way."""
    endings = Counter(tail for entry in entries for tail in naming.tails(entry.enum.full_name))
    enums = (entry.enum for entry in entries)
    return {enum: enum.title if endings[enum.title] == 1 else enum.full_name for enum in enums}


def _namespace(enum: EnumDecl, entry_name: str) -> str:
    return "::".join(enum.scope.namespace) if entry_name == enum.title else ""


def _items(entries: list[EnumEntry], names: dict[EnumDecl, str]) -> list[str | Keys]:
    """Enums that need the same options share one item."""
    groups: dict[tuple[str, str | None, str | None], list[str]] = {}
    served = [entry for entry in entries if not entry.why_no_output]
    for entry in served or entries:  # A draft needs an output in order to be tried.
        # A scanned enum needs no option. A switch would not compile if two members were equal.
        test = None if entry.is_scanned else condition(entry.enum.branches)
        strategy = None if entry.is_scanned or entry.enum.are_distinct else "chain"
        groups.setdefault(("to_string", test, strategy), []).append(names[entry.enum])
        if entry.repeated_label() is None:
            groups.setdefault(("from_string", test, None), []).append(names[entry.enum])
    items: list[str | Keys] = []
    for (item, test, strategy), covered in groups.items():
        chosen = None if len(covered) == len(entries) else short_list(covered)
        options = present({"for": chosen, "if": test, "strategy": strategy})
        items.append({item: options} if options else item)
    return items


def _is_alike(read: Enum | None, entry: EnumEntry) -> bool:
    """Whether each member that has a label in the table prints as that."""
    members = {member.identifier: member for member in read.members} if read else {}
    if not read or not members.keys() >= entry.enum.by_name.keys():
        return False
    labels = entry.labels.items() if entry.table else ()
    canonical = {name: read.by_word[member.canonical] for name, member in members.items()}
    return all(read.labels.text(canonical[name]) == text for name, text in labels)


def check_overwrite(name: str, new: str, inputs: Sequence[str]) -> None:
    """Raises Error if code in use would lose a function, or get other labels.

    The old schema may hold the only copy of a table.
    """
    schema = paths.located(name)
    before, after = {}, _outputs(new, schema)
    with suppress(OSError):
        before = _outputs(schema.read_text(encoding="utf-8", errors="replace"), schema)
    folders = {Path(os.path.realpath(p if os.path.isdir(p) else Path(p).parent)) for p in inputs}
    folders |= {schema.parent, Path.cwd()}
    candidates = {*before, *after}
    if paths.is_file(schema) and not before:  # It is damaged, so only the banners can tell.
        candidates.update(_files_around(folders))
    own = {path for path in candidates if banner.schema_of_file(path, path) == schema}
    kept = {path for path in before.keys() & after.keys() if before[path] <= after[path]}
    lost = own - kept
    folders |= {path.parent for path in lost}
    if lost and (use := next(_uses(lost, own, folders), None)):
        hint = "give -o the name of a new schema; a project can have many"
        raise error(whole_file(name), f"cannot replace a schema whose code is in use: {use}", hint)


def _outputs(text: str, schema: Path) -> dict[Path, set[tuple[Any, ...]]]:
    """What each file defines. The schema need not be valid any longer."""
    found = {}
    try:
        top = yaml.load(text, yaml.BaseLoader)
        for name, output in top["outputs"].items():
            for file in filter(None, [name, output.get("header")]):
                path = os.path.normpath(schema.parent / top.get("output_dir", "") / file)
                items = output.get("emit", ())
                found[paths.located(path)] = {d for item in items for d in _defined(item, top)}
    except (yaml.YAMLError, AttributeError, LookupError, TypeError, RecursionError):
        return {}
    return found


def _defined(item: Any, top: Any) -> Iterator[tuple[Any, ...]]:
    """Each function of an item, with all that the schema says of its enum."""
    kind, options = item.copy().popitem() if isinstance(item, dict) else (item, {})
    scan = top.get("scan")
    # Without `only`, it is not known here which enums a scan gives.
    only = _list(scan.get("only", "*") if isinstance(scan, dict) else "*") if scan else []
    entries = {naming.unqualified(name): own for name, own in top.get("enums", {}).items()}
    for enum in _list(options.get("for", [*entries, *only])):
        name = naming.unqualified(enum)
        yield kind, options.get("signature"), options.get("name"), name, repr(entries.get(name))


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _uses(lost: set[Path], own: set[Path], folders: set[Path]) -> Iterator[str]:
    for path in sorted(lost):
        if not is_header(path.name):
            yield f"{paths.shown(path)} is generated from it, and may be in the build"
    names = {path.name: paths.shown(path) for path in lost}
    for path in _files_around(folders):
        source = source_on_disk(path) if path not in own and is_c_or_cpp(path.name) else None
        for spelling in included_by(source.text) if source else ():
            if output := names.get(PureWindowsPath(spelling[1:-1]).name):
                yield f"{paths.shown(path)} includes {output}, which is generated from it"


def _files_around(folders: set[Path]) -> Iterator[Path]:
    """Those of each folder's git work tree, or else of the folder."""
    roots = {git.top_of(folder) or folder for folder in folders}
    for root in sorted(root for root in roots if roots.isdisjoint(root.parents)):
        yield from map(Path, walk_files(root, is_left_out=Path.is_symlink))
