"""Assertions on diagnostics that do not rest on their English."""

import re

_START_OF_DIAGNOSTIC = re.compile(r"^(?=\S+: (?:error|warning|note): )", re.MULTILINE)


def assert_reported(said, expected):
    """`expected` is a place, and then words that one diagnostic there must hold, with its hint."""
    place, *words = expected.split()
    found = [one for one in _START_OF_DIAGNOSTIC.split(said) if one.startswith(f"{place}:")]
    messages = ["\n".join(re.findall(r"(?m)(?:error|warning|hint): .*", one)) for one in found]
    assert any(all(word in message for word in words) for message in messages), said
