"""Text to model: YAML nodes, then the keys, then the checks."""

import os
import posixpath
import re
from collections.abc import Callable, Sequence
from pathlib import PurePath
from typing import TYPE_CHECKING

from enumsmith.diagnostics import Error, Position, Report, Source, error, quote, whole_file
from enumsmith.model import Enum, Markable, Output, Schema, is_per_header
from enumsmith.schema import keys, rules, yaml_nodes
from enumsmith.schema.columns import named_types
from enumsmith.schema.enums import Purpose, Uses, build_enums, check_spellings
from enumsmith.schema.language import DeclaringLanguage, EnumsByName, Language, output_names
from enumsmith.schema.shapes import Entry, Fields, Json
from enumsmith.schema.yaml_nodes import Mapping, Node, Pair, pairs_of, value_of
from enumsmith.workspace.views import DISK, DiskView

if TYPE_CHECKING:
    from enumsmith.schema.regions import UnresolvedFile
    from enumsmith.schema.scan import Scanner


class SchemaReader:
    def __init__(self, host: DeclaringLanguage, languages: tuple[Language, ...]) -> None:
        self.host = host
        self.languages = languages
        self.by_suffix = {suffix: one for one in languages for suffix in one.suffixes}
        self.keys = keys.of_schema(host, languages)

    def json_schema(self) -> Json:
        return keys.json_schema(self.host, self.languages)

    def read(
        self,
        source: Source,
        report: Report,
        view: DiskView = DISK,
        purpose: Purpose = "enums",
        sought: Sequence[str] = (),
        include_dirs: Sequence[str] = (),
    ) -> Schema | None:
        """The schema, or None if it has errors. All that can be found go to `report`.

        `sought` are names of enums or families, to be taken as if markers gave them.
        `include_dirs` are searched after the schema's own.
        """
        errors_before = report.error_count
        try:
            root = yaml_nodes.parse(source, report)
            _check_format(root)
        except Error as failure:
            report.absorb(failure)
            return None
        builder = _Builder(self, root, "enums" if purpose == "data" else purpose, view, report)
        schema = builder.build(dict.fromkeys(sought, whole_file(source.name)), include_dirs)
        if not schema or report.error_count > errors_before:
            return None
        if builder.scanner and purpose != "data":
            for language in self.languages:
                language.give_way(schema, builder.scanner.includes.functions, report)
        return schema

    def language_of(self, output: Entry) -> Language | None:
        for language in self.languages:
            if language.key in output.fields.keys:
                return language
        if output.fields.get("fragment"):
            return self.languages[0]
        return self.by_suffix.get(posixpath.splitext(output.name)[1])


class _Builder:
    """Builds the model of one schema."""

    def __init__(
        self, reader: SchemaReader, root: Node, purpose: Purpose, view: DiskView, report: Report
    ) -> None:
        self.reader = reader
        self.purpose = purpose
        self.view = view
        self.report = report
        self.entries = pairs_of(value_of(root, "enums"))
        root, self.additions = _without_additions(root)
        self.top: Fields = reader.keys.read(root, "the schema", report)
        self.outputs: list[Entry] = [] if purpose == "copies" else self.top.get("outputs", [])
        # The items that cover enums, by the names of the outputs that have any.
        self.items = {one.name: own for one in self.outputs if (own := self._enum_items(one))}
        self.scanner: Scanner | None = None
        self.enums = EnumsByName()

    def build(self, sought: dict[str, Position], include_dirs: Sequence[str]) -> Schema | None:
        top, file = self.top, self.top.at.source.name
        if "language" in top.keys and "language" not in top:
            return None  # Most checks depend on it.
        self._check_needed_keys()
        marked, has_file = self._marked_files()
        if "scan" in top.keys:
            markers = {pair.opener.name: pair.opener.at for one in marked for pair in one.pairs}
            self.scanner = self._scan(self._uses(markers | sought), include_dirs)
            if not self.scanner:
                return None
        scanned = self.scanner.enums if self.scanner else {}
        self.enums = build_enums(top, scanned, self.reader.host, self.report)
        outputs, complete = self._build_outputs()
        schema = Schema(
            file,
            os.fsencode(PurePath(file).stem).decode(errors="replace"),  # In any locale.
            top.get("namespace", ""),
            top.get("output_dir", ""),
            top.get("format", True),
            top.get("optimize", "speed"),
            tuple(enum for enum in self.enums.values() if enum and not enum.why_unreachable),
            tuple(outputs),
            self.scanner.inputs if self.scanner else None,
            tuple(one.resolved(self._find_enum, self.report) for one in marked),
            self._markable(sought, has_file) if self.purpose == "marking" else None,
            tuple(filter(is_per_header, output_names(top))),
        )
        self._check(schema, complete)
        return schema

    def _enum_items(self, output: Entry) -> list[Entry]:
        """An output with a template has no items, and says `for` itself."""
        language = self.reader.language_of(output)
        items = output.fields.values("emit")
        if not (items and language):
            return [*items] or [output]
        return [item for item in items if language.covers_enums(item)]

    def _check_needed_keys(self) -> None:
        top = self.top
        if top.has_errors:  # An unknown key is most likely the missing one, misspelt.
            return
        needs_enums = self.items or not self.outputs or "regions" in top
        if needs_enums and not ("enums" in top or "scan" in top):
            hint = "name the headers that hold the enums under 'scan', or list them under 'enums'"
            self.report.error(top.at, "the schema needs the key 'enums' or 'scan'", hint)
        if not ("outputs" in top or "regions" in top):
            hint = "name the files to write under 'outputs', or those with markers under 'regions'"
            self.report.error(top.at, "the schema needs the key 'outputs' or 'regions'", hint)

    def _marked_files(self) -> "tuple[list[UnresolvedFile], Callable[[str], bool] | None]":
        """Also a test of whether `regions` has a file."""
        if self.purpose in ("outputs", "enums") or "regions" not in self.top:
            return [], None
        from enumsmith.schema.regions import MarkedFileFinder

        errors_before = self.report.error_count
        finder = MarkedFileFinder(self.top, self.view, self.report)
        files = finder.files()
        if not files and self.purpose != "marking" and self.report.error_count == errors_before:
            hint = "run 'enumsmith mark', or put markers around a list yourself"
            self.report.warning(self.top.keys["regions"], "found no marker in these files", hint)
        return [file.copies() for file in files] if self.purpose == "copies" else files, finder.has

    def _uses(self, markers: dict[str, Position]) -> Uses:
        items = [item for own in self.items.values() for item in own]
        added = {key.text for key, _ in self.additions}
        patterns = {name for name in added if "*" in name}
        return Uses(
            every_enum=any("for" not in item.fields.keys for item in items),
            needs_an_enum=not all(map(is_per_header, self.items)),
            by_outputs={name for item in items for name in item.fields.values("for")},
            by_regions={name for name in markers if "*" not in name},
            by_entries=set() if self.purpose == "copies" else added - patterns,
            patterns=patterns,
            by_columns={name for _, node in self.entries.values() for name in named_types(node)},
            families={name: at for name, at in markers.items() if "*" in name},
            has_regions="regions" in self.top.keys,
            purpose=self.purpose,
        )

    def _scan(self, uses: Uses, include_dirs: Sequence[str]) -> "Scanner | None":
        from enumsmith.schema.scan import Scanner

        scan, standard = self.top.get("scan"), self.top.get("language")
        if scan is None or scan.has_errors or None in scan.get("paths"):
            return None
        standards = {
            output.fields.get("language", standard)
            for output in self.top.get("outputs", [])
            if self.reader.language_of(output) is self.reader.languages[0]
        }
        has_cpp = (standards or {standard}) != {"c"}
        scanner = Scanner(self.top, self.reader.host, uses, include_dirs, self.view, self.report)
        return scanner if scanner.run(self.additions, has_cpp) else None

    def _build_outputs(self) -> tuple[list[Output], bool]:
        """Also whether they have all their items."""
        outputs, complete = [], True
        for entry in self.outputs:
            if entry.name in self.items and not self.enums:
                continue
            output = self._output(entry)
            complete &= len(entry.fields.get("emit", [None])) == len(output.items if output else ())
            if output and self.scanner and is_per_header(output.name):
                outputs += self.scanner.split(output)
            elif output:
                outputs.append(output)
        return outputs, complete

    def _output(self, entry: Entry) -> Output | None:
        name = quote(entry.name)
        if problem := rules.file_name(entry.name):
            self.report.error(entry.at, f"the output {name} {problem[0]}", problem[1])
            return None
        language = self.reader.language_of(entry)
        if language is None:
            message = f"the suffix of {name} does not say what kind of file it is"
            suffixes = " ".join(self.reader.by_suffix)
            hint = f"end its name in one of {suffixes}, or add 'template' or 'fragment: true'"
            self.report.error(entry.at, message, hint)
            return None
        _check_header_placeholder(entry, "scan" in self.top.keys, self.report)
        return language.output(entry, self.top.get("language"), self.enums, self.report)

    def _find_enum(self, name: str, at: Position) -> Enum | None:
        """The enum that a marker names."""
        name = self.scanner.families.get(name, name) if self.scanner else name
        if self.enums.knows(name):
            return self.enums.find(name, at, self.report)
        if self.purpose == "copies":
            return None
        if self.scanner:
            self.scanner.picker.report_absent(name, at)
        else:
            self.report.unknown(at, f"the schema has no enum {quote(name)}", name, self.enums.names)
        return None

    def _markable(
        self, sought: dict[str, Position], has_file: Callable[[str], bool] | None
    ) -> Markable:
        named = [enum for name, at in sought.items() if (enum := self._find_enum(name, at))]
        unusable = [key.removeprefix("::") for key, enum in self.enums.items() if not enum]
        return Markable(self.enums.by_marker_name(), named, unusable, has_file)

    def _check(self, schema: Schema, complete: bool) -> None:
        for item in (item for output in schema.outputs for item in output.items):
            for enum in (enum for enum in item.mentioned if enum.why_unreachable):
                message = f"no output can use {quote(enum.title)}, because {enum.why_unreachable}"
                self.report.error(item.place("for"), message, "a region can")
        if self.scanner:
            self.scanner.check_outputs(schema.outputs)
        check_spellings(schema, self.report)
        for language in self.reader.languages:
            language.check(schema, complete, self.report)


def _check_header_placeholder(output: Entry, has_scan: bool, report: Report) -> None:
    """No two of the outputs of `$header` may share a file or an include guard."""
    name, at, fields = output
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


def _without_additions(root: Node) -> tuple[Node, list[Pair]]:
    """Takes out the entries that add to scanned enums, to be read with the headers' comments."""
    pairs, entries = pairs_of(root), value_of(root, "enums")
    if "scan" not in pairs or not isinstance(entries, Mapping):
        return root, []
    additions = [pair for pair in entries.pairs if not value_of(pair[1], "values")]
    if listed := [pair for pair in entries.pairs if value_of(pair[1], "values")]:
        pairs["enums"] = pairs["enums"][0], Mapping(entries.at, listed)
    else:
        del pairs["enums"]
    return Mapping(root.at, list(pairs.values())), additions


def _check_format(root: Node) -> None:
    """Refuse at once what is not this version of the format: its other errors would mislead."""
    if not pairs_of(root).keys() & {"enums", "outputs", "regions"}:
        message = "this YAML file is no enumsmith schema: it has no 'enums', 'outputs' or 'regions'"
        hint = "name the schemas one by one, or keep other YAML files out of their folder"
        raise error(root.at, message, hint)
    version = value_of(root, "version")
    number = version.text if isinstance(version, yaml_nodes.Scalar) else ""
    if version and re.fullmatch(r"[0-9]{1,9}", number) and int(number) > int(keys.VERSION):
        message = f"the schema is version {number}, and this enumsmith reads version {keys.VERSION}"
        raise error(version.at, message, "upgrade enumsmith")
