"""The one place that picks the form of a lookup."""

from typing import Literal, NamedTuple

from enumsmith.model.outputs import Goal

# What a schema asks for.
Strategy = Literal["auto", "switch", "table", "strcmp", "hash"]
# What the code is: a switch or a table from a value, and a chain or a hash from a text.
Form = Literal["switch", "table", "chain", "hash"]


# Up to here, plain code is the easier to read, and is not much slower.
MOST_PLAIN_KEYS = 8


class Lookup(NamedTuple):
    key: Literal["value", "text"]
    strategy: Strategy
    tabulable: int  # How many keys a table could hold: those that are known, and always exist.
    may_use_tables: bool  # The function can reach a table, and its input can index one.
    optimize: Goal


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
    # A table's numbers change with every member, so two branches that each add one cannot merge.
    if lookup.optimize == "review":
        return plain
    return fast if lookup.tabulable > MOST_PLAIN_KEYS else plain
