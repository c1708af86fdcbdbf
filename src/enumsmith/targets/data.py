"""The public data: what `dump` prints, and all that a user's template sees.

A later release may add to it, and nothing else. Each call builds it anew, from plain values.
"""

from collections.abc import Iterable
from typing import Any

from enumsmith.model import Column, Enum, Member, Schema
from enumsmith.naming import unqualified
from enumsmith.targets.c.plan import enum_homes, enum_includes
from enumsmith.targets.c.syntax import Dialect

VERSION = 1

Data = dict[str, Any]
_CPP = Dialect("c++17")


def of_enums(schema: Schema, enums: Iterable[Enum], output: str = "") -> list[Data]:
    """`output` is the name of the file from which headers are seen."""
    homes = enum_homes(schema)
    return [_enum(enum, enum_includes(enum, homes.get(enum), output)) for enum in enums]


def _enum(enum: Enum, headers: list[str]) -> Data:
    aliases: dict[str, list[Data]] = {member.word: [] for member in enum.listed}
    sentinels = []
    for member in enum.members:
        if member.sentinel:
            sentinels.append(_enumerator(enum, member))
        elif member.same_as:
            aliases[member.same_as].append(_enumerator(enum, member))
    columns = enum.columns[1:]
    return {
        "name": unqualified(enum.name),
        "snake_name": enum.stem,
        "full_name": enum.full_name,
        "namespace": enum.namespace,
        "kind": enum.kind,
        "underlying": _underlying(enum),
        "flags": enum.flags,
        "include": headers[0] if headers else None,
        "condition": enum.condition,
        "doc": enum.doc,
        "columns": [_column(column) for column in columns],
        "members": [
            {
                **_enumerator(enum, member),
                "aliases": aliases[member.word],
                "cells": {column.name: _cell(column, member) for column in columns},
            }
            for member in enum.listed
        ],
        "sentinels": sentinels,
    }


def _underlying(enum: Enum) -> str | None:
    if enum.fixed_type:
        return enum.fixed_type
    is_known = enum.owned or enum.underlying_at or not enum.is_type
    return enum.underlying.name if is_known else None


def _column(column: Column) -> Data:
    is_code = column.type.kind == "code"
    return {"name": column.name, "type": column.type.name, "code": is_code, "doc": column.doc}


def _enumerator(enum: Enum, member: Member) -> Data:
    name = _CPP.enumerator(enum, member)
    may_be_macro = not (enum.is_type or enum.owned)
    return {
        "word": member.word,
        "identifier": member.identifier,
        "full_name": f"{enum.namespace}::{name}" if enum.namespace and not may_be_macro else name,
        "value": member.number.value if member.number else None,
        "label": enum.labels.text(member),
        "accept": list(member.accept),
        "condition": member.condition,
        "doc": member.doc,
        "deprecated": member.deprecated,
    }


def _cell(column: Column, member: Member) -> str | int | float | None:
    cell = column.cell(member)
    if cell is None:
        return None
    if column.type.kind == "real":
        return float(cell.text)  # As written, and not as rounded to a float.
    return cell.text if column.type.kind == "char" else cell.value
