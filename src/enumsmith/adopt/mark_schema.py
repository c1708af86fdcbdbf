"""The schema that `mark` writes. It scans whole folders, so that it still serves as they grow."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from enumsmith.adopt.enum_entry import as_yaml, short_list
from enumsmith.adopt.import_schema import from_schema, include_keys
from enumsmith.adopt.mark import SearchedFile, is_not_own, project_top
from enumsmith.csource.input_files import as_skipped, files_in, is_c_or_cpp, open_source
from enumsmith.csource.outline import Outline, has_enum, named_enums, words_among
from enumsmith.diagnostics import Diagnostic, Error, Source, error
from enumsmith.lists.places import FEWEST_MEMBERS
from enumsmith.naming import unqualified
from enumsmith.schema import keys
from enumsmith.schema.header_finder import SUFFIXES
from enumsmith.schema.regions import QUOTING_SUFFIXES
from enumsmith.tables.preprocessor import Preprocessor
from enumsmith.tables.source_tree import SourceTree
from enumsmith.workspace import banner, git, paths
from enumsmith.workspace.views import DISK

_WORD = re.compile(r"\w+")
_ENUMERATOR = re.compile(r"(?:^|,)\s*(\w+)")


class _Glance(NamedTuple):
    """An enum, by its text alone."""

    path: Path
    names: set[str]  # One of these is its own.
    members: set[str]
    rest: str  # Of its file.

    def is_listed_in(self, words: set[str]) -> bool:
        is_large = len(self.members) >= FEWEST_MEMBERS
        return is_large and 4 * len(words & self.members) >= 3 * len(self.members)


def new_schema(
    name: str, searched: Sequence[SearchedFile], enums: Sequence[str], remarks: list[Diagnostic]
) -> str:
    """`enums` are the names that the user gave. Raises Error."""
    top, schema = project_top(), paths.located(name)
    sources: dict[Path, Source] = {}
    unreadable = []
    for path in map(Path, files_in(str(top), [], is_c_or_cpp)):
        try:
            sources[path] = open_source(paths.shown(path))
        except Error as failure:
            unreadable += [from_schema(str(path), schema)] if path.suffix in SUFFIXES else []
            remarks += as_skipped(failure, "note")
    with_constants = _with_constants(sources, enums)
    with_enums = [
        path
        for path, source in sources.items()
        if (path in with_constants or has_enum(source.text)) and not banner.starts(source.text)
    ]
    homes = {path: _home(path, top) for path in with_enums if path.suffix in SUFFIXES}
    folders = {home for path, home in homes.items() if _is_own(path, top)}
    others = [path for path in with_enums if homes.get(path) not in folders]
    files = {*_with_lists(others, searched, sources, enums), *with_constants.intersection(others)}
    if not (folders or files):
        raise error(None, f"found no enum in the C and C++ files of {paths.shown(top)}")
    scanned = [sources[path] for path in with_enums if path in files or homes.get(path) in folders]
    tree = SourceTree(scanned, sources, Preprocessor([], []), sources.get)
    include_dirs, absent = include_keys(tree, [*tree.files.values()], lambda file: True, schema)
    scanned_paths = [from_schema(str(one), schema) for one in (*sorted(folders), *sorted(files))]
    lists = {
        "paths": scanned_paths,
        "include_dirs": include_dirs,
        "exclude": [*unreadable, *absent],
    }
    given = {key: short_list(values) for key, values in lists.items() if values}
    scan = given if len(given) > 1 else given["paths"]
    regions = regions_of(searched, schema)
    return as_yaml({"version": int(keys.VERSION), "scan": scan, "regions": regions})


def _with_constants(sources: dict[Path, Source], enums: Sequence[str]) -> set[Path]:
    """The files that may define a member of a family that the user named."""
    prefixes = [re.escape(unqualified(one).partition("*")[0]) for one in enums if "*" in one]
    pattern = "|".join(rf"define\s+{prefix}|const\w* .*\b{prefix}\w+ *=" for prefix in prefixes)
    return {path for path, source in sources.items() if pattern and re.search(pattern, source.text)}


def _home(header: Path, top: Path) -> Path:
    """The folder at the top of the project that holds it, or a glob for one that lies there."""
    first, *rest = header.relative_to(top).parts
    return top / (first if rest else f"*{header.suffix}")


def _is_own(header: Path, top: Path) -> bool:
    is_in_submodule = git.top_of(header.parent) not in (top, None)
    return not (is_in_submodule or is_not_own(paths.relative(str(header), top)))


def _with_lists(
    files: list[Path],
    searched: Sequence[SearchedFile],
    sources: dict[Path, Source],
    enums: Sequence[str],
) -> Iterator[Path]:
    """Those of these source files and other projects' headers whose enums may have a list."""
    named, wanted = set(map(unqualified, enums)), {file.path for file in searched}
    foreign = []
    for path in (path for path in files if named or path in wanted or path.suffix in SUFFIXES):
        for enum in _glances(path, sources[path].text):
            if enum.names & named:
                yield path
            elif path.suffix in SUFFIXES:
                foreign.append(enum)
            elif path in wanted and enum.is_listed_in(words_among(enum.members, enum.rest)):
                yield path
    sought = {word for enum in foreign for word in (*enum.names, *enum.members)}
    for path in wanted & sources.keys() if sought else ():
        if len(words := words_among(sought, sources[path].text)) > FEWEST_MEMBERS:
            yield from (e.path for e in foreign if words & e.names and e.is_listed_in(words))


def _glances(path: Path, text: str) -> Iterator[_Glance]:
    for found in named_enums(Outline(text).code):
        if names := {*_WORD.findall(f"{found['head']} {found['tail']}")} - {"class", "struct"}:
            rest = "" if path.suffix in SUFFIXES else text[: found.start()] + text[found.end() :]
            yield _Glance(path, names, {*_ENUMERATOR.findall(found["body"])}, rest)


def regions_of(searched: Sequence[SearchedFile], schema: Path) -> list[str] | str | None:
    """The whole project, and each PATH that a search of it would pass over."""
    top, is_ignored = project_top(), git.ignore_test(lambda top, failure: None)

    def is_passed_over(path: Path) -> bool:
        if not path.is_relative_to(top) or str(path).endswith(QUOTING_SUFFIXES):
            return True
        inner = (one for one in (path, *path.parents) if top in one.parents)
        return any(p.name.startswith(".") or is_ignored(p) or DISK.is_submodule(p) for p in inner)

    passed_over = filter(is_passed_over, dict.fromkeys(file.named_by for file in searched))
    return short_list([from_schema(str(one), schema) for one in (top, *passed_over)])
