"""The findings of a plain audit that a change caused. Only the code that it can break is read."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from enumsmith.audit.changed_enums import EnumChange
from enumsmith.audit.changed_files import CodeChange
from enumsmith.audit.checks import Finding
from enumsmith.audit.tree import Outcome, audit_tree
from enumsmith.csource.enumerator_names import name_suffixes, normalised, real_members, sentinels_of
from enumsmith.csource.includes import included_by
from enumsmith.csource.input_files import is_header
from enumsmith.csource.outline import Outline, offsets_of, words_among
from enumsmith.csource.source_file import EnumDecl
from enumsmith.diagnostics import Source
from enumsmith.lists.names import usual_prefix
from enumsmith.lists.places import IGNORE, long_names
from enumsmith.naming import unqualified
from enumsmith.tables import prefilter
from enumsmith.tables.preprocessor import Preprocessor
from enumsmith.tables.source_tree import ReadFile, SourceTree

_WORD = re.compile(r"\w+")
_STRING = re.compile(r'"([^"\n]+)"\s*[,}]')
_FIELD = re.compile(r"\w+\s+(\w+)\s*[;:={]")
_VARIABLE = re.compile(r"\w+(?:\s+const)?[\s&*]+(\w+)")
_SET_OR_BOUNDED = re.compile(r"\b(\w+) *(?:[<>!]=?|=)(?:[ (]*[\w<>]+(?:\)|\(|::|\.|->))*[ (]*\Z")
_SUBSCRIPT = re.compile(r"\w+\s*(?:\[|\.at\()([^\]\n]*)")
_SYNONYM = re.compile(
    r"\s*(?:#\s*define\s+(\w+)\s[^,]*$|using\s+(\w+)\s*=[\w\s:]*;|typedef\s[\w\s:]*\s(\w+);"
    r"|(?:static |inline )*const(?:expr)? (?:std::)?(?:u?int|unsigned|size_t|auto)[\w ]* (\w+) *=)"
)
_MOST_CLUES = 8


class DriftSearch:
    """Gathers the files whose tables a change can have broken, and words that show which functions.

    There are several changes during a merge, and the first is ours.
    """

    def __init__(
        self,
        changes: Sequence[CodeChange],
        enums: Sequence[EnumChange],
        preprocessor: Preprocessor,
        progress: Callable[[str], None],
    ) -> None:
        self.changes = changes
        self.change = change = changes[0]
        self.preprocessor = preprocessor
        self.progress = progress
        self.renamed = {old: new for one in enums for old, new in one.renamed.items()}
        self.files = dict.fromkeys(change.table_files)
        self.headers = dict.fromkeys(change.enum_files)
        self.words = {word for path in change.row_files for word in _WORD.findall(path.stem)}
        self.words |= change.constants
        self._sought: set[str] = set()  # The places of the enums whose tables are all here.
        self._tree: SourceTree | None = None
        # Of the files with a changed table, by name.
        self._former_texts = {
            now.name: change.texts(path)[0] for path in self.files if (now := change.now(path))
        }
        for one in enums:
            self._add_tables_of(one.enum, one.former)

    def new_findings(self) -> list[Finding]:
        """Those that no base has."""
        outcome = self._audit_now()
        # A finding may come from a pair of tables, or from one that was moved.
        names = {one.at.source.name for one in outcome.findings}
        paired = {one.enum for one in outcome.label_sets if one.file_name in names}
        names |= {one.file_name for one in outcome.label_sets if one.enum in paired}
        files = [p for p in self.files if (now := self.change.now(p)) and now.name in names]
        findings = outcome.findings
        for base in self.changes:
            findings = findings and self._absent_at(base, findings, files)
        return findings

    def _absent_at(
        self, base: CodeChange, findings: list[Finding], files: list[Path]
    ) -> list[Finding]:
        tables = {unqualified(finding.table) for finding in findings}
        enums = {unqualified(finding.enum) for finding in findings} - {""}
        changed = {path: source for path in base.code_files if (source := base.before(path))}
        origins = []
        for path in changed:
            before, now = base.texts(path)
            if any(before.count(table) > now.count(table) for table in tables):
                origins.append(path)
            # A header that was moved is known by its new name, which the base did not include.
            if is_header(path.name) and words_among(enums, before):
                self.headers[path] = None
        for one in self._audit([*files, *origins], base.before).findings:
            old = one._replace(members=frozenset(self.renamed.get(m, m) for m in one.members))
            findings = [new for new in findings if not _covers(old, new, changed)]
        return findings

    def _add_tables_of(self, enum: EnumDecl, former: EnumDecl) -> None:
        search = _TableSearch(self.change, enum, former)
        self.files |= dict.fromkeys(search.files())
        self.words |= search.members | search.types | search.counts | search.fields
        self._sought.add(str(enum.at))

    def _audit_now(self) -> Outcome:
        """A changed table may lead to further files, and then all are audited again."""
        while True:
            outcome = self._audit(self.files, self.change.now) if self.files else Outcome()
            has_partners, has_enums = self._add_partners(outcome), self._add_enums(outcome)
            if not (has_partners or has_enums):
                return outcome

    def _audit(self, files: Iterable[Path], read: ReadFile) -> Outcome:
        wanted = {source: path for path in files if (source := read(path))}
        changed = (one for one, path in wanted.items() if path in self.change.blobs)
        in_full = {one for one in changed if _concerns_every_table(*self.change.texts(wanted[one]))}

        def focus(source: Source, code: str) -> bool:
            versions = (text for change in self.changes for text in change.texts(wanted[source]))
            is_changed = len({text.count(code) for text in versions}) > 1
            return is_changed or source in in_full or bool(words_among(self.words, code))

        sources = list(dict.fromkeys([*wanted, *filter(None, map(read, self.headers))]))
        self._tree = tree = SourceTree(sources, self.change.tracked, self.preprocessor, read)
        return audit_tree(tree, wanted, self.progress, focus)

    def _add_partners(self, outcome: Outcome) -> bool:
        """The parser of a changed to-string function may be anywhere, and the reverse."""
        former, count = self._former_texts, len(self._sought)
        for table in (one for one in outcome.label_sets if one.file_name in former):
            first, last = table.words[0].at, table.words[-1].at
            rows = "\n".join(first.source.lines[first.line - 1 : last.line + 1])
            if table.enum not in self._sought and rows not in former[table.file_name]:
                self._sought.add(table.enum)
                self.words.update(word.member for word in table.words)
                # That of a source file has all its tables in that file.
                for enum in self._tree.enums_with(table.words[0].member) if self._tree else ():
                    if str(enum.at) == table.enum:
                        self._add_tables_of(enum, enum)
        return len(self._sought) > count

    def _add_enums(self, outcome: Outcome) -> bool:
        """A file need not include the header of its enum, as with a precompiled one."""
        former, count = self._former_texts, len(self.headers)
        words = {word for file, word in outcome.unpaired if file in former}
        for path, text in self.change.code_with(words).items():
            if is_header(path.name) and "enum" in text:
                statements = "\n".join(Outline(text).enum_statements())
                if words_among(words, statements):
                    self.headers[path] = None
        return len(self.headers) > count


def _covers(old: Finding, new: Finding, changed: dict[Path, Source]) -> bool:
    """Whether a finding of the base says as much, and of the same table."""
    # It is no news that a table which is partial by design lacks one more.
    is_wider = old.is_minor and new.is_minor and not old.members.isdisjoint(new.members)
    is_as_bad = new.is_minor or not old.is_minor
    is_as_wide = new.members <= old.members and new.labels <= old.labels
    if old.kind != new.kind or not (is_wider or (is_as_bad and is_as_wide)):
        return False
    # The table may have been moved out of a file that changed, or renamed in its own.
    if old.at.source.name != new.at.source.name:
        # By name, since a finding from another process has a copy of its source.
        has_changed = any(source.name == old.at.source.name for source in changed.values())
        return old.table == new.table and has_changed
    return old.table == new.table or unqualified(new.table) not in old.at.source.text


def _concerns_every_table(old: str, new: str) -> bool:
    """With another header in the place of one, any of a file's tables may have another enum."""
    is_no_longer_ignored = len(IGNORE.findall(old)) > len(IGNORE.findall(new))
    return is_no_longer_ignored or not {*included_by(old)} <= {*included_by(new)}


class _TableSearch:
    """Finds the files that may have a table of one enum."""

    def __init__(self, change: CodeChange, enum: EnumDecl, former: EnumDecl) -> None:
        self.change = change
        self.enum = enum
        self.members = {*former.by_name, *enum.by_name}
        # A table with fewer rows is partial by design.
        self.half = max(2, min(len(real_members(one)) for one in (enum, former)) // 2)
        self.types = {enum.name, enum.tag, former.name} - {""}
        self.counts = sentinels_of(enum) | {m.name for m in enum.members[-1:] + former.members[-1:]}
        # A list of half of the members surely has one of these, or all but surely if they are many.
        sample = long_names(former.by_name, min(len(former.by_name) // 2 + 1, _MOST_CLUES))
        clues = [] if enum.kind == "class" else [*sample, *self.counts]
        # A macro may paste each enumerator together from the prefix and the rest.
        prefix = "".join(f"{word}_" for word in usual_prefix([*self.members]))
        pasting = change.code_with([f"{prefix}##", f"{prefix} ##"] if prefix else [])
        self.members |= {name.removeprefix(prefix) for name in self.members if pasting}
        self.naming = change.code_with({*self.types, *clues}) | pasting
        # A file may know the type or the count only by another name.
        other_types, other_counts = self._synonyms(self.types), self._synonyms(self.counts)
        self.naming |= change.code_naming(other_types | other_counts)
        self.types |= other_types
        self.counts |= other_counts
        self.fields = {n for text in self.naming.values() for n in self._declared(text, _FIELD)}

    def _synonyms(self, names: set[str]) -> set[str]:
        """The macros, constants and type aliases that a header makes of just one of the names."""
        found = set()
        for text in (text for path, text in self.naming.items() if is_header(path.name)):
            for offset in offsets_of(names, text):
                line = text[text.rfind("\n", 0, offset) + 1 : offset + 200].partition("\n")[0]
                if synonym := _SYNONYM.match(line):
                    found.add(synonym[1] or synonym[2] or synonym[3] or synonym[4])
        return found - names - self.members

    def files(self) -> Iterator[Path]:
        yield from (path for path, text in self.naming.items() if self._has_table(text))
        # These need not name the enum: an array that a field indexes, and one of its names.
        uses = (name + end for name in self.fields for end in ("]", ")]", " - 1]"))
        copies = (f"{sign}{name};" for name in self.fields for sign in ".>")
        for path, text in self.change.code_with([*uses, *copies]).items():
            if _indexes(text, self.fields):
                yield path
        labels = {label for name in self.members for label in name_suffixes(name)}
        header = os.path.basename(self.enum.at.source.name)
        for path, text in self.change.code_with([header]).items():
            if len(labels.intersection(map(normalised, _STRING.findall(text)))) >= self.half:
                yield path

    def _declared(self, text: str, pattern: re.Pattern[str]) -> set[str]:
        matches = (pattern.match(text, offset) for offset in offsets_of(self.types, text))
        return {found[1] for found in matches if found}

    def _has_table(self, text: str) -> bool:
        named = words_among(self.members, text)
        if len(named) >= self.half and prefilter.table_parts(text):
            return True
        bare = () if self.enum.kind == "class" else named
        return _indexes(text, {*self.types, *self.counts, *bare, *self._declared(text, _VARIABLE)})


def _indexes(text: str, words: set[str]) -> bool:
    """Whether one of the words sizes or indexes an array of the file's own."""
    heads = {name: whole.partition("{")[0] for name, whole in prefilter.definitions(text)}
    uses = (_SUBSCRIPT.match(text, offset) for offset in offsets_of(heads.keys(), text))
    used = {word for use in uses if use for word in _WORD.findall(use[1])}
    sizes = {word for head in heads.values() if "array<" in head for word in _WORD.findall(head)}
    # A variable that is bounded by one of the words, or is a copy of one, stands for it.
    offsets = offsets_of(words, text) if used else ()
    others = (_SET_OR_BOUNDED.search(text, max(offset - 60, 0), offset) for offset in offsets)
    return bool((used | sizes) & words) or any(other[1] in used for other in others if other)
