"""The findings of a plain audit that a change caused. Only the code that it can break is read."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from pathlib import Path

from enumsmith.audit.changed_enums import EnumChange
from enumsmith.audit.changed_files import CodeChange
from enumsmith.audit.findings import Finding
from enumsmith.audit.tree import Outcome, audit_tree
from enumsmith.csource.enumerator_names import name_suffixes, normalised, real_members, sentinels_of
from enumsmith.csource.input_files import is_header
from enumsmith.csource.outline import Outline, offsets_of, words_among
from enumsmith.diagnostics import Source
from enumsmith.naming import unqualified
from enumsmith.tables import prefilter
from enumsmith.tables.preprocessor import Preprocessor
from enumsmith.tables.source_tree import ReadFile, SourceTree

_WORD = re.compile(r"\w+")
_STRING = re.compile(r'"([^"\n]+)"\s*[,}]')
_FIELD = re.compile(r"\w+\s+(\w+)\s*[;:={]")
_VARIABLE = re.compile(r"\w+(?:\s+const)?[\s&*]+(\w+)")
_SET_OR_BOUNDED = re.compile(r"\b(\w+) *(?:[<>!]=?|=)(?:[ (]*[\w<>]+(?:\)|\(|::))*[ (]*\Z")
_SUBSCRIPT = re.compile(r"\w+\s*(?:\[|\.at\()([^\]\n]*)")
_MOST_CLUES = 8


def new_drifts(
    changes: Sequence[CodeChange],
    enums: Sequence[EnumChange],
    preprocessor: Preprocessor,
    progress: Callable[[str], None],
) -> list[Finding]:
    """Those that no base has. There are several changes during a merge, and the first is ours."""
    suspects = _Suspects(changes, enums, preprocessor, progress)
    outcome = suspects.audit_now()
    # A finding may come from a pair of tables, or from one that was moved.
    names = {one.at.source.name for one in outcome.findings}
    paired = {one.enum for one in outcome.label_sets if one.file_name in names}
    names |= {one.file_name for one in outcome.label_sets if one.enum in paired}
    files = [p for p in suspects.files if (now := changes[0].now(p)) and now.name in names]
    findings = outcome.findings
    for base in changes if findings else ():
        tables = {unqualified(finding.table) for finding in findings}
        changed = {path: old for path in base.code_files if (old := base.before(path))}
        texts = {path: base.texts(path) for path in changed}
        origins = [
            p for p, (old, now) in texts.items() if any(old.count(t) > now.count(t) for t in tables)
        ]
        former = suspects.audit([*files, *origins], base.before).findings
        findings = [
            new
            for new in findings
            if not any(
                _says_as_much(old, new) and _is_same_table(old, new, changed.values())
                for old in former
            )
        ]
    return findings


def _says_as_much(old: Finding, new: Finding) -> bool:
    """It is no news that a table which is partial by design lacks one more."""
    is_wider = old.is_minor and new.is_minor and old.kind == new.kind
    return old.covers(new) or (is_wider and not old.members.isdisjoint(new.members))


def _is_same_table(old: Finding, new: Finding, changed: Collection[Source]) -> bool:
    """It may have been renamed in its file, or moved out of one that changed."""
    if old.at.source.name != new.at.source.name:
        return old.table == new.table and old.at.source in changed
    return old.table == new.table or unqualified(new.table) not in old.at.source.text


class _Suspects:
    """The files whose tables a change can have broken, and the words that show which functions."""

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
        self.files = dict.fromkeys([*change.table_files, *change.code_with(change.text_macros)])
        self.headers = dict.fromkeys(change.enum_files)
        self.words = set(change.macros)
        for search in map(_TableSearch, enums):
            self.files |= dict.fromkeys(search.files(change))
            self.words |= search.members | search.types | search.fields
        self._sought = {str(one.enum.at) for one in enums}  # Those whose tables are all here.

    def audit_now(self) -> Outcome:
        """A changed table may lead to further files, and then all are audited again."""
        while True:
            outcome = self.audit(self.files, self.change.now) if self.files else Outcome()
            has_partners, has_enums = self._add_partners(outcome), self._add_enums(outcome)
            if not (has_partners or has_enums):
                return outcome

    def audit(self, files: Iterable[Path], read: ReadFile) -> Outcome:
        wanted = {source: path for path in files if (source := read(path))}

        def focus(source: Source, code: str) -> bool:
            versions = (text for change in self.changes for text in change.texts(wanted[source]))
            is_changed = len({text.count(code) for text in versions}) > 1
            return is_changed or bool(words_among(self.words, code))

        sources = list(dict.fromkeys([*wanted, *filter(None, map(read, self.headers))]))
        tree = SourceTree(sources, self.change.tracked, self.preprocessor, read)
        return audit_tree(tree, wanted, self.progress, focus)

    def _former_texts(self) -> dict[str, str]:
        """Of the files with a changed table, by name."""
        change = self.change
        return {s.name: change.texts(p)[0] for p in change.table_files if (s := change.now(p))}

    def _add_partners(self, outcome: Outcome) -> bool:
        """The parser of a changed to-string function may be anywhere, and the reverse."""
        former, count = self._former_texts(), len(self.words)
        for table in (one for one in outcome.label_sets if one.file_name in former):
            first, last = table.words[0].at, table.words[-1].at
            rows = "\n".join(first.source.lines[first.line - 1 : last.line + 1])
            if table.enum not in self._sought and rows not in former[table.file_name]:
                self._sought.add(table.enum)
                members = {word.member for word in table.words}
                self.words |= members
                for path, text in self.change.code_with(_sample(members)).items():
                    is_half = 2 * len(words_among(members, text)) >= len(members)
                    self.files |= {path: None} if is_half and prefilter.table_parts(text) else {}
        return len(self.words) > count

    def _add_enums(self, outcome: Outcome) -> bool:
        """A file need not include the header of its enum, as with a precompiled one."""
        former, count = self._former_texts(), len(self.headers)
        words = {word for file, word in outcome.unpaired if file in former}
        for path, text in self.change.code_with(words).items():
            if is_header(path.name) and "enum" in text:
                statements = "\n".join(Outline(text).enum_statements())
                self.headers |= {path: None} if words_among(words, statements) else {}
        return len(self.headers) > count


def _sample(members: Collection[str]) -> list[str]:
    """A list of half of them surely has one of these, or all but surely if they are many."""
    names = sorted(members)
    count = min(len(names) // 2 + 1, len(names), _MOST_CLUES)
    return [max(names[start::count], key=len) for start in range(count)]


class _TableSearch:
    """Finds the files that may have a table which the change to one enum can break."""

    def __init__(self, change: EnumChange) -> None:
        self.enum = enum = change.enum
        self.types = {enum.name, enum.tag, change.former.name} - {""}
        self.members = {*change.former.by_name, *enum.by_name}
        self.fields: set[str] = set()  # Those of its type, once the files have been sought.
        self.clues = set(self.types)
        if enum.kind != "class":  # An array may have only the last member, as its size.
            last = (member.name for one in (enum, change.former) for member in one.members[-1:])
            self.clues.update(_sample(change.old), sentinels_of(enum), last)
        # A table with fewer rows is partial by design.
        self.half = max(2, min(len(change.old), len(real_members(enum))) // 2)

    def files(self, change: CodeChange) -> Iterator[Path]:
        naming = change.code_with(self.clues)
        yield from (path for path, text in naming.items() if self._has_table(text))
        # These need not name the enum: an array that a field indexes, and one of its names.
        self.fields = fields = {
            name for text in naming.values() for name in self._declared(text, _FIELD)
        }
        subscripts = (name + end for name in fields for end in ("]", ")]", " - 1]"))
        yield from (p for p, text in change.code_with(subscripts).items() if _indexes(text, fields))
        labels = {label for name in self.members for label in name_suffixes(name)}
        for path, text in change.code_with([os.path.basename(self.enum.at.source.name)]).items():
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
        return _indexes(text, {*self.types, *bare, *self._declared(text, _VARIABLE)})


def _indexes(text: str, words: set[str]) -> bool:
    """Whether one of the words sizes or indexes an array of the file's own."""
    uses = (
        _SUBSCRIPT.match(text, offset) for offset in offsets_of(prefilter.arrays_in(text), text)
    )
    used = {word for use in uses if use for word in _WORD.findall(use[1])}
    # A variable that is bounded by one of the words, or is a copy of one, stands for it.
    offsets = offsets_of(words, text) if used else ()
    others = (_SET_OR_BOUNDED.search(text, max(offset - 60, 0), offset) for offset in offsets)
    return bool(used & words) or any(other[1] in used for other in others if other)
