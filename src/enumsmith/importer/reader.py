"""Reads the enums, functions and arrays of a file as it is written, tolerating all else."""

import copy
import os
import re
from bisect import bisect_left
from collections import ChainMap
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from enumsmith.diagnostics import Error, Source, error, whole_file
from enumsmith.importer import skimming
from enumsmith.importer.scanner import Scanner
from enumsmith.importer.syntax import arrays, directives, macros, statements
from enumsmith.importer.syntax.compiler import Compiler, Preprocessed, Unavailable, include_roots
from enumsmith.importer.syntax.directives import MacroDefinition
from enumsmith.importer.syntax.found import Extent, FoundArray, FoundFile, FoundFunction, Remark
from enumsmith.importer.syntax.macros import Definitions
from enumsmith.importer.syntax.statements import FALLS_THROUGH
from enumsmith.importer.syntax.tokens import (
    Token,
    closing,
    outer,
    stream,
    text_at,
    texts,
)
from enumsmith.workspace import textfile

_CPP_SUFFIX = re.compile(r"\.(C|(?i:cc|cp|cpp|cxx|c\+\+|hh|hpp|hxx|h\+\+|ipp|tcc|tpp|cu|cuh|mm))$")
_CPP_PHRASE = re.compile(
    r"\b(?:namespace(?: \w+)? \{|enum (?:class|struct) |template <|class \w+ (?:\w+ )?[:{]"
    r"|using \w+ [=\w]|(?:public|private) :|constexpr |static_cast <|enum \w+ : \D)|(?<!gnu) :: \w"
)
MOST_MEGABYTES = 16
_MOST_TOKENS = 4_000_000  # More would not fit in a gigabyte.

Shared = dict[str, list[MacroDefinition]]


def open_source(name: str) -> Source:
    return textfile.read(name, most_megabytes=MOST_MEGABYTES, lenient=True)


def read(
    source: Source,
    compiler: Compiler,
    others: Definitions,
    *,
    preprocess: bool,
    skimmed: str | None = None,
) -> FoundFile:
    """`others` are the macros of other files, which stand in for the preprocessor's.

    `skimmed` is the part of the text that an audit needs.
    """
    file = FoundFile(source, is_for_audit=skimmed is not None)
    written = _tokens(source, skimming.for_import(source.text) if skimmed is None else skimmed)
    file.cpp = _is_cpp(source, written)
    compiled = _preprocess(file, compiler) if preprocess else None
    fetch = partial(_included_text, file, compiler.include_dirs)
    stripped = directives.strip(written, file.cpp, compiled.seen if compiled else None, fetch)
    del written
    file.includes, file.include_guard = stripped.includes, stripped.include_guard
    file.unread, file.opening = stripped.unread, stripped.opening
    file.own_macros = stripped.definitions
    file.changed_macros = {name: own[-1].start for name, own in stripped.definitions.items()}
    file.definitions = ChainMap(stripped.definitions, others)  # type: ignore[arg-type]
    outside = compiled.definitions if compiled else others
    expander = macros.Expander(stripped.definitions, outside, compiled=bool(compiled))
    tokens = expander.expand(stripped.tokens)
    if compiled:
        _read_headers(file, compiled)
    Scanner(file, file.names, stripped.tokens, certain=bool(compiled)).scan(tokens)
    if compiled:
        for enum in file.enums:
            enum.compiled = compiled.seen(
                file.line_start(file.line(enum.span.start)), enum.span.end
            )
    for function in file.bodies:
        _restore(function, expander.vanished)
        file.skipped += _local_enums(function)
        file.arrays += _local_arrays(function)
    _find_users(file)
    return file


def exported(file: FoundFile) -> Shared:
    """The file's macros, as they are for a file that includes it."""
    return {name: [own[-1]._replace(start=-1)] for name, own in file.own_macros.items()}


def _tokens(source: Source, text: str) -> list[Token]:
    tokens = list(islice(stream(text, directives=True), _MOST_TOKENS + 1))
    if len(tokens) > _MOST_TOKENS:
        message = f"the file has more than the limit of {_MOST_TOKENS:,} tokens to read"
        raise error(whole_file(source.name), message, "split it into several files")
    return tokens


def _included_text(file: FoundFile, folders: list[str], header: str) -> str | None:
    for folder in [os.path.dirname(file.source.name), *folders, *include_roots(file)]:
        name = os.path.join(folder, header[1:-1])
        if os.path.isfile(name):
            with suppress(Error):
                return textfile.read(name, most_megabytes=1, lenient=True).text
    return None


def predefined(defines: list[str]) -> Shared:
    """The macros that -D options give."""
    found = (re.fullmatch(r"(\w+)([^=]*)(?:=(.*))?", define, re.DOTALL) for define in defines)
    return {
        f[1]: [MacroDefinition(-1, f"{f[2]} {'1' if f[3] is None else f[3]}")] for f in found if f
    }


def _is_cpp(source: Source, tokens: list[Token]) -> bool:
    if _CPP_SUFFIX.search(source.name) or source.name.endswith(".c"):
        return not source.name.endswith(".c")
    copies = [copy.copy(token) if token.text[0] == "#" else token for token in tokens]
    common = directives.strip(copies, None)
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


def _read_headers(file: FoundFile, compiled: Preprocessed) -> None:
    lines = [0, *(file.line(include.end) for include in file.includes)]
    declarations = [token for line in lines for token in compiled.included.get(line, [])]
    headers = FoundFile(Source(file.source.name), file.cpp, declared=file.declared)
    file.compiled_macros = compiled.definitions
    Scanner(headers, file.names, None, certain=True).scan(declarations)
    file.included_enums, file.aliases = headers.enums, headers.aliases
    file.structs, file.field_types = headers.structs, headers.field_types


def _restore(function: FoundFunction, vanished: list[Token]) -> None:
    """A macro that comes to nothing may do something in another build, so it keeps a token."""
    inside = (
        function.body[0].start if function.by_macro else function.head[-1].end,
        function.span.end,
    )
    first, last = (bisect_left(vanished, at, key=lambda token: token.start) for at in inside)
    text = function.file.source.text
    marks = [t for t in vanished[first:last] if not FALLS_THROUGH.search(text[t.start : t.end])]
    if marks:
        function.body = sorted([*function.body, *marks], key=lambda token: token.start)


def _find_users(file: FoundFile) -> None:
    by_name: dict[str, list[FoundArray]] = {}
    for array in file.arrays:
        if array.getter or not array.owner:
            by_name.setdefault(array.getter or array.name, []).append(array)
    for function in file.bodies:
        for name in sorted(by_name.keys() & function.words - function.parameters.keys()):
            # Of several with one name, a function sees the last before it.
            rivals = [a for a in by_name[name][:8] if a.owner is not function]
            earlier = [array for array in rivals if array.span.start < function.span.start]
            if rivals and name not in function.variables:
                (earlier or rivals)[-1].users.append(function)
                (earlier or rivals)[-1].has_namesake = len(by_name[name]) > 1


def _local_enums(function: FoundFunction) -> Iterator[Remark]:
    body = function.body
    for index, token in enumerate(body if "enum" in function.words else ()):
        if token.text == "enum" and "{" in texts(body[index + 1 : index + 4]):
            yield Remark(function.file.at(token), "an enum that is local to a function")


def _local_arrays(function: FoundFunction) -> Iterator[FoundArray]:
    if "{" not in function.words:
        return
    body = function.statements
    for statement in (one for block in statements.walk(body) for one in block):
        tokens = statement.head
        if statement.kind != "plain" or text_at(tokens, len(tokens) - 1) != "}":
            continue
        braces = [index for index in outer(tokens) if tokens[index].text == "{"]
        if not braces:
            continue
        head, fields = tokens[: braces[-1]], None
        if braces[1:]:
            end = closing(tokens, braces[0])
            fields = arrays.fields(tokens[braces[0] + 1 : end])
            head = [*tokens[: braces[0]], *head[end + 1 :]]
        span = Extent(tokens[0].start, statement.tokens[-1].end)
        array = arrays.read(function.file, head, tokens[braces[-1] + 1 : -1], function.scope, span)
        if array:
            array.owner, array.fields = function, fields
            if len(body) == 2 and body[1].words == ["return", array.name, ";"]:
                array.getter = function.name[-1]
            else:
                array.users.append(function)
            yield array
