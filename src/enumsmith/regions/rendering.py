"""Renders the Jinja of a marker for each member: the rows that a region should hold."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import Any

import jinja2
from jinja2.runtime import LoopContext

from enumsmith.diagnostics import Error, did_you_mean, error, quote
from enumsmith.lists import comments
from enumsmith.lists.comments import Syntax
from enumsmith.model import Jinja, Member, Region, Schema
from enumsmith.regions.layout import CONDITIONAL, condition_of, under_ifs
from enumsmith.regions.rows import Rendering, Row, nonempty_rows
from enumsmith.targets import data
from enumsmith.targets.c.syntax import nested_tests
from enumsmith.targets.sandbox import Printed, Sandbox, UnknownNumber, described, with_nulls
from enumsmith.workspace.edits import Edit, applied

_SIGN = re.compile(r"[^\w ]")
_CONTINUED = re.compile(r"\\[ \t]*$", re.MULTILINE)
_LEAVE_OUT = "name it in 'except', or make this a 'check' region"


class Renderer:
    """Of one region. Each method raises Error at the marker."""

    def __init__(self, region: Region, schema: Schema, syntax: Syntax) -> None:
        self.region = region
        self.syntax = syntax
        self._enum = with_nulls(data.of_enums(schema, [region.enum])[0])
        members = self._enum["members"]
        aliases = (alias for member in members for alias in member["aliases"])
        named = (*members, *aliases, *self._enum["sentinels"])
        self._fields = {fields["identifier"]: fields for fields in named}
        for identifier, word in (region.words | region.renamed).items():
            self._fields[identifier]["word"] = word
            if not region.enum.numbered:
                self._fields[identifier]["value"] = UnknownNumber("value")

    def each(self, jinja: Jinja, members: Sequence[Member]) -> list[Rendering]:
        loops = LoopContext([*map(self._names, members)], jinja2.Undefined)
        return [
            self.render(jinja, member, {**names, "loop": loop})
            for member, (names, loop) in zip(members, loops, strict=True)
        ]

    def _names(self, member: Member) -> dict[str, Any]:
        """An alias has the cells of its member."""
        canonical = self.region.enum.by_word[member.canonical]
        return {**self._fields[canonical.identifier], **self._fields[member.identifier]}

    def render(self, jinja: Jinja, member: Member | None, names: dict[str, Any]) -> Rendering:
        try:
            pieces = _sandbox().pieces(_compiled(jinja.text), {**names, "enum": self._enum})
        except Exception as cause:
            raise self._error(jinja, member, names, cause) from None
        text, prints = "", []
        for piece in pieces:
            if isinstance(piece, Printed):
                prints.append((len(text), len(text) + len(piece)))
            text += piece
        if not jinja.text.endswith("\n"):
            text = text.rstrip("\n")  # A last line that holds only a tag.
        rendering = Rendering(member, text, prints)
        self._check_text_stays_text(jinja, rendering, names)
        return rendering

    def _error(
        self, jinja: Jinja, member: Member | None, names: dict[str, Any], cause: Exception
    ) -> Error:
        enum, (_, message, hint, _) = self.region.enum, described(cause)
        if isinstance(cause, jinja2.UndefinedError) and message.endswith("' is undefined"):
            known = [*names, "enum"]
            hint = did_you_mean(message.split("'")[1], known, "use " + ", ".join(known))
        elif isinstance(cause, Error) and message.startswith("'value'") and not enum.numbered:
            message = f"this needs a number, and those of {quote(enum.title)} are not known"
            hint = enum.why_unnumbered or "give its members their 'value'"
        elif isinstance(cause, jinja2.TemplateNotFound):
            message = "the Jinja of a marker cannot include or import a file"
        elif member and not isinstance(cause, jinja2.TemplateSyntaxError):
            message = f"for {quote(member.identifier)}, {message}"
        return error(jinja.at, message, hint)

    def _check_text_stays_text(
        self, jinja: Jinja, rendering: Rendering, names: dict[str, Any]
    ) -> None:
        """What is printed between quotes or in a comment must not end them, or be an escape."""
        text = rendering.text + "\n."  # A backslash at the end would take in the next line.
        risky = [(start, end) for start, end in rendering.prints if _SIGN.search(text, start, end)]
        if not risky:
            return
        filled = applied(text, (Edit(start, end, "x" * (end - start)) for start, end in risky))
        actual = set(comments.spans(text, self.syntax))
        raw = (names.get("label"), *names.get("cells", {}).values())
        for span in comments.spans(filled, self.syntax):
            is_string = self.syntax.is_code and not span.is_comment
            is_broken = span not in actual and (span.is_comment or self.syntax.kind != "prose")
            for printed in [text[a:b] for a, b in risky if span.start < a < span.end]:
                is_escape = "\\" in printed and printed in raw and text[span.start - 1] not in "rR"
                if is_broken or (is_string and is_escape):
                    where = "in a comment" if span.is_comment else "between quotes"
                    hint = "in place of the quotes, write {{ label | c_string }} or '| tojson'"
                    if span.is_comment:
                        hint = "take out its line breaks and comment signs, with '| replace'"
                    raise error(jinja.at, f"{quote(printed)} cannot stand {where} as it is", hint)


class ExpectedRows:
    """Those of a `generate` region, each with the #ifs around it. Raises Error."""

    def __init__(self, region: Region, schema: Schema, syntax: Syntax) -> None:
        assert region.row
        self.region = region
        self.jinja = region.row
        self.syntax = syntax
        self.renderer = Renderer(region, schema, syntax)
        # Where the row has #ifs of its own, those of a member are just more of its text.
        self.has_own_ifs = CONDITIONAL.search(region.row.text) is not None
        self.is_in_macro = region.is_in_macro
        renderings = [self.renderer.render(region.head, None, {})] if region.head else []
        renderings += self.renderer.each(self.jinja, region.members)
        last_lines = (one.text.rpartition("\n")[2] for one in renderings)
        if not region.is_in_macro and any(map(_CONTINUED.search, last_lines)):
            # The rows make a macro themselves, so their backslashes are more than layout.
            self.is_in_macro, self.syntax = True, syntax._replace(continues_lines=False)
        self.in_order = self._rows(renderings)
        self.head = [row for row in self.in_order[:1] if row.member is None]
        self._check_places()

    def _check_places(self) -> None:
        """A row that asks for its place, as with `loop.last`, must be right in every build."""
        members = self.region.members
        optional = [member for member in members if self._tests(member)]
        if optional and "loop" in self.jinja.text:
            texts = {row.member: row.text for row in self.in_order}
            certain = self.of([member for member in members if not member.condition])
            if any(row.text != texts.get(row.member) for row in certain):
                name = quote(optional[-1].identifier)
                message = f"the rows depend on 'loop', and would be wrong in a build with no {name}"
                raise error(self.jinja.at, message, _LEAVE_OUT)

    def of(self, members: Sequence[Member]) -> list[Row]:
        return [*self.head, *self._rows(self.renderer.each(self.jinja, members))]

    def samples(self) -> Iterator[Row]:
        """A row may have been the first, the last or the only one when it was written."""
        if member := next((row.member for row in self.in_order if row.member), None):
            yield from (*self.of([member]), *self.of([member] * 3))

    def _rows(self, renderings: Iterable[Rendering]) -> list[Row]:
        if self.has_own_ifs:
            renderings = map(self._with_ifs, renderings)
        return nonempty_rows(renderings, self.syntax)

    def _with_ifs(self, rendering: Rendering) -> Rendering:
        text = under_ifs(self._tests(rendering.member), rendering.text)
        shift = text.rindex(rendering.text) if rendering.text.strip() else 0
        prints = [(start + shift, end + shift) for start, end in rendering.prints]
        return Rendering(rendering.member, text, prints) if shift else rendering

    def tests(self, row: Row) -> tuple[str, ...]:
        """The #ifs that go around it, from the outermost."""
        return () if self.has_own_ifs else self._tests(row.member)

    def _tests(self, member: Member | None) -> tuple[str, ...]:
        if not (member and member.condition and self.syntax.kind == "c"):
            return ()
        tests, *others = nested_tests(member.condition)
        if others or self.is_in_macro:
            why = "a macro cannot hold one" if self.is_in_macro else "it cannot be nested"
            message = f"the row of {quote(member.identifier)} needs an #if, and {why}"
            raise error(self.region.at, message, _LEAVE_OUT)
        return tuple(tests)

    def conditions(self, row: Row) -> set[str]:
        """Those under which it may stand: as one #if, or as nested ones."""
        if not (tests := self.tests(row)):
            return {""}
        assert row.member and row.member.condition
        return {condition_of(tests), condition_of((row.member.condition,))}


@cache
def _sandbox() -> Sandbox:
    return Sandbox(jinja2.DictLoader({}))


@lru_cache(maxsize=256)
def _compiled(text: str) -> jinja2.Template:
    return _sandbox().from_string(text)
