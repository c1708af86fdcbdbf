"""The one place that picks the form of a lookup."""

from typing import Literal, NamedTuple

from enumsmith.model import Goal

# What a schema asks for.
Strategy = Literal["auto", "switch", "chain", "table", "strcmp", "hash"]
# What the code is. A chain makes one comparison after another.
Algorithm = Literal["switch", "table", "chain", "hash"]


# Up to here, plain code is the easier to read, and is not much slower.
MOST_PLAIN_KEYS = 8


class Lookup(NamedTuple):
    key: Literal["value", "text", "cell"]
    strategy: Strategy
    tabulable: int  # How many keys a table could hold: those that are known, and always exist.
    may_use_tables: bool  # The function can reach a table, and its input can index one.
    optimize: Goal
    may_switch: bool = True  # The keys are integer constants, and surely distinct.
    is_sparse: bool = True


def choose(lookup: Lookup) -> Algorithm:
    is_switch = lookup.strategy == "switch" or (lookup.key != "text" and lookup.may_switch)
    plain: Algorithm = "switch" if is_switch else "chain"
    fast: Algorithm = "table" if lookup.key == "value" else "hash"
    if lookup.strategy == "chain":
        return "chain"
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
    # Of a switch over close numbers, a compiler makes a table by itself.
    if lookup.key == "cell" and not lookup.is_sparse:
        return plain
    return fast if lookup.tabulable > MOST_PLAIN_KEYS else plain
