"""Each public function's result and parameters, in a form that `compat` can compare."""

import re

from enumsmith.model import Enum, Schema
from enumsmith.targets.c.emit.render import Renderer
from enumsmith.targets.c.language import signatures
from enumsmith.targets.c.language.names import Locals
from enumsmith.targets.c.language.signatures import Signature
from enumsmith.targets.c.options.output import c_outputs
from enumsmith.targets.c.plan import planning
from enumsmith.targets.target import CallShapes

_NO_PART_OF_A_TYPE = re.compile(
    r"\b(?:static|inline|constexpr|consteval|extern|friend|enum|struct|(?:__)?restrict|__\w+)\b|\bstd::"
)
_MACRO = re.compile(r"\b[A-Z][A-Z0-9_]+\b(?:\s*\([^()]*\))?")


def of(schema: Schema) -> CallShapes:
    shapes: CallShapes = {}
    local = Locals(frozenset())
    for output in c_outputs(schema):
        renderer = Renderer(output.dialect, local)
        for file in filter(None, planning.fill(schema, output, local)):
            for enum, name, head in file.functions:
                if signature := signatures.read(renderer.emit(head)):
                    shapes.setdefault((enum, name), set()).add(_shape(signature, enum))
    return shapes


def _shape(signature: Signature, enum: Enum) -> str:
    result = _type(signatures.ATTRIBUTE.sub("", signature.head), enum)
    # Beside a result that is whole without it, a macro can only be a specifier or an attribute.
    if signatures.names(bare := _MACRO.sub("", result)) - {"const"}:
        result = bare
    if trailing := re.search(r"->(.*)", signature.text[signature.end :]):
        result = _type(trailing[1], enum)
    parameters = ", ".join(_tidy(_type(p, enum)) for p in signature.unnamed_parameters)
    return f"{_tidy(result)} ({parameters})"


def _type(text: str, enum: Enum) -> str:
    """With a stand-in for the enum's name, whose change is reported by itself."""
    own = re.escape(enum.name.rpartition("::")[2])
    return re.sub(rf"(?:\w*::)*\b{own}\b", "$type", _NO_PART_OF_A_TYPE.sub("", text))


def _tidy(text: str) -> str:
    """One spelling for each type, without a `const` that callers do not see."""
    text = re.sub(r" ?([*&]) ?", r"\1", " ".join(text.split()))
    if not re.search(r"[*&\[]", text):
        return " ".join(word for word in text.split() if word != "const")
    return re.sub(r"^([^*&]+) const\b", r"const \1", text.removesuffix("const"))
