"""What each kind of text in a schema may hold. A rule gives the problem and its fix, or None."""

from pathlib import PureWindowsPath

from enumsmith.naming import OWN_NAME, is_identifier
from enumsmith.schema.shapes import Problem

# Each limit bounds time or memory.
MOST_SCHEMA_MEGABYTES = 16
MOST_MEMBERS = 50_000
MOST_TEXT_BYTES = 4095

IDENTIFIER_HINT = "use ASCII letters, digits and '_', and start with no digit"


def label(text: str) -> Problem | None:
    if "\0" in text:
        return "holds a NUL", None
    if len(text.encode()) > MOST_TEXT_BYTES:
        return f"is longer than the limit of {MOST_TEXT_BYTES:,} bytes", None
    return None


def not_blank(text: str) -> Problem | None:
    return None if text.strip() else ("is empty", None)


def identifier(text: str) -> Problem | None:
    return None if is_identifier(text) else ("is no identifier", IDENTIFIER_HINT)


def prefix(text: str) -> Problem | None:
    is_valid = text == OWN_NAME or is_identifier(text + "_")
    return None if is_valid else ("cannot start an identifier", IDENTIFIER_HINT)


def family(text: str) -> Problem | None:
    return None if "*" in text else ("has no '*'", "write a pattern, such as ERR_*")


def folder(text: str) -> Problem | None:
    if PureWindowsPath(text).anchor:
        return "is absolute", "give a path relative to the schema, so that any checkout works"
    return portable(text)


def input_path(text: str) -> Problem | None:
    return not_blank(text) or portable(text)


def file_name(text: str) -> Problem | None:
    if PureWindowsPath(text).anchor or ".." in text.split("/"):
        return "leaves the output folder", "use a relative path without '..'; see 'output_dir'"
    return portable(text)


def portable(path: str) -> Problem | None:
    if "\\" in path:
        return "holds a backslash", "separate folders with '/'"
    if not path.isprintable() or '"' in path:
        return "holds a character that a source file or a build file cannot name", None
    return None
