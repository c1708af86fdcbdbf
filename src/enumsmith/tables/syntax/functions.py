"""A function's head: its name, its parameters, and the signature as written."""

import re
from bisect import bisect_left

from enumsmith.csource.heads import parameter_list
from enumsmith.csource.source_file import Scope, Span
from enumsmith.csource.syntax import (
    QualifiedName,
    after_angles,
    closing,
    find,
    last_name,
    outer,
    path,
    uncast,
    without_attributes,
)
from enumsmith.csource.tokens import PLAIN_COMMENT, Token, Tokens, text_at, texts
from enumsmith.model import IntegerType
from enumsmith.tables.syntax.definitions import CodeFile, FunctionDef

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
_APART = re.compile(r"\n[ \t]*(\n|#)")
_STANDS_ALONE = re.compile(
    r"(^|_)(BEGIN|END|PUSH|POP|NAMESPACE|Q_OBJECT|PRAGMA|DIAGNOSTICS?|WARNINGS?)(_|$)"
)


def read(
    file: CodeFile, head: Tokens, body: Tokens, scope: Scope, written: Tokens, before: int
) -> FunctionDef | None:
    """`body` has its braces. `before` is where the declaration before this one ends."""
    head = without_attributes(head)
    bracket = parameter_list(head)
    if not bracket:
        return None
    start, name = _name(head, bracket)
    end = closing(head, bracket)
    signature = _as_written(file, written, before, head[start], body[0])
    arrow = find(head, "->", start=end + 1)
    return FunctionDef(
        file,
        file.at(head[bracket - 1]),
        name,
        scope,
        signature,
        returns=head[:start] if arrow is None else head[arrow + 1 :],
        parameters=_parameters(head[bracket + 1 : end]),
        body=body[1:-1],
        span=Span((signature or body)[0].start, body[-1].end),
        branches=body[0].branches,
        by_macro=body[0].is_expanded or body[-1].is_expanded or not signature,
        constexpr="constexpr" in texts(head),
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


def _as_written(file: CodeFile, written: Tokens, before: int, name: Token, brace: Token) -> Tokens:
    first, middle, last = (
        bisect_left(written, offset, key=lambda token: token.start)
        for offset in (before, name.start, brace.start)
    )
    # A macro that stands alone above the function has no semicolon to end it.
    head = written[first:last]
    start = 0
    for index in outer(head):
        if index > middle - first:
            break
        gap = file.source.text[head[index - 1].end : head[index].start] if index else ""
        before_it = head[max(start, index - 1) : index]
        ends_macro = any(t.looks_like_macro or t.text in (")", "#include") for t in before_it)
        if (
            ends_macro
            and _APART.search(PLAIN_COMMENT.sub("_", gap))
            and head[index].branches == head[-1].branches
        ):
            start = index
        if (
            head[index].looks_like_macro
            and _STANDS_ALONE.search(head[index].text)
            and index + 1 < middle - first  # Or else it is the type that is returned.
            and head[index + 1].text not in ("*", "&")
        ):
            start = closing(head, index + 1) + 1 if text_at(head, index + 1) == "(" else index + 1
        elif head[index].text == "#include":
            start = index + 1
    return head[start:]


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


def type_name(tokens: Tokens) -> QualifiedName | None:
    """The name in a type such as `const a::B&` or `optional<B>`, unless it is a number's."""
    words = texts(tokens)
    if "<" in words and words[-1] == ">":
        tokens = tokens[len(words) - words[::-1].index("<") : -1]
    name = path(last_name([token for token in tokens if token.text not in _DECORATION]))
    return None if not name or _NUMERIC.fullmatch(name[-1]) else name


def declared_type(function: FunctionDef, expression: Tokens) -> Tokens:
    """The type of a parameter, a local variable or a cast, where the function shows it."""
    if uncast(expression) is not expression and text_at(expression, 0) in ("static_cast", "("):
        cast = expression[0].text == "("
        end = closing(expression, 0) if cast else after_angles(expression, 1) - 1
        if end < len(expression) - 1:
            return expression[1 if cast else 2 : end]
    name = path(expression)
    return variable_type(function, name[-1]) if name else []


def variable_type(function: FunctionDef, name: str) -> Tokens:
    if name in function.parameters:
        return function.parameters[name]
    if name not in function.variables:
        return []
    body = function.body
    uses = (i for i, token in enumerate(body) if token.text == name)
    start = first = next((i for i in uses if text_at(body, i - 1) not in (".", "->")), 0)
    while start and body[start - 1].text not in (";", "{", "}", "(", ")", "=", ",", "return"):
        start -= 1
    return body[start:first]


def bare_type(tokens: Tokens) -> list[str]:
    """A type's words, without what says how a function or a variable of it is stored."""
    words = [word for word in texts(without_attributes(tokens)) if word not in _STORAGE]
    if words[:3] == ["template", "<", ">"]:
        words = words[3:]
    if "*" in words:
        return words[:-1] if words[-1] == "const" else words
    return [word for word in words if word != "const"]


def integer_type(function: FunctionDef, tokens: Tokens) -> IntegerType | None:
    words = [word for word in bare_type(tokens) if word != "&"]
    return function.file.names.type([Token(word) for word in words], function.scope.path)


def returns_type(function: FunctionDef, kind: Tokens) -> bool:
    return bare_type(kind) == bare_type(function.returns)
