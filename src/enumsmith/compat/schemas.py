"""The breaking changes between two sets of schemas, which may be renamed, split or joined."""

from collections.abc import Mapping
from pathlib import Path

from enumsmith.compat import breaks
from enumsmith.compat.breakage import CALLERS, NUMBERS, STRINGS, Breakage, breaking
from enumsmith.model import Schema


def breaks_among(old: Mapping[Path, Schema], new: Mapping[Path, Schema]) -> list[Breakage]:
    """An old schema's key is the path that it has now, if that is known."""
    gained = {path: _names(schema) - _names(old.get(path)) for path, schema in new.items()}
    found = []
    for path, before in old.items():
        lost = _names(before) - _names(new.get(path))
        successors = [new[path]] if path in new else []
        successors += [new[other] for other in new if lost & gained[other]]
        if successors:
            enums = tuple(enum for successor in successors for enum in successor.enums)
            outputs = tuple(output for successor in successors for output in successor.outputs)
            found += breaks(before, successors[0]._replace(enums=enums, outputs=outputs))
        elif before.outputs:
            at = before.outputs[0].at._replace(line=0)
            found.append(breaking(at, "the schema is removed", NUMBERS, STRINGS, CALLERS))
    return list(dict.fromkeys(found))


def _names(schema: Schema | None) -> set[str]:
    return {enum.full_name for enum in schema.enums} if schema else set()
