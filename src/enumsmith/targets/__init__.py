"""The languages that enumsmith writes."""

from enumsmith.model.outputs import Schema, Symbol
from enumsmith.schema.reader import SchemaReader
from enumsmith.targets.c.host import CHost
from enumsmith.targets.c.target import CTarget
from enumsmith.targets.target import Target

ALL: tuple[Target, ...] = (CTarget(),)
READER = SchemaReader(CHost(), ALL)


def symbols(schema: Schema) -> list[Symbol]:
    return [symbol for target in ALL for symbol in target.symbols(schema)]
