"""From a text to its member, by one comparison after another."""

from itertools import groupby
from typing import NamedTuple

from enumsmith.model.conditions import all_of, any_of
from enumsmith.model.enums import Spelling
from enumsmith.targets.c.code import Call, Code, Expression, Prototype, Statements, StringLiteral
from enumsmith.targets.c.dialect import STDBOOL, STDDEF, STRING_H, STRING_VIEW
from enumsmith.targets.c.helpers import Helpers
from enumsmith.targets.c.lookups.by_value import HandOver


class TextTest(Code):
    text: str
    size: Expression
    spelling: str
    bytes: int


class Strcmp(TextTest, template="by_text.j2"):
    pass


class Memcmp(TextTest, template="by_text.j2"):
    pass


class ViewEquals(TextTest, template="by_text.j2"):
    pass


class Link(NamedTuple):
    """One `if`, with a test for each of a member's spellings."""

    tests: list[Code]
    body: Statements
    condition: str | None


class Chain(Code, template="by_text.j2"):
    links: list[Link]
    brackets: bool  # Around each of several tests.


class MatcherHead(Prototype, template="by_text.j2"):
    pass


class Matcher(Code, template="by_text.j2"):
    pass


def chain(
    helpers: Helpers,
    spellings: list[Spelling],
    text: str,
    size: Expression,
    found: HandOver,
    comparison: type[TextTest] | None,
    public: bool,
) -> Chain:
    """No `comparison` means one that ignores case. `public` code stands outside the helpers."""
    site, matcher = helpers.site, ""
    if comparison is ViewEquals:
        site.include(STRING_VIEW)
    elif comparison:
        site.include(STRING_H)
    elif spellings:
        site.include(STDBOOL, STDDEF)
        condition = all_of(site.condition, any_of(*(s.member.condition for s in spellings)))
        users = Helpers(site.under(condition), helpers.stem)
        matcher = users.function("matches", MatcherHead, [Matcher()])
        matcher = helpers.qualified(matcher) if public else matcher

    def test(spelling: str) -> Code:
        length = len(spelling.encode())
        if comparison:
            return comparison(text, size, spelling, length)
        return Call(matcher, [text, size, StringLiteral(spelling), str(length)])

    links = [
        Link([test(s.text) for s in own], found(site.enumerator(member)), member.condition)
        for member, own in groupby(spellings, lambda spelling: spelling.member)
    ]
    return Chain(links, brackets=comparison is Memcmp)
