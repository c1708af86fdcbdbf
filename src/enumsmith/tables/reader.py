"""Reads the enums, functions and arrays of a file as it is written, tolerating all else."""

import copy
import os
import re
from bisect import bisect_left
from collections import ChainMap
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache, partial

from enumsmith.csource import directives, suffixes
from enumsmith.csource.directives import Definitions, MacroDefinition, language_tests
from enumsmith.csource.files import within_limit
from enumsmith.csource.source_file import EnumDecl, MemberDecl, Note, Span
from enumsmith.csource.syntax import closing, outer
from enumsmith.csource.tokens import Token, stream, text_at, texts
from enumsmith.diagnostics import Error, Source, quote
from enumsmith.tables.compiler import (
    Compiler,
    Preprocessed,
    Unavailable,
    include_roots,
)
from enumsmith.tables.expansion import TableExpander
from enumsmith.tables.headers import VisibleMacros
from enumsmith.tables.syntax import arrays, statements
from enumsmith.tables.syntax.declarations import CodeReader
from enumsmith.tables.syntax.definitions import ArrayDef, CodeFile, FunctionDef
from enumsmith.tables.syntax.statements import FALLS_THROUGH
from enumsmith.tables.syntax.variation import Variation
from enumsmith.workspace.files import read_source

_CPP_PHRASE = re.compile(
    r"\b(?:namespace(?: \w+)? \{|enum (?:class|struct) |template <|class \w+ (?:\w+ )?[:{]"
    r"|using \w+ [=\w]|(?:public|private) :|constexpr |static_cast <|enum \w+ : \D)|(?<!gnu) :: \w"
)

_LIST = re.compile(r"(^|_)(LIST|ENTRIES|MEMBERS|ENUMS|ENUMERATORS|VALUES|TABLE)$|^FOR_?EACH")


def read(
    source: Source, text: str, compiler: Compiler, others: VisibleMacros, *, preprocess: bool
) -> CodeFile:
    """`text` is the source with spaces for what need not be read.

    `others` are the macros of other files, which stand in for the preprocessor's.
    """
    written = within_limit(source, stream(text, directives=True))
    file = CodeFile(source, _is_cpp(source, written))
    compiled = _preprocess(file, compiler) if preprocess else None
    fetch = partial(_included_text, file, compiler)
    seen = compiled.seen if compiled else None
    written, file.directives = directives.strip(written, language_tests(file.cpp), seen, fetch)
    if not compiled:
        quoted = (one.header[1:-1] for one in file.directives.includes if one.header[0] == '"')
        file.missing_includes = [
            n for n in quoted if not others.headers.names.included(n, source.name)
        ]
    own = file.directives.macros
    file.definitions = ChainMap(own, others)  # type: ignore[arg-type]
    file.variation = _variation(
        file, others, compiled, predefined(compiler.defines_of(source.name))
    )
    outside = compiled.definitions if compiled else others
    expander = TableExpander(file, outside, is_preprocessed=compiled is not None)
    tokens = expander.expand(written)
    if compiled:
        _read_headers(file, compiled)
    CodeReader(file, written).read(tokens)
    for enum in file.enums:
        _check_macros(enum)
        if seen:
            enum.is_active = seen(file.line_start(file.line(enum.span.start)), enum.span.end)
        else:
            _suspect_lists(enum)
    for function in file.functions:
        _restore(function, expander.empty_calls)
        file.skipped += _local_enums(function)
        file.arrays += _local_arrays(function)
    _find_users(file)
    file.variation = file.variation._replace(structs=file.structs)
    return file


def _variation(
    file: CodeFile, others: VisibleMacros, compiled: Preprocessed | None, flags: Definitions
) -> Variation:
    reached, named = others.reached, others.headers.definitions
    compiled = compiled or Preprocessed()
    known, built_in = compiled.definitions, compiled.flags
    return Variation(
        file,
        reached.union(filter(None, map(_header, compiled.headers))) if known else reached,
        lambda name: name in named or name in known or name in flags,
        lambda name: name in flags or name in built_in,
    )


@lru_cache(maxsize=5000)
def _header(path: str) -> Source | None:
    with suppress(Error):
        return read_source(path, most_megabytes=20, lenient=True)
    return None


def _included_text(file: CodeFile, compiler: Compiler, header: str) -> str | None:
    folders = compiler.include_dirs_of(file.source.name)
    for folder in [os.path.dirname(file.source.name), *folders, *include_roots(file)]:
        name = os.path.join(folder, header[1:-1])
        if (path := os.path.abspath(name)) in compiler.file_texts:
            return compiler.file_texts[path]
        if os.path.isfile(name):
            with suppress(Error):
                return read_source(name, most_megabytes=1, lenient=True).text
    return None


def predefined(defines: list[str]) -> Definitions:
    """The macros that -D options give."""
    found = (re.fullmatch(r"(\w+)([^=]*)(?:=(.*))?", define, re.DOTALL) for define in defines)
    return {
        f[1]: [MacroDefinition(-1, f"{f[2]} {'1' if f[3] is None else f[3]}")] for f in found if f
    }


def _is_cpp(source: Source, tokens: list[Token]) -> bool:
    if (by_name := suffixes.is_cpp(source.name)) is not None:
        return by_name
    copies = [copy.copy(token) if token.text[0] == "#" else token for token in tokens]
    tokens, common = directives.strip(copies, language_tests(None))
    if any("." not in include.header and not include.branches for include in common.includes):
        return True
    code = (t.text for t in tokens if not any("plusplus" in g.condition for g in t.branches))
    return _CPP_PHRASE.search(" ".join(word for word in code if word[-1] != '"')) is not None


def _preprocess(file: CodeFile, compiler: Compiler) -> Preprocessed | None:
    try:
        return compiler.preprocess(file, file.cpp)
    except Unavailable as cause:
        file.preprocessor_error = str(cause)
    if not file.cpp and file.is_header:
        with suppress(Unavailable):
            compiled = compiler.preprocess(file, True)  # What it includes may be C++.
            file.cpp, file.preprocessor_error = True, None
            return compiled
    return None


def _read_headers(file: CodeFile, compiled: Preprocessed) -> None:
    lines = [0, *(file.line(include.end) for include in file.directives.includes)]
    declarations = [token for line in lines for token in compiled.included.get(line, [])]
    headers = CodeFile(Source(file.source.name), file.cpp, declared=file.declared, names=file.names)
    headers.overloads, headers.defined_functions = file.overloads, file.defined_functions
    file.compiled_macros = headers.compiled_macros = compiled.definitions
    CodeReader(headers).read(declarations)
    file.included_enums, file.aliases = headers.enums, headers.aliases
    file.structs, file.field_types = headers.structs, headers.field_types
    headers.variation = file.variation


def _restore(function: FunctionDef, empty_calls: list[Token]) -> None:
    """A macro that comes to nothing may do something in another build, so it keeps a token."""
    start = function.body[0].start if function.by_macro else function.head[-1].end
    inside = start, function.span.end
    first, last = (bisect_left(empty_calls, at, key=lambda token: token.start) for at in inside)
    text = function.file.source.text
    marks = [t for t in empty_calls[first:last] if not FALLS_THROUGH.search(text[t.start : t.end])]
    if marks:
        function.body = sorted([*function.body, *marks], key=lambda token: token.start)


def _find_users(file: CodeFile) -> None:
    by_name: dict[str, list[ArrayDef]] = {}
    for array in file.arrays:
        if array.getter or not array.owner:
            by_name.setdefault(array.getter or array.name, []).append(array)
    for function in file.functions:
        for name in sorted(by_name.keys() & function.words - function.parameters.keys()):
            # Of several with one name, a function sees the last before it.
            candidates = [a for a in by_name[name][:8] if a.owner is not function]
            earlier = [array for array in candidates if array.span.start < function.span.start]
            if candidates and name not in function.variables:
                (earlier or candidates)[-1].users.append(function)
                (earlier or candidates)[-1].shares_name = len(by_name[name]) > 1


def _local_enums(function: FunctionDef) -> Iterator[Note]:
    body = function.body
    for index, token in enumerate(body if "enum" in function.words else ()):
        if token.text == "enum" and "{" in texts(body[index + 1 : index + 4]):
            yield function.file.note(token, "an enum that is local to a function")


def _local_arrays(function: FunctionDef) -> Iterator[ArrayDef]:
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
        span = Span(tokens[0].start, statement.tokens[-1].end)
        array = arrays.read(function.file, head, tokens[braces[-1] + 1 : -1], function.scope, span)
        if array:
            array.owner, array.fields = function, fields
            if len(body) == 2 and body[1].words == ["return", array.name, ";"]:
                array.getter = function.name[-1]
            else:
                array.users.append(function)
            yield array


def _suspect_lists(enum: EnumDecl) -> None:
    """A name in capitals may be a macro from a header that was not read."""
    for member in enum.members:
        if not member.name.isupper() or member.notation != "counted":
            continue
        if len(enum.members) == 1 or (_LIST.search(member.name) and _stands_out(member, enum)):
            reason = f"{quote(member.name)} may be a macro that hides members"
            enum.why_incomplete = enum.why_incomplete or Note(member.at, reason)


def _stands_out(member: MemberDecl, enum: EnumDecl) -> bool:
    """A list brings its own commas, so it comes last; a member in capitals has its like."""
    others = [other.name for other in enum.members[-3:-1]]
    start = member.name.partition("_")[0]
    return member is enum.members[-1] and not (
        all(name.isupper() for name in others)
        and ("_" not in member.name or all(name.startswith(start) for name in others))
    )


def _check_macros(enum: EnumDecl) -> None:
    file = enum.file
    if defined := file.lasting_macros(enum.body):
        enum.why_immovable = f"the macro {quote(min(defined))} is defined among its members"
    elif any(file.changes_macro_of(member.condition or "") for member in enum.members):
        enum.why_immovable = "its #ifs use a macro of its own file"
