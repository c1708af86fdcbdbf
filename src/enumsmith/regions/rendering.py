"""Renders the Jinja of a marker for each member, and notes what its `{{ }}` print."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

import jinja2
from jinja2.runtime import LoopContext

from enumsmith.diagnostics import Error, did_you_mean, error, quote
from enumsmith.lists import comments
from enumsmith.lists.comments import Syntax
from enumsmith.model import Jinja, Member, Region, Schema
from enumsmith.targets import data
from enumsmith.targets.sandbox import Printed, Sandbox, UnknownNumber, described, with_nulls
from enumsmith.workspace.edits import Edit, applied

_SIGN = re.compile(r"[^\w ]")


class Rendering(NamedTuple):
    member: Member | None  # The head has none.
    text: str
    prints: list[tuple[int, int]]  # The offsets of what each `{{ }}` gave.


class Renderer:
    """Of one region. Each method raises Error at the marker."""

    def __init__(self, region: Region, schema: Schema, syntax: Syntax) -> None:
        self.region = region
        self.syntax = syntax
        self._enum = with_nulls(data.of_enums(schema, [region.enum])[0])
        members = self._enum["members"]
        aliases = (alias for member in members for alias in member["aliases"])
        self._fields = {
            fields["identifier"]: fields
            for fields in (*members, *aliases, *self._enum["sentinels"])
        }
        for identifier, word in (region.words | region.renamed).items():
            self._fields[identifier]["word"] = word
            if not region.enum.numbered:
                self._fields[identifier]["value"] = UnknownNumber("value")

    def head(self) -> list[Rendering]:
        return [self._render(self.region.head, None, {})] if self.region.head else []

    def each(self, jinja: Jinja, members: Sequence[Member]) -> list[Rendering]:
        loops = LoopContext([*map(self._names, members)], jinja2.Undefined)
        return [
            self._render(jinja, member, {**names, "loop": loop})
            for member, (names, loop) in zip(members, loops, strict=True)
        ]

    def _names(self, member: Member) -> dict[str, Any]:
        """An alias has the cells of its member."""
        canonical = self.region.enum.by_word[member.canonical]
        return {**self._fields[canonical.identifier], **self._fields[member.identifier]}

    def _render(self, jinja: Jinja, member: Member | None, names: dict[str, Any]) -> Rendering:
        try:
            pieces = _sandbox().pieces(_compiled(jinja.text), {**names, "enum": self._enum})
        except Exception as cause:
            raise self._error(jinja, member, names, cause) from None
        text, ends = "".join(pieces), accumulate(map(len, pieces))
        prints = [
            (end - len(piece), end)
            for piece, end in zip(pieces, ends, strict=True)
            if isinstance(piece, Printed)
        ]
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
            for printed in (
                text[start:end] for start, end in risky if span.start < start < span.end
            ):
                is_string = self.syntax.is_code and not span.is_comment
                is_escape = "\\" in printed and printed in raw and text[span.start - 1] not in "rR"
                is_broken = span not in actual and (span.is_comment or self.syntax.kind != "prose")
                if is_broken or (is_string and is_escape):
                    where = "in a comment" if span.is_comment else "between quotes"
                    hint = "in place of the quotes, write {{ label | c_string }} or '| tojson'"
                    if span.is_comment:
                        hint = "take out its line breaks and comment signs, with '| replace'"
                    raise error(jinja.at, f"{quote(printed)} cannot stand {where} as it is", hint)


@cache
def _sandbox() -> Sandbox:
    return Sandbox(jinja2.DictLoader({}))


@lru_cache(maxsize=256)
def _compiled(text: str) -> jinja2.Template:
    return _sandbox().from_string(text)
