"""From a value to a bool, as one bit of a word. For numbers that lie within 64 of each other."""

from collections.abc import Iterable

from enumsmith.model import Member
from enumsmith.targets.c.code.builder import Site
from enumsmith.targets.c.code.helpers import Helpers
from enumsmith.targets.c.code.nodes import Code, Line, Statements
from enumsmith.targets.c.language.dialect import STDINT

_WORD_BITS = 64


class MaskBits(Code, template="masks.j2"):
    enumerators: list[Line]
    wraps: bool


class BitTest(Code, template="masks.j2"):
    mask: str
    input: str
    lowest: str | None  # The enumerator, unless all numbers are from 0 to 63.


class IfBit(Code, template="masks.j2"):
    test: BitTest
    body: Statements


def fit(site: Site) -> bool:
    numbers = site.numbers(site.enum.listed)
    if site.dialect.may_turn_negative(site.enum):
        return False
    return _is_from_zero(site) or (
        max(numbers) - min(numbers) < _WORD_BITS and _lowest(site).condition is None
    )


def test(helpers: Helpers, role: str, members: Iterable[Member], input_: str) -> BitTest:
    """Whether the input is one of `members`."""
    site = helpers.site
    site.include(STDINT)
    lowest = None if _is_from_zero(site) else site.enumerator(_lowest(site))
    bits = MaskBits(site.enumerators(members), wraps=lowest is not None)
    mask = helpers.once(
        (role, "mask"), lambda: helpers.constant("rows", role, site.dialect.uint(64), bits, "")
    )
    return BitTest(helpers.use(mask), input_, lowest)


def _is_from_zero(site: Site) -> bool:
    return all(0 <= number < _WORD_BITS for number in site.numbers(site.enum.listed))


def _lowest(site: Site) -> Member:
    numbers = site.numbers(site.enum.listed)
    return site.enum.listed[numbers.index(min(numbers))]
