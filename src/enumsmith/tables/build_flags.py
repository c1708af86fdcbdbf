"""The flags of each file in a compile_commands.json, as far as they decide what its code means."""

import json
import os
import re
import shlex
from collections.abc import Iterator
from typing import Any, NamedTuple

from enumsmith.csource import suffixes
from enumsmith.diagnostics import error, whole_file
from enumsmith.workspace.files import read_source

FOLDER_FLAGS = ("-I", "-iquote", "-isystem", "-idirafter")
_PATH_FLAGS = (*FOLDER_FLAGS, "-isysroot", "--sysroot", "-include", "-imacros")
_WITH_VALUE = re.compile(f"({'|'.join(_PATH_FLAGS)}|-D|-U)=?(.*)", re.DOTALL)
_ALONE = re.compile(
    r"-std=.*|-stdlib=.*|-ansi|-nostdinc.*|-pthread|-m(?!llvm).*"
    r"|-f(no-)?(pic|PIC|pie|PIE|exceptions|rtti|openmp|permissive|freestanding|ms-extensions"
    r"|char8_t|short-enums|short-wchar|(un)?signed-char)"
)
_HINT = "CMake writes it with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON"


class BuildFlag(NamedTuple):
    name: str
    value: str = ""


class BuildFlags:
    def __init__(self, folder: str) -> None:
        self.name = (
            folder if os.path.isfile(folder) else os.path.join(folder, "compile_commands.json")
        )
        # By file, and by each folder above one. For a folder, the first entry below it counts.
        self._entries: dict[tuple[str, bool | None], dict[str, Any]] = {}
        self._flags: dict[int, list[BuildFlag]] = {}
        entries = [(_file_of(entry), entry) for entry in self._load()]
        for path, entry in sorted(entries, key=lambda pair: pair[0].count(os.sep)):
            for place in _places(path):
                for language in (suffixes.is_cpp(path), None):
                    self._entries.setdefault((place, language), entry)

    def of(self, name: str) -> list[BuildFlag]:
        """A file with no entry, such as a header, has the flags of the nearest one."""
        places, language = list(_places(os.path.realpath(name))), suffixes.is_cpp(name)
        keys = ((place, kind) for kind in (language, None) for place in places)
        entry = next((self._entries[key] for key in keys if key in self._entries), None)
        if entry and id(entry) not in self._flags:
            self._flags[id(entry)] = list(_flags(self._words(entry), entry["directory"]))
        return self._flags[id(entry)] if entry else []

    def _load(self) -> list[dict[str, Any]]:
        if not os.path.isfile(self.name):
            raise error(whole_file(self.name), "the file does not exist", _HINT)
        source = read_source(self.name, most_megabytes=1000, lenient=True)
        try:
            entries = json.loads(source.text)
        except json.JSONDecodeError as cause:
            raise error(source.at_offset(cause.pos), f"this is not JSON: {cause.msg}") from None
        except (RecursionError, ValueError):
            entries = None
        if not isinstance(entries, list) or not entries:
            raise error(whole_file(self.name), "expected a list of compile commands", _HINT)
        for number, entry in enumerate(entries, 1):
            if not _is_entry(entry):
                wanted = "'directory', 'file', and 'command' or 'arguments'"
                raise error(whole_file(self.name), f"entry {number} needs {wanted}")
            entry["directory"] = os.path.join(os.path.dirname(self.name), entry["directory"])
        return entries

    def _words(self, entry: dict[str, Any]) -> list[str]:
        try:
            return entry.get("arguments") or words(entry["command"])
        except ValueError as cause:
            message = f"the command for '{entry['file']}' cannot be read: {cause}"
            raise error(whole_file(self.name), message) from None


def words(command: str) -> list[str]:
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if os.name == "nt":  # There, backslashes and apostrophes are parts of paths.
        lexer.escape, lexer.quotes = "", '"'
    return list(lexer)


def _is_entry(entry: Any) -> bool:
    if not isinstance(entry, dict):
        return False
    command = entry.get("arguments") or [entry.get("command")]
    return isinstance(command, list) and all(
        isinstance(text, str) and "\0" not in text
        for text in (entry.get("directory"), entry.get("file"), *command)
    )


def _file_of(entry: dict[str, Any]) -> str:
    return os.path.realpath(os.path.join(str(entry["directory"]), entry["file"]))


def _places(path: str) -> Iterator[str]:
    """The file, its name without the suffix, and the folders above it."""
    yield path
    yield os.path.splitext(path)[0] + "."
    while path != (path := os.path.dirname(path)):
        yield path


def _flags(command: list[str], directory: str) -> Iterator[BuildFlag]:
    rest = (word for word in command if word != "-Xclang")
    for word in rest:
        if word == "-include-pch":
            next(rest, None)
        elif found := _WITH_VALUE.fullmatch(word):
            name, value = found[1], found[2] or next(rest, "")
            path = os.path.abspath(os.path.join(directory, value))
            # A forced include that is not in the directory is searched for.
            is_path = name in _PATH_FLAGS and (name in FOLDER_FLAGS or os.path.exists(path))
            if value:
                yield BuildFlag(name, path if is_path else value)
        elif _ALONE.fullmatch(word):
            yield BuildFlag(word)
