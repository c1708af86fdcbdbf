"""Reads the enums and tables of a C or C++ file as it is written, tolerating all else."""

import re
from collections.abc import Iterator
from contextlib import suppress

from enumsmith.diagnostics import Source
from enumsmith.importer.forms import arrays, lookalikes, parsers, printers
from enumsmith.importer.scanner import Scanner
from enumsmith.importer.syntax import directives, macros, statements
from enumsmith.importer.syntax.compiler import Compiler, Preprocessed, Unavailable
from enumsmith.importer.syntax.constants import KnownNames
from enumsmith.importer.syntax.directives import INCLUDE, MacroDefinition
from enumsmith.importer.syntax.found import Array, Extent, FoundFile, FoundFunction, Remark
from enumsmith.importer.syntax.statements import Statements
from enumsmith.importer.syntax.tokens import Token, closing, find, lex, text_at, texts

_CPP_SUFFIX = re.compile(r"\.(C|(?i:cc|cp|cpp|cxx|c\+\+|hh|hpp|hxx|h\+\+|ipp|tcc|tpp|cu|cuh|mm))$")
_CPP_PHRASE = re.compile(
    r"\b(?:namespace(?: \w+)? \{|enum (?:class|struct) |template <|class \w+ (?:\w+ )?[:{]"
    r"|using \w+ [=\w]|(?:public|private) :|constexpr |static_cast <|enum \w+ : \D)|(?<!gnu) :: \w"
)
_LONGEST_ACCESSOR = 300

Shared = dict[str, list[MacroDefinition]]


def read(
    source: Source, compiler: Compiler | None = None, shared: Shared | None = None
) -> FoundFile:
    """`shared` holds the other files' macros, for want of a compiler, and gains this one's."""
    file = FoundFile(source)
    file.cpp = _is_cpp(source)
    compiled = _preprocess(file, compiler) if compiler else None
    stripped = directives.strip(
        lex(source.text, directives=True), file.cpp, compiled.seen if compiled else None
    )
    file.includes, file.include_guard = stripped.includes, stripped.include_guard
    file.changed_macros = {name: own[-1].start for name, own in stripped.definitions.items()}
    file.definitions = {**(shared or {}), **stripped.definitions}
    certain = {name: own for name, own in (shared or {}).items() if not own[-1].guards}
    outside = compiled.definitions if compiled else certain
    tokens = macros.Expander(stripped.definitions, outside, compiled=bool(compiled)).expand(
        stripped.tokens
    )
    names = file.names
    if compiled:
        tokens = _with_includes(file, tokens, compiled, names)
    scanner = Scanner(file, names, stripped.tokens, certain=bool(compiled))
    scanner.scan(tokens)
    if compiled:
        for enum in file.enums:
            enum.compiled = bool(
                compiled.seen(file.line_start(file.line(enum.span.start)), enum.span.end)
            )
    _read_functions(file, scanner.functions)
    if shared is not None:
        shared |= {name: [own[-1]._replace(start=-1)] for name, own in stripped.definitions.items()}
    return file


def predefined(defines: list[str]) -> Shared:
    """The macros that -D options give."""
    found = (re.fullmatch(r"(\w+)([^=]*)(?:=(.*))?", define, re.DOTALL) for define in defines)
    return {
        f[1]: [MacroDefinition(-1, f"{f[2]} {'1' if f[3] is None else f[3]}")] for f in found if f
    }


def _is_cpp(source: Source) -> bool:
    if _CPP_SUFFIX.search(source.name) or source.name.endswith(".c"):
        return not source.name.endswith(".c")
    common = directives.strip(lex(source.text, directives=True), None)
    if any("." not in include.header and not include.guards for include in common.includes):
        return True
    code = (t.text for t in common.tokens if not any("plusplus" in g.condition for g in t.guards))
    return _CPP_PHRASE.search(" ".join(word for word in code if word[-1] != '"')) is not None


def _preprocess(file: FoundFile, compiler: Compiler) -> Preprocessed | None:
    try:
        return compiler.preprocess(file, file.cpp)
    except Unavailable as cause:
        file.preprocessor_fault = str(cause)
    if not file.cpp and file.is_header:
        with suppress(Unavailable):
            compiled = compiler.preprocess(file, True)  # What it includes may be C++.
            file.cpp, file.preprocessor_fault = True, None
            return compiled
    return None


def _with_includes(
    file: FoundFile, tokens: list[Token], compiled: Preprocessed, names: KnownNames
) -> list[Token]:
    """Read the headers' declarations, and put in place what is only part of one."""
    result: list[Token] = []
    declarations = list(compiled.included.get(0, []))
    for index, token in enumerate(tokens):
        brought = compiled.included.get(file.line(token.end), []) if token.text == INCLUDE else None
        if brought is None or (not brought and token.guards):
            result.append(token)
        elif _is_part(brought, text_at(result, len(result) - 1), text_at(tokens, index + 1)):
            result += macros.placed(brought, token, token.end)
        else:
            declarations += brought
    headers = FoundFile(Source(file.source.name), file.cpp)
    Scanner(headers, names, None, certain=True).scan(declarations)
    file.included_enums = headers.enums
    return result


def _is_part(tokens: list[Token], before: str, after: str) -> bool:
    words = texts(tokens)
    if not words or words.count("{") != words.count("}") or words[-1] not in (";", "}"):
        return True
    inner = words[0] in ("case", "if", "else", "default", "{")
    return inner or before not in ("", ";", "}", "{", INCLUDE) or after in (",", ".")


def _read_functions(file: FoundFile, functions: list[FoundFunction]) -> None:
    for function in functions:
        words = set(texts(function.body))
        if "enum" in words:
            file.skipped += _local_enums(function)
        if "switch" in words or any(word[-1] == '"' for word in words):
            body = statements.parse(function.body)
            tables = [*printers.read(function, body), *filter(None, [parsers.read(function, body)])]
            file.tables += tables
            if not tables:
                lookalikes.note_function(function)
            file.arrays += _local_arrays(function, body)
    by_name: dict[str, list[Array]] = {}
    for array in file.arrays:
        if array.getter or not array.owner:
            by_name.setdefault(array.getter or array.name, []).append(array)
    if not by_name:
        return
    for function in functions:
        for name in by_name.keys() & set(texts(function.body)):
            for array in by_name[name][:8]:
                if array.owner is not function and len(function.body) <= _LONGEST_ACCESSOR:
                    array.users.append(function)


def _local_enums(function: FoundFunction) -> Iterator[Remark]:
    body = function.body
    for index, token in enumerate(body):
        if token.text == "enum" and "{" in texts(body[index + 1 : index + 4]):
            yield Remark(function.file.at(token), "an enum that is local to a function")


def _local_arrays(function: FoundFunction, body: Statements) -> Iterator[Array]:
    for statement in body:
        tokens = statement.head
        start = find(tokens, "=") or 0
        brace = find(tokens, "{", start=start) if statement.kind == "plain" else None
        if not brace or closing(tokens, brace) != len(tokens) - 1:
            continue
        span = Extent(tokens[0].start, statement.tokens[-1].end)
        if array := arrays.read(
            function.file, tokens[:brace], tokens[brace + 1 : -1], function.scope, span
        ):
            array.owner = function
            if len(body) == 2 and body[1].words == ["return", array.name, ";"]:
                array.getter = function.name[-1]
            elif len(function.body) - len(tokens) <= _LONGEST_ACCESSOR:
                array.users.append(function)
            yield array
