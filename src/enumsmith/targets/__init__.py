"""The languages that enumsmith writes."""

from typing import Any

from enumsmith.model import Schema, Symbol
from enumsmith.schema.reader import SchemaReader
from enumsmith.targets.c.target import CHost, CTarget
from enumsmith.targets.python import PythonTarget
from enumsmith.targets.target import CallShapes, Target
from enumsmith.targets.template import TemplateTarget

ALL: tuple[Target[Any], ...] = (CTarget(), PythonTarget(), TemplateTarget())
STYLE_NAMES = [name for target in ALL for name in target.style_names]
READER = SchemaReader(CHost(), ALL)


def symbols(schema: Schema) -> list[Symbol]:
    return [symbol for target in ALL for symbol in target.symbols(schema)]


def call_shapes(schema: Schema) -> CallShapes:
    return {key: shapes for target in ALL for key, shapes in target.call_shapes(schema).items()}
