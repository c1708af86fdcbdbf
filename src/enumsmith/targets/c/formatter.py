"""Text to formatted text, with the pinned clang-format and no other."""

import re
import subprocess
import threading
from functools import cache
from pathlib import Path

from enumsmith.diagnostics import error, os_error, whole_file
from enumsmith.model.outputs import Goal
from enumsmith.targets.c.syntax import COMMENT_OR_LITERAL
from enumsmith.workspace import paths

VERSION = "23.1.5"
_LOOKUP = threading.Lock()

_BUILT_IN = "BasedOnStyle: LLVM, ColumnLimit: 100, PointerAlignment: Left"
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


def format_code(text: str, styles: list[Path], is_cpp: bool, optimize: Goal, name: str) -> str:
    # A made-up name: the real one could be taken for Objective-C, or be in .clang-format-ignore.
    assumed = (styles[0].parent if styles else Path()) / f"enumsmith.{'hpp' if is_cpp else 'c'}"
    options = [_INHERITED if styles else _BUILT_IN, _FORCED]
    if optimize == "review":
        options.append(_FORCED_FOR_REVIEW)
    command = [
        executable(),
        "--style={" + " ".join(", ".join(options).split()) + "}",
        f"--assume-filename={assumed}",
        "--Wno-error=unknown",
        "-",
    ]
    hint = "to do without it, set 'format: false' in the schema"
    try:
        done = subprocess.run(command, input=text.encode(), capture_output=True, check=False)
    except OSError as cause:
        raise os_error(name, "run clang-format", cause, f"reinstall enumsmith; {hint}") from None
    if done.returncode == 0 and done.stdout.strip():
        formatted = done.stdout.decode(errors="replace")
        if _essence(formatted) != _essence(text):
            message = "with this style, clang-format changes more than spaces and comments"
            raise error(whole_file(name), message, hint)
        return formatted
    complaint = done.stderr.decode(errors="replace").strip()
    if styles and done.returncode == 1 and complaint:
        raise _style_error(complaint, styles[0])
    ending = f"ended with status {done.returncode}" if done.returncode else "printed nothing"
    detail = f": {complaint.splitlines()[0]}" if complaint else ""
    raise error(whole_file(name), f"clang-format {ending}{detail}", hint)


def _essence(code: str) -> str:
    """The code without its comments and spaces."""
    bare = COMMENT_OR_LITERAL.sub(r"\1", code.replace("\\\n", ""))
    return "".join(bare.split())


def _style_error(complaint: str, nearest: Path) -> Exception:
    hint = "mend the style file, or set 'format: false' in the schema"
    at, reason = whole_file(paths.shown(nearest)), complaint.splitlines()[-1]
    if found := re.search(r"^(.+):(\d+):(\d+): error: (.*)", complaint, re.MULTILINE):
        at = whole_file(paths.shown(Path(found[1])))._replace(
            line=int(found[2]), column=int(found[3])
        )
        reason = found[4]
    return error(at, f"clang-format cannot use this style: {reason}", hint)
