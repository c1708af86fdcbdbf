"""C and C++, as the rest of the program sees them."""

from collections.abc import Sequence

from enumsmith.diagnostics import Error, Report
from enumsmith.model import Schema, Symbol
from enumsmith.schema import keys
from enumsmith.schema.language import EnumsByName
from enumsmith.schema.shapes import Entry, Key, Record
from enumsmith.targets.c import items
from enumsmith.targets.c.code.file import CFile
from enumsmith.targets.c.emit import styles
from enumsmith.targets.c.options import checks, reading
from enumsmith.targets.c.options.output import COutput, c_outputs
from enumsmith.targets.c.plan import planning
from enumsmith.targets.c.plan import symbols as public_names
from enumsmith.targets.target import CallShapes, FileText, PlacedFile, Target


class CTarget(Target[CFile]):
    suffixes = tuple(reading.KINDS)
    style_names = styles.NAMES

    def output_keys(self) -> Record:
        return keys.of_output(tuple(items.ITEMS), _item_key, *reading.OUTPUT_KEYS)

    def output(
        self, entry: Entry, standard: str | None, enums: EnumsByName, report: Report
    ) -> COutput | None:
        return reading.output(entry, standard, enums, items.load, report)

    def check(self, schema: Schema, complete: bool, report: Report) -> None:
        checks.check_uses(c_outputs(schema), report)
        if complete:  # Or a missing item may be the one that defines an enum.
            checks.check_definitions(c_outputs(schema), report)

    def symbols(self, schema: Schema) -> list[Symbol]:
        return list(public_names.generated(schema))

    def call_shapes(self, schema: Schema) -> CallShapes:
        from enumsmith.targets.c import call_shapes  # Late, since it needs Jinja.

        return call_shapes.of(schema)

    def check_across(self, schemas: Sequence[Schema], report: Report) -> None:
        public_names.check_across(schemas, report)

    def plan(self, schema: Schema, report: Report) -> list[CFile]:
        return planning.plan(schema, report)

    def texts(self, files: Sequence[PlacedFile[CFile]]) -> list[FileText | Error]:
        # Late, since listing the outputs needs no Jinja.
        from enumsmith.targets.c.emit import writing

        return writing.texts(files)


def _item_key(name: str) -> Key:
    item = items.load(name)
    return Key(name, Record(*item.options, elsewhere=_items_with), item.summary)


def _items_with(option: str) -> str | None:
    names = [n for n in items.ITEMS if any(key.name == option for key in items.load(n).options)]
    return "it is an option of " + ", ".join(names) if names else None
