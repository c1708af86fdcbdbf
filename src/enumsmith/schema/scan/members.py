"""The members of a scanned enum, as if the schema had listed them."""

from fnmatch import fnmatchcase

from enumsmith.csource.source_file import EnumDecl, MemberDecl
from enumsmith.diagnostics import Position, Report, quote
from enumsmith.model import Number
from enumsmith.schema import rules
from enumsmith.schema.members import NEEDS_LABELS
from enumsmith.schema.shapes import Entry, Fields


def given_twice(key: str, first: Position, again: Position, report: Report) -> None:
    report.error(again, f"{quote(key)} is given twice", f"it also stands at {first}; keep one")


class ScannedMembers:
    """`fields` are the enum's keys, and `sentinels` the patterns of the whole scan."""

    def __init__(
        self, enum: EnumDecl, fields: Fields, sentinels: tuple[str, ...], report: Report
    ) -> None:
        self.enum = enum
        self.fields = fields
        self.report = report
        self.are_distinct = enum.are_distinct
        self.details = {member.name: Fields(member.at) for member in enum.members}
        self.words = {
            name: name.removeprefix(fields.get("prefix", "")) or name for name in self.details
        }
        self.by_word: dict[str, str] = {}
        for name, word in self.words.items():
            if (first := self.by_word.setdefault(word, name)) != name:
                message = f"{quote(first)} and {quote(name)} both have the word {quote(word)}"
                report.error(enum.by_name[name].at, message, "give this enum another 'prefix'")
        for entry in fields.get("members", []):
            self._add_details(entry)
        self._mark_sentinels(sentinels)
        self._link_aliases()

    def entries(self) -> list[Entry]:
        entries = []
        for member in self.enum.members:
            details = self.details[member.name]
            details.set_default("identifier", member.name)
            details.set_default("if", member.condition)
            details.set_default("deprecated", member.deprecated)
            details.set_default("doc", member.comments.doc)
            self._label(member, details)
            entries.append(Entry(self.words[member.name], member.at, details))
        return entries

    def numbers(self) -> dict[str, Number]:
        """Of all the members, or of none."""
        if self.why_unnumbered:
            return {}
        return {self.words[member.name]: _number(member) for member in self.enum.members}

    @property
    def why_unnumbered(self) -> str | None:
        if note := self.enum.why_no_numbers:
            return f"{note.text} ({note.at})"
        holders: dict[int | None, str] = {}
        for member in self.enum.members:
            if "same_as" in self.details[member.name]:
                continue
            if (first := holders.setdefault(member.number, member.name)) != member.name:
                return f"{quote(first)} and {quote(member.name)} have one number, under an #if"
        return None

    def _enumerator(self, name: str, at: Position) -> str | None:
        """From an enumerator or its word."""
        if found := name if name in self.details else self.by_word.get(name):
            return found
        message = f"{quote(name)} is no member of {quote(self.enum.title)}, at {self.enum.at}"
        self.report.unknown(at, message, name, dict.fromkeys([*self.by_word, *self.details]))
        return None

    def _add_details(self, entry: Entry) -> None:
        name = self._enumerator(entry.name, entry.at)
        if name is None:
            return
        details = self.details[name]
        for key in entry.fields.keys.keys() & details.keys.keys():
            given_twice(key, details.keys[key], entry.fields.keys[key], self.report)
        details.found.update(entry.fields.found)
        details.keys.update(entry.fields.keys)
        details.has_errors |= entry.fields.has_errors

    def _mark_sentinels(self, shared: tuple[str, ...]) -> None:
        for pattern, at in [*((one, None) for one in shared), *self.fields.located("sentinels")]:
            names = [name for name in self.details if fnmatchcase(name, pattern)]
            for name in names:
                self.details[name].set_default("sentinel", True)
            if at and not names:
                message = f"{quote(pattern)} matches no enumerator of {quote(self.enum.title)}"
                self.report.warning(at, message, "write it as the header does, with its prefix")

    def _link_aliases(self) -> None:
        groups: dict[str, list[MemberDecl]] = {}
        for member in self.enum.members:
            groups.setdefault(member.same_as or member.name, []).append(member)
            self._check_given_alias(member)
        for group in groups.values():
            free = [member for member in group if "same_as" not in self.details[member.name]]
            if len(free) > 1:
                self._link_group(group[0], free)

    def _check_given_alias(self, member: MemberDecl) -> None:
        details = self.details[member.name]
        if "same_as" not in details:
            return
        text, at = details.found.pop("same_as")
        if name := self._enumerator(text, at):
            target = self.enum.by_name[name]
            are_linked = (member.same_as or member.name) == (target.same_as or target.name)
            are_known = None not in (member.number, target.number)
            differ = member.number != target.number if are_known else self.enum.are_distinct
            if differ and not are_linked:
                message = f"{quote(member.name)} and {quote(name)} have different numbers"
                self.report.error(at, message, "to parse another text, use 'accept'")
            else:
                details.set_default("same_as", self.words[name], at)

    def _link_group(self, first: MemberDecl, group: list[MemberDecl]) -> None:
        """All have the number of `first`. One that is no sentinel stands for them."""
        always = (None, first.condition)

        def rank(member: MemberDecl) -> tuple[bool, bool]:
            return self.details[member.name].get("sentinel", False), member.condition not in always

        holder = min(group, key=rank)
        for member in group:
            if member is holder:
                continue
            if holder.condition in (*always, member.condition):
                self.details[member.name].set_default("same_as", self.words[holder.name])
            else:
                self.are_distinct = False

    def _label(self, member: MemberDecl, details: Fields) -> None:
        style = self.fields.get("labels")
        if "label" in details.keys or details.get("unlabelled") or details.get("sentinel"):
            return
        if style == "comment" and (label := member.comments.label):
            if "\ufffd" in label and "\ufffd" not in member.at.source.text:
                message = f"the comment of {quote(member.name)} is not valid UTF-8"
                self.report.error(member.at, message, "save the header as UTF-8")
            elif problem := rules.label(label):
                self.report.error(member.at, f"the label {quote(label)} {problem[0]}")
            details.set_default("label", label)
        elif style in NEEDS_LABELS and "same_as" in details:
            details.set_default("unlabelled", True)


def _number(member: MemberDecl) -> Number:
    assert member.number is not None
    is_bits = member.notation in ("hex", "shift", "union") and member.number >= 0
    return Number(member.number, "hex" if is_bits else "decimal")
