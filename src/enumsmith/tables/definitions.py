"""The functions, arrays and structs of a file: what their heads say, and the types in them."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from enumsmith.csource.source_file import Scope, SourceFile, Span, condition
from enumsmith.csource.syntax import (
    QualifiedName,
    after_angles,
    closing,
    enclosed,
    find,
    last_name,
    outer,
    parameter_list,
    path,
    split,
    uncast,
    without_attributes,
    without_template_arguments,
)
from enumsmith.csource.tokens import IfBranches, Token, Tokens, text_at, texts
from enumsmith.diagnostics import Position
from enumsmith.tables.statements import Statement, declares, parse, walk

StructFields = dict[str, Tokens]  # Each field's type, in order.

_DIRECTIVES = (["using", "enum"], ["using", "namespace"])  # They declare no name of their own.

_DECORATION = frozenset(
    {"const", "volatile", "&", "&&", "*", "enum", "typename", "static", "inline", "constexpr"}
    | {"extern", "virtual", "friend", "register", "__inline", "__inline__"}
)
_STORAGE = frozenset(
    {"static", "inline", "constexpr", "extern", "virtual", "__inline", "__inline__"}
)
_NUMERIC = re.compile(
    r"int|unsigned|signed|long|short|char|bool|auto|void|_*[us]\d+|\w*int\d+\w*|size_t"
)


@dataclass(eq=False)
class CodeFile(SourceFile):
    functions: list["FunctionDef"] = field(default_factory=list)  # Those that may hold a table.
    arrays: list["ArrayDef"] = field(default_factory=list)
    structs: dict[str, StructFields] = field(default_factory=dict)
    field_types: dict[str, list[Tokens]] = field(default_factory=dict)  # Of any struct's fields.
    aliases: dict[str, QualifiedName] = field(default_factory=dict)  # Of types.


@dataclass(eq=False)
class FunctionDef:
    file: CodeFile
    at: Position
    name: QualifiedName
    scope: Scope  # That of its body, which for `A::f` is in `A`.
    returns: Tokens
    parameters: dict[str, Tokens]  # Each one's type.
    body: Tokens
    start: int  # The offset of its head.
    branches: IfBranches

    @property
    def title(self) -> str:
        return "::".join(self.name)

    @cached_property
    def statements(self) -> list[Statement]:
        return parse(self.body)

    @cached_property
    def variables(self) -> set[str]:
        """Its parameters, and what may be the names of its local variables and types."""
        found = set(self.parameters)
        for statement in (one for block in walk(self.statements) for one in block):
            if declares(statement) and statement.words[:2] not in _DIRECTIVES:
                for declarator in split(without_template_arguments(statement.head), ","):
                    found.update(texts(declarator[: find(declarator, "=", "[", "(", "{")][-1:]))
        return found

    @cached_property
    def words(self) -> set[str]:
        return set(texts(self.body))

    @property
    def is_void(self) -> bool:
        words = texts(self.returns)
        return "void" in words and "*" not in words

    def declared_type(self, expression: Tokens) -> Tokens:
        """The type of a parameter, a local variable or a cast, where the function shows it."""
        if uncast(expression) is not expression and text_at(expression, 0) in ("static_cast", "("):
            cast = expression[0].text == "("
            end = closing(expression, 0) if cast else after_angles(expression, 1) - 1
            if end < len(expression) - 1:
                return expression[1 if cast else 2 : end]
        name = path(expression)
        return self.variable_type(name[-1]) if name else []

    def variable_type(self, name: str) -> Tokens:
        if name in self.parameters:
            return self.parameters[name]
        if name not in self.variables:
            return []
        body = self.body
        uses = (i for i, token in enumerate(body) if token.text == name)
        start = first = next((i for i in uses if text_at(body, i - 1) not in (".", "->")), 0)
        while start and body[start - 1].text not in (";", "{", "}", "(", ")", "=", ",", "return"):
            start -= 1
        return body[start:first]


@dataclass(eq=False)
class ArrayDef:
    """Any variable with a list in braces: an array, or a container."""

    file: CodeFile
    at: Position
    name: str
    scope: Scope
    span: Span
    type: Tokens  # All before the name.
    bounds: list[Tokens]
    entries: list[Tokens]
    branches: IfBranches
    fields: StructFields | None = None  # Of a struct that the declaration itself defines.
    owner: FunctionDef | None = None
    getter: str | None = None  # A function that only returns it.
    users: list[FunctionDef] = field(default_factory=list)

    def condition_of(self, entry: Tokens) -> str | None:
        """Less the #ifs around the whole array."""
        return condition(entry[0].branches[len(self.branches) :])


def read_function(file: CodeFile, head: Tokens, body: Tokens, scope: Scope) -> FunctionDef | None:
    """`body` has its braces."""
    start = head[0].start
    head = without_attributes(head)
    bracket = parameter_list(head)
    if not bracket:
        return None
    name_start, name = _name(head, bracket)
    end = closing(head, bracket)
    arrow = find(head, "->", start=end + 1)
    return FunctionDef(
        file,
        file.at(head[bracket - 1]),
        name,
        scope._replace(classes=scope.classes + name[:-1]),
        returns=head[:name_start] if arrow is None else head[arrow + 1 :],
        parameters=_parameters(head[bracket + 1 : end]),
        body=body[1:-1],
        start=start,
        branches=body[0].branches,
    )


def _name(head: Tokens, bracket: int) -> tuple[int, QualifiedName]:
    start = find(head[:bracket], "operator")
    if start is None:
        # A specialisation's name ends in its template arguments.
        opened = (
            i for i in range(1, bracket) if head[i].text == "<" and after_angles(head, i) == bracket
        )
        start = next(opened, bracket) - 1
    name = ["".join(texts(head[start:bracket]))]
    while start > 1 and head[start - 1].text == "::" and head[start - 2].is_name:
        start -= 2
        name.insert(0, head[start].text)
    return start, tuple(name)


def _parameters(tokens: Tokens) -> dict[str, Tokens]:
    parameters, start, index = {}, 0, 0
    while index <= len(tokens):
        text = text_at(tokens, index)
        if text in (",", ""):
            declared = tokens[start:index]
            declared = declared[: find(declared, "=", "[")]
            if len(declared) > 1 and declared[-1].is_name:
                parameters[declared[-1].text] = declared[:-1]
            start = index + 1
        elif text in ("(", "<", "{"):
            index = after_angles(tokens, index) - 1 if text == "<" else closing(tokens, index)
        index += 1
    return parameters


def read_array(
    file: CodeFile, head: Tokens, body: Tokens, scope: Scope, span: Span
) -> ArrayDef | None:
    """`body` is what the braces hold."""
    head = without_attributes(head)
    head = head[: find(head, "=")]
    cut = next(
        (i for i in outer(head) if head[i].text == "[" and _is_outside_angles(head, i)), len(head)
    )
    kind, words = head[: cut - 1], texts(head)
    if not (cut and head[cut - 1].is_name) or (cut == len(head) and "<" not in words):
        return None
    bounds: list[Tokens] = [
        head[i + 1 : closing(head, i)] for i in outer(head, cut) if head[i].text == "["
    ]
    if "array" in words and not bounds:
        bounds = template_arguments(kind)[1:]
        body = body[1:-1] if enclosed(body, "{") else body
    entries = [entry for entry in split(body, ",") if entry]
    if len(entries) < 2:
        return None
    name = head[cut - 1]
    return ArrayDef(
        file, file.at(name), name.text, scope, span, kind, bounds, entries, name.branches
    )


def _is_outside_angles(tokens: Tokens, index: int) -> bool:
    words = texts(tokens[:index])
    return words.count("<") <= words.count(">") + 2 * words.count(">>")


def read_fields(body: Tokens) -> StructFields | None:
    """Of a struct that holds nothing but plain fields."""
    found: StructFields = {}
    for declaration in split(body, ";")[:-1]:
        bracket = find(declaration, "[")
        declared = declaration[:bracket]
        is_plain = not {"{", "(", ":", "=", ",", "static"} & set(texts(declaration))
        if not (is_plain and len(declared) > 1 and declared[0].branches == body[0].branches):
            return None
        found[declared[-1].text] = [*declared[:-1], *declaration[len(declared) :]]
    return found if text_at(body, len(body) - 1) == ";" else None


def template_arguments(kind: Tokens) -> list[Tokens]:
    """Those of the outermost template in a type."""
    kind = [part for t in kind for part in ([Token(">"), Token(">")] if t.text == ">>" else [t])]
    start = find(kind, "<")
    if start is None:
        return []
    arguments: list[list[Token]] = [[]]
    depth = 0
    for token in kind[start + 1 : after_angles(kind, start) - 1]:
        depth += (token.text in "<(") - (token.text in ">)")
        if token.text == "," and not depth:
            arguments.append([])
        else:
            arguments[-1].append(token)
    return list(arguments)


def type_name(tokens: Tokens) -> QualifiedName | None:
    """The name in a type such as `const a::B&` or `optional<B>`, unless it is a number's."""
    words = texts(tokens)
    if "<" in words and words[-1] == ">":
        tokens = tokens[len(words) - words[::-1].index("<") : -1]
    name = path(last_name([token for token in tokens if token.text not in _DECORATION]))
    return None if not name or _NUMERIC.fullmatch(name[-1]) else name


def bare_type(tokens: Tokens) -> list[str]:
    """A type's words, without what says how a function or a variable of it is stored."""
    words = [word for word in texts(without_attributes(tokens)) if word not in _STORAGE]
    if words[:3] == ["template", "<", ">"]:
        words = words[3:]
    if "*" in words:
        return words[:-1] if words[-1] == "const" else words
    return [word for word in words if word != "const"]
