"""Text to formatted text, with the pinned clang-format and no other."""

import re
import shutil
import subprocess
import tempfile
import threading
from functools import cache
from pathlib import Path
from typing import NamedTuple

from enumsmith.diagnostics import Error, error, os_error, whole_file
from enumsmith.model import Goal
from enumsmith.targets.c.language.syntax import COMMENT_OR_LITERAL
from enumsmith.workspace import paths

VERSION = "23.1.5"
_LOOKUP = threading.Lock()

# Our namespaces already have their comments, and looking for them would take a pass of its own.
_BUILT_IN = """
    BasedOnStyle: LLVM, ColumnLimit: 100, FixNamespaceComments: false, PointerAlignment: Left"""
_INHERITED = "BasedOnStyle: InheritParentConfig"
# Whatever the user's style says, these would change the tokens or their order, or the line ends.
_FORCED = """
    BreakStringLiterals: false, EnumTrailingComma: Leave, InsertBraces: false,
    InsertNewlineAtEOF: true, InsertTrailingCommas: None,
    IntegerLiteralSeparator: {Binary: 0, Decimal: 0, Hex: 0}, LineEnding: LF,
    NumericLiteralCase: {ExponentLetter: Leave, HexDigit: Leave, Prefix: Leave, Suffix: Leave},
    QualifierAlignment: Leave, RawStringFormats: [], RemoveBracesLLVM: false,
    RemoveParentheses: Leave, RemoveSemicolon: false, SortIncludes: Never,
    SortUsingDeclarations: Never"""
# These would let one member's line change those of the others.
_FORCED_FOR_REVIEW = """
    AlignConsecutiveAssignments: None, AlignConsecutiveDeclarations: None,
    AlignConsecutiveMacros: None, AlignConsecutiveShortCaseStatements: {Enabled: false},
    AlignTrailingComments: Never"""


def executable() -> str:
    with _LOOKUP:  # The wheel's lookup is not safe in threads.
        return _pinned_executable()


@cache
def _pinned_executable() -> str:
    """Another version, installed over ours, would lay out the same code differently."""
    hint = "install enumsmith apart from other packages, with pipx or 'uv tool'"
    try:
        from clang_format import get_executable

        path: str = get_executable("clang-format")
        printed = subprocess.run([path, "--version"], capture_output=True).stdout
    except (ImportError, OSError):
        raise error(None, f"clang-format {VERSION} is missing, or was replaced", hint) from None
    found = re.search(rb"version (\S+)", printed)
    version = found[1].decode(errors="replace") if found else "of an unknown version"
    if version != VERSION:
        raise error(None, f"found clang-format {version}, and need exactly {VERSION}", hint)
    return path


class FormatOptions(NamedTuple):
    styles: tuple[Path, ...]  # The nearest first.
    is_cpp: bool
    optimize: Goal

    @property
    def suffix(self) -> str:
        return ".hpp" if self.is_cpp else ".c"


def _command(format_options: FormatOptions) -> list[str]:
    options = [_INHERITED if format_options.styles else _BUILT_IN, _FORCED]
    if format_options.optimize == "review":
        options.append(_FORCED_FOR_REVIEW)
    style = " ".join(", ".join(options).split())
    return [executable(), "--style={" + style + "}", "--Wno-error=unknown"]


def format_together(texts: list[str], format_options: FormatOptions) -> list[str] | None:
    """What `format_code` gives for each, from one process. None if they must go one by one."""
    if len(texts) == 1 or len(format_options.styles) > 1:
        return None
    try:
        with tempfile.TemporaryDirectory(prefix="enumsmith-") as scratch:
            folder = _style_folder(Path(scratch), format_options)
            files = [folder / f"{number}{format_options.suffix}" for number in range(len(texts))]
            for file, text in zip(files, texts, strict=True):
                file.write_bytes(text.encode())
            command = [*_command(format_options), "--verbose", "-i", *map(str, files)]
            log = subprocess.run(command, capture_output=True, check=True).stderr
            formatted = [file.read_bytes().decode(errors="replace") for file in files]
    except (OSError, subprocess.CalledProcessError, Error):
        return None
    if log.count(b"Formatting [") != len(files):
        return None
    is_intact = list(map(_tokens_only, formatted)) == list(map(_tokens_only, texts))
    return formatted if is_intact else None


def _style_folder(scratch: Path, format_options: FormatOptions) -> Path:
    """Holds a copy of the style. The files above it fail a run that would look any further."""
    (scratch / ".clang-format").write_text("[")
    (scratch / ".clang-format-ignore").write_text("")
    folder = scratch / "code"
    folder.mkdir()
    for style in format_options.styles:
        shutil.copyfile(style, folder / style.name)
    return folder


def format_code(text: str, format_options: FormatOptions, name: str) -> str:
    styles = format_options.styles
    # A made-up name: the real one could be taken for Objective-C, or be in .clang-format-ignore.
    assumed = (styles[0].parent if styles else Path()) / f"enumsmith{format_options.suffix}"
    command = [*_command(format_options), f"--assume-filename={assumed}", "-"]
    hint = "to do without it, set 'format: false' in the schema"
    try:
        done = subprocess.run(command, input=text.encode(), capture_output=True, check=False)
    except OSError as cause:
        raise os_error(name, "run clang-format", cause, f"reinstall enumsmith; {hint}") from None
    if done.returncode == 0 and done.stdout.strip():
        formatted = done.stdout.decode(errors="replace")
        if _tokens_only(formatted) != _tokens_only(text):
            message = "with this style, clang-format changes more than spaces and comments"
            raise error(whole_file(name), message, hint)
        return formatted
    complaint = done.stderr.decode(errors="replace").strip()
    if styles and done.returncode == 1 and complaint:
        raise _style_error(complaint, styles[0])
    ending = f"ended with status {done.returncode}" if done.returncode else "printed nothing"
    detail = f": {complaint.splitlines()[0]}" if complaint else ""
    raise error(whole_file(name), f"clang-format {ending}{detail}", hint)


def _tokens_only(code: str) -> str:
    """The code without its comments and spaces."""
    bare = COMMENT_OR_LITERAL.sub(r"\1", code.replace("\\\n", ""))
    return "".join(bare.split())


def _style_error(complaint: str, nearest: Path) -> Exception:
    hint = "fix the style file, or set 'format: false' in the schema"
    at, reason = whole_file(paths.shown(nearest)), complaint.splitlines()[-1]
    if found := re.search(r"^(.+):(\d+):(\d+): error: (.*)", complaint, re.MULTILINE):
        at = whole_file(paths.shown(Path(found[1])))._replace(
            line=int(found[2]), column=int(found[3])
        )
        reason = found[4]
    return error(at, f"clang-format cannot use this style: {reason}", hint)
