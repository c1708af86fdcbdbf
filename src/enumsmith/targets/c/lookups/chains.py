"""From a text to its member, by one comparison after another."""

from itertools import groupby
from typing import NamedTuple

from enumsmith.model import Spelling, all_of, any_of
from enumsmith.targets.c.code.builder import Site
from enumsmith.targets.c.code.helpers import Helpers, SharedHelper
from enumsmith.targets.c.code.nodes import Code, ResultCode, Statements
from enumsmith.targets.c.code.statements import Call, Discard, StringLiteral
from enumsmith.targets.c.language.dialect import STDDEF, STRING, STRING_H, STRING_VIEW, Dialect
from enumsmith.targets.c.language.names import Locals


class TextInput(NamedTuple):
    """The text that a function parses."""

    text: str
    size: str | None  # None if it ends at its NUL.
    local: Locals
    constexpr: bool


class TextTest(Code):
    text: str
    size: str | None
    spelling: str
    bytes: int


class Strcmp(TextTest, template="by_text.j2"):
    pass


class Memcmp(TextTest, template="by_text.j2"):
    pass


class ViewEquals(TextTest, template="by_text.j2"):
    pass


class MakeView(Code, template="by_text.j2"):
    name: str
    text: str
    size: str | None


class Measure(Code, template="by_text.j2"):
    name: str
    length: Call


class Link(NamedTuple):
    """One `if`, with a test for each of a member's spellings."""

    tests: list[Code]
    body: Statements
    condition: str | None


class Chain(Code, template="by_text.j2"):
    links: list[Link]
    brackets: bool  # Around each of several tests.


class TextEquals(SharedHelper, template="by_text.j2"):
    specifiers: str
    ignore_case: bool


class Length(SharedHelper, template="by_text.j2"):
    specifiers: str


def measured(helpers: Helpers, source: TextInput) -> tuple[list[Code], TextInput]:
    """The input with its size, and any statement that finds that."""
    if source.size is not None:
        return [], source
    site, name = helpers.site, source.local["length"]
    site.include(STDDEF)
    if site.dialect.at_least("c++17"):
        site.include(STRING)
        function = "std::char_traits<char>::length"
    elif source.constexpr:
        function, _ = helpers.shared("length_of", lambda own: Length(own, helpers.specifiers))
    else:
        site.include(STRING_H)
        function = "strlen"
    return [Measure(name, Call(function, [source.text]))], source._replace(size=name)


def chain(
    helpers: Helpers,
    spellings: list[Spelling],
    source: TextInput,
    found: ResultCode,
    ignore_case: bool,
    by_library: bool,
) -> Statements:
    """`by_library` asks for the standard functions, though their header is then needed."""
    site = helpers.site
    if not spellings:
        return []
    kind = None if ignore_case else _comparison(site.dialect, source, by_library)
    opening: list[Code] = []
    matcher = ""
    if kind is ViewEquals:
        site.include(STRING_VIEW)
        opening = [MakeView(source.local["view"], source.text, source.size)]
        source = source._replace(text=source.local["view"], size=None)
    elif kind:
        site.include(STRING_H)
    else:
        opening, source = measured(helpers, source)
        matcher = _matcher(site, spellings, helpers.outside, ignore_case)
    if opening and all(spelling.member.condition for spelling in spellings):
        opening.append(Discard([source.size or source.text]))

    def test(spelling: str) -> Code:
        size = len(spelling.encode())
        if kind:
            return kind(source.text, source.size, spelling, size)
        return Call(matcher, [source.text, source.size or "", StringLiteral(spelling), str(size)])

    links = [
        Link([test(s.text) for s in own], found(site.enumerator(member)), member.condition)
        for member, own in groupby(spellings, lambda spelling: spelling.member)
    ]
    return [*opening, Chain(links, brackets=kind is Memcmp)]


def _comparison(dialect: Dialect, source: TextInput, by_library: bool) -> type[TextTest] | None:
    """None stands for a helper of our own, which needs no header and can be constexpr."""
    has_views = dialect.at_least("c++17")
    if by_library and not source.constexpr:
        return Strcmp if source.size is None else Memcmp
    # A fragment must not ask its host for one more header when the enum's size changes its form.
    if has_views and (by_library or not dialect.fragment):
        return ViewEquals
    if source.size is None and not (has_views or source.constexpr):
        return Strcmp
    return None


def _matcher(site: Site, spellings: list[Spelling], outside: bool, ignore_case: bool) -> str:
    site.include(STDDEF)
    condition = all_of(site.condition, any_of(*(s.member.condition for s in spellings)))
    users = Helpers(site.under(condition), outside)
    role = "equals_any_case" if ignore_case else "equals"
    # C90 has no `inline`, and a fragment's own function always uses the helper.
    specifiers = "static" if site.dialect == Dialect("c", fragment=True) else users.specifiers
    return users.shared(role, lambda name: TextEquals(name, specifiers, ignore_case))[0]
