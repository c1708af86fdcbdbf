"""The one place that picks the form of a lookup."""

from typing import Literal, NamedTuple

# What a schema asks for.
Strategy = Literal["auto", "switch", "table", "strcmp", "hash"]
# What the code is: a switch or a table from a value, and a chain or a hash from a text.
Form = Literal["switch", "table", "chain", "hash"]


class Lookup(NamedTuple):
    key: Literal["value", "text"]
    strategy: Strategy
    tabulable: int  # How many keys a table could hold: those that are known, and always exist.
    may_use_tables: bool  # The function can reach a table, and its input can index one.


def choose(lookup: Lookup) -> Form:
    plain: Form = "switch" if lookup.key == "value" else "chain"
    fast: Form = "table" if lookup.key == "value" else "hash"
    # The plain form is always valid, so it stands in wherever the fast one is not.
    if not (lookup.may_use_tables and lookup.tabulable):
        return plain
    if lookup.strategy in ("switch", "strcmp"):
        return plain
    if lookup.strategy in ("table", "hash"):
        return fast
    # One value is one comparison either way.
    if lookup.key == "value" and lookup.tabulable == 1:
        return plain
    return fast
