"""Drives the header reader with no schema, and compares what it read with the compiler."""

import os
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from enumsmith.csource.enums import merge_definitions
from enumsmith.csource.header_reader import HeaderReader
from enumsmith.csource.includes import Header, IncludeGraph
from enumsmith.csource.input_files import open_source
from enumsmith.diagnostics import Error
from support.debug_info import compiled_enums


class Scan(NamedTuple):
    taken: dict  # Merged enums, by path.
    refused: dict  # The reasons, by path; and by name for a file that may hide enums.


def scan(paths, cpp=True, include_dirs=()):
    @cache
    def header(path):
        return Header(path, open_source(path)) if os.path.isfile(path) else None

    def find(spelling, includer):
        folders = [os.path.dirname(includer.path)] * (spelling[0] == '"') + [*include_dirs]
        places = (os.path.normpath(os.path.join(folder, spelling[1:-1])) for folder in folders)
        return next(filter(None, map(header, places)), None)

    headers = [header(str(path)) for path in paths]
    reader = HeaderReader(IncludeGraph(headers, find), {}, cpp)
    result, definitions = Scan({}, {}), defaultdict(list)
    for one in headers:
        scanned = reader.read(one)
        for note in filter(None, [scanned.why_incomplete, *(n for n, _ in scanned.unread)]):
            result.refused[one.path] = note.text
        for enum in scanned.enums:
            is_reachable = enum.name and enum.scope.public and not enum.scope.template
            if is_reachable and (enum.members or enum.why_incomplete):
                definitions[enum.path].append(enum)
    for path, own in definitions.items():
        doubts = [
            doubt
            for enum in own
            for doubt in (
                enum.why_incomplete,
                enum.why_unsafe_outside,
                *enum.scope.doubts,
                enum.scope.unknown_access,
            )
        ]
        doubts += [member.why_unnameable for enum in own for member in enum.members]
        if doubt := next(filter(None, doubts), None):
            result.refused[path] = doubt.text
            continue
        try:
            result.taken[path] = merge_definitions(own)
        except Error as cause:
            result.refused[path] = str(cause)
    return result


def compare(project, taken, includes, standard, flags=()):
    """Assert that the compiler agrees in one configuration. Returns all the enums that it saw."""
    conditions = {merged.condition for merged in taken.values()}
    conditions |= {m.condition for merged in taken.values() for m in merged.enum.members}
    conditions = sorted(conditions - {None})
    probes = "".join(f"#if {text}\n  holds_{n},\n#endif\n" for n, text in enumerate(conditions))
    text = "".join(f"#include <{name}>\n" for name in includes)
    for n, (path, merged) in enumerate(taken.items() if "++" in standard else ()):
        # So it can be named, and gcc keeps its typedef.
        text += f"#if {merged.condition or 1}\n{'::'.join(path)} probe_{n};\n#endif\n"
    seen = compiled_enums(project, f"{text}enum probe {{\n{probes}holds }};\n", standard, flags)
    holding = seen.pop(("probe",))
    true = {None} | {text for n, text in enumerate(conditions) if f"holds_{n}" in holding}
    for path, (enum, condition, _) in taken.items():
        where = f"{enum.at} with {flags}"
        assert (path in seen) == (condition in true), where
        if path not in seen:
            continue
        numbers = seen[path]
        members = [member for member in enum.members if member.condition in true]
        assert [member.name for member in members] == list(numbers), (where, numbers)
        for member in members:
            if member.number is None or member.guess:
                assert enum.why_no_numbers, (where, member.name)
            else:
                assert member.number == numbers[member.name], (where, member.name)
            assert numbers[member.same_as or member.name] == numbers[member.name], where
        listed = [numbers[member.name] for member in members if not member.same_as]
        # If a build's own macro makes two members equal, the generated code does not compile.
        is_sure = enum.are_distinct and not any(member.guess for member in members)
        assert not is_sure or len(set(listed)) == len(listed), where
    return seen
