"""The prefix and the label style with which a list of members is shortest."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from enumsmith import naming

_BOUNDARY = re.compile(r"(?<=[^_]_)(?=[^_])|(?<=[a-z0-9])(?=[A-Z])")
_DETAIL_COST = 24  # An `identifier` spoils a line more than its length says.


class LabelStyle(NamedTuple):
    prefix: str
    style: str

    def word(self, identifier: str) -> str:
        return identifier.removeprefix(self.prefix) or identifier

    def label(self, identifier: str) -> str:
        return naming.label(self.style, self.word(identifier), identifier)


def choose(labels: Mapping[str, str | None]) -> LabelStyle:
    """`labels` has each identifier's label, or None where any will do."""
    names = list(labels)
    samples = {names[len(names) * third // 3] for third in range(3)}
    prefixes = {name[: found.start()] for name in samples for found in _BOUNDARY.finditer(name)}
    shared = [p for p in sorted(prefixes) if sum(name.startswith(p) for name in names) > 1]
    fits = all(label in (None, name) for name, label in labels.items())
    styles = ("word", "identifier") if fits else naming.LABEL_STYLES
    options = [
        LabelStyle(prefix, style)
        for prefix in ("", *shared)
        if len(set(map(LabelStyle(prefix, "").word, names))) == len(names)
        for style in styles
    ]
    return min(options, key=lambda option: _cost(option, labels))


def _cost(option: LabelStyle, labels: Mapping[str, str | None]) -> int:
    cost = len(option.prefix) + (option.style != "word")
    for name, label in labels.items():
        word = option.word(name)
        cost += len(word)
        if option.prefix + word != name:
            cost += len(name) + _DETAIL_COST
        if label is not None and label != option.label(name):
            cost += len(label) + 2
    return cost
