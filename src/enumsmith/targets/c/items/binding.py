"""The item `binding`, whose `library` says which of two kinds it is."""

from collections.abc import Iterator

from enumsmith.model import Enum
from enumsmith.schema import rules
from enumsmith.schema.keys import FOR
from enumsmith.schema.shapes import Choice, Entry, Fields, Key, Text
from enumsmith.targets.c.items.base.adapter import AdapterItem
from enumsmith.targets.c.language.dialect import Include
from enumsmith.targets.c.lookups.by_text import MATCH_OPTIONS
from enumsmith.targets.c.options.output import IF, CItem, COutput, OptionError
from enumsmith.targets.python_names import NAMES

TYPE_TRAITS = Include("<type_traits>")
_FOR_TEXT = ("nlohmann", "yaml-cpp")
_FOR_PYTHON = ("pybind11", "nanobind")
_PYTHON_OPTIONS = (Key("name", Text(rules.identifier), "The function's name."), NAMES)


class Binding(AdapterItem):
    name = "binding"
    summary = "Conversions to and from JSON or YAML, or the enums of a Python extension module."
    options = (
        FOR,
        IF,
        Key("library", Choice(*_FOR_TEXT, *_FOR_PYTHON), "The library to serve.", required=True),
        *MATCH_OPTIONS,
        *_PYTHON_OPTIONS,
    )

    def __init__(self, entry: Entry, enums: tuple[Enum, ...]) -> None:
        super().__init__(entry, enums)
        self.library: str = entry.fields.get("library", "nlohmann")

    @classmethod
    def variant(cls, options: Fields) -> type[CItem]:
        # Late, since they derive from this class.
        from enumsmith.targets.c.items.python_binding import PythonBinding
        from enumsmith.targets.c.items.text_binding import TextBinding

        return PythonBinding if options.get("library") in _FOR_PYTHON else TextBinding

    def errors(self, output: COutput) -> Iterator[OptionError]:
        yield from super().errors(output)
        if "library" not in self.places:
            hint = "write binding: {library: nlohmann}, or yaml-cpp, pybind11 or nanobind"
            yield OptionError("", "'binding' needs the key 'library'", hint)
            return
        for libraries, keys in ((_FOR_TEXT, MATCH_OPTIONS), (_FOR_PYTHON, _PYTHON_OPTIONS)):
            for key in keys:
                if key.name in self.places and self.library not in libraries:
                    message = f"'{key.name}' is for {' and '.join(libraries)}, not {self.library}"
                    yield OptionError(key.name, message, "leave it out")
