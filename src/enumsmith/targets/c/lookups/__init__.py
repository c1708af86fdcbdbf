"""The code of lookups, in each form that `lookup.strategy` can choose."""
