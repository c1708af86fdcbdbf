"""Text to formatted text, with the pinned clang-format and no other."""

import re
import subprocess
from pathlib import Path

from clang_format import get_executable

from enumsmith.diagnostics import error, os_error, whole_file
from enumsmith.model.outputs import Goal
from enumsmith.targets.c.syntax import COMMENT_OR_LITERAL
from enumsmith.workspace import paths

# Found on import, because the lookup is not safe in threads.
EXECUTABLE: str = get_executable("clang-format")

_STYLE_NAMES = (".clang-format", "_clang-format")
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


def style_files(folder: Path) -> list[Path]:
    """The nearest style file at or above `folder`, and those that it inherits from."""
    found = []
    for above in (folder, *folder.parents):
        style = next((above / n for n in _STYLE_NAMES if paths.is_file(above / n)), None)
        if style:
            found.append(style)
            try:
                if not re.search(rb"(?im)^[^#\n]*InheritParentConfig", style.read_bytes()):
                    break
            except OSError as cause:
                raise os_error(paths.shown(style), "read the style", cause) from None
    return found


def format_code(text: str, styles: list[Path], is_cpp: bool, optimize: Goal, name: str) -> str:
    # A made-up name: the real one could be taken for Objective-C, or be in .clang-format-ignore.
    assumed = (styles[0].parent if styles else Path()) / f"enumsmith.{'hpp' if is_cpp else 'c'}"
    options = [_INHERITED if styles else _BUILT_IN, _FORCED]
    if optimize == "review":
        options.append(_FORCED_FOR_REVIEW)
    command = [
        EXECUTABLE,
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
