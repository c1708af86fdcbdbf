"""Text to formatted text, with the pinned clang-format and no other."""

import os
import re
import shutil
import subprocess
import tempfile
import threading
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from enumsmith.diagnostics import Error, error, os_error, whole_file
from enumsmith.model import Goal
from enumsmith.targets.c.syntax import COMMENT_OR_LITERAL
from enumsmith.workspace import paths

if TYPE_CHECKING:  # Commands that format nothing load this module too, and need no thread pool.
    from concurrent.futures import Future, ThreadPoolExecutor

VERSION = "23.1.5"
_EXECUTABLE_LOCK = threading.Lock()

# Our namespaces already have their comments, and looking for them would take a pass of its own.
_BUILT_IN_STYLE = """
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
# Alignment would let one member's line change those of the others.
_FORCED_FOR_REVIEW = """
    AlignConsecutiveAssignments: None, AlignConsecutiveDeclarations: None,
    AlignConsecutiveMacros: None, AlignConsecutiveShortCaseStatements: {Enabled: false},
    AlignTrailingComments: Never"""

STYLE_NAMES = (".clang-format", "_clang-format")
_INHERITS = re.compile(
    rb"""(?im)^[^#\n]*?(["']?)InheritParentConfig(?:=(.*?))?\1[ \t]*(?:[,}]|[ \t]#|\r?$)"""
)

# Starting clang-format costs as much as formatting a small file, so small files go together.
_GROUP_CHARACTERS = 64_000

_Group = dict[str, str]  # Each text, and the name of an output that has it.
_Results = dict[str, str | Error]

# clang-format takes over a hundred bytes of memory for each byte that it reads at once.
_PIECE_CHARACTERS = 200_000
_MARK = "// cut//\n"  # One short word, which no style wraps.
_FORMATTED_MARK = re.compile(r"^[ \t]*// *cut//\n", re.MULTILINE)

_LEAST_SHARED = 800  # A shorter helper is formatted faster where it stands.
_SHARED = "enumsmith_shared_{}; //\n"  # The empty comment keeps it on a line of its own.
_FORMATTED_SHARED = re.compile(r"^[ \t]*enumsmith_shared_(\d+);.*\n", re.MULTILINE)
_NAME_WITH_DIGEST = re.compile(r"\b\w+_[0-9A-Fa-f]{8}\b")


class FormatOptions(NamedTuple):
    styles: tuple[Path, ...]  # The nearest first.
    is_cpp: bool
    optimize: Goal

    @property
    def suffix(self) -> str:
        return ".hpp" if self.is_cpp else ".c"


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
    """A folder with a copy of the style. A broken one above it fails a run that looks further."""
    (scratch / ".clang-format").write_text("[")
    (scratch / ".clang-format-ignore").write_text("")
    folder = scratch / "code"
    folder.mkdir()
    for style in format_options.styles:
        shutil.copyfile(style, folder / style.name)
    return folder


def _command(format_options: FormatOptions) -> list[str]:
    options = [_INHERITED if format_options.styles else _BUILT_IN_STYLE, _FORCED]
    if format_options.optimize == "review":
        options.append(_FORCED_FOR_REVIEW)
    style = " ".join(", ".join(options).split())
    return [executable(), "--style={" + style + "}", "--Wno-error=unknown"]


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


def executable() -> str:
    with _EXECUTABLE_LOCK:  # The wheel's `get_executable` is not safe in threads.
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


def style_files(folder: Path) -> list[Path]:
    """The nearest style file at or above `folder`, and those that it inherits from."""
    found: list[Path] = []
    style = _nearest_style(folder)
    while style:
        found.append(style)
        try:
            inherits = _INHERITS.search(style.read_bytes())
        except OSError as cause:
            raise os_error(paths.shown(style), "read the style", cause) from None
        if inherits is None:
            break
        if inherits[2]:
            style = _redirected_style(os.fsdecode(inherits[2]), found)
        else:
            above = style.parent.parent
            style = _nearest_style(above) if above != style.parent else None
            if style in found:
                raise error(whole_file(paths.shown(found[-1])), "the styles inherit in a circle")
    return found


def _style_in(folder: Path) -> Path | None:
    return next((folder / name for name in STYLE_NAMES if paths.is_file(folder / name)), None)


def _nearest_style(folder: Path) -> Path | None:
    return next(filter(None, map(_style_in, (folder, *folder.parents))), None)


def _redirected_style(name: str, found: list[Path]) -> Path:
    """A missing or circular parent style can make clang-format run for ever, so it is refused."""
    style = _style_in(Path(os.path.realpath(found[-1].parent / os.path.expanduser(name))))
    at = whole_file(paths.shown(found[-1]))
    if style is None:
        raise error(at, f"the style inherits from '{name}', which holds no style file")
    if style in found:
        raise error(at, "the styles inherit in a circle")
    return style


class Batcher:
    """Formats many texts in the background, with few runs of clang-format.

    Call `add` for every text, then `flush`, then `result`. Equal texts are formatted once.
    """

    def __init__(self, pool: "ThreadPoolExecutor") -> None:
        self._pool = pool
        self._waiting: _Group = {}
        self._options: FormatOptions | None = None  # Of the texts that are waiting.
        self._jobs: dict[tuple[str, FormatOptions], Future[_Results]] = {}

    def add(self, text: str, options: FormatOptions, name: str) -> None:
        if (text, options) in self._jobs:
            return
        if options != self._options or sum(map(len, [*self._waiting, text])) > _GROUP_CHARACTERS:
            self.flush()
        self._options = options
        self._waiting.setdefault(text, name)

    def flush(self) -> None:
        if self._waiting and self._options:
            job = self._pool.submit(_format_group, self._waiting, self._options)
            self._jobs.update({(text, self._options): job for text in self._waiting})
            self._waiting = {}

    def result(self, text: str, options: FormatOptions) -> str:
        formatted = self._jobs[text, options].result()[text]
        if isinstance(formatted, Error):
            raise formatted
        return formatted


def _format_group(group: _Group, options: FormatOptions) -> _Results:
    if together := format_together(list(group), options):
        return dict(zip(group, together, strict=True))
    results: _Results = {}
    for text, name in group.items():
        try:
            results[text] = format_code(text, options, name)
        except Error as failure:
            results[text] = failure
    return results


class Paragraph(NamedTuple):
    """Text that a cut may precede, with the blocks that are open where it starts."""

    text: str
    openings: str = ""
    closings: str = ""


def cut_pieces(paragraphs: list[Paragraph]) -> list[str]:
    """Pieces to format one by one. Each stands between marks, in the blocks open where it was."""
    whole = "".join(paragraph.text for paragraph in paragraphs)
    if len(whole) < 2 * _PIECE_CHARACTERS or "cut//" in whole:
        return [whole]
    pieces = []
    piece = _MARK
    for paragraph in paragraphs:
        if len(piece) > _PIECE_CHARACTERS:
            pieces.append(piece + _MARK + paragraph.closings)
            piece = paragraph.openings + _MARK
        piece += paragraph.text
    return [*pieces, piece + _MARK] if pieces else [whole]


def join_pieces(formatted: list[str]) -> str:
    if len(formatted) == 1:
        return formatted[0]
    return "".join(map(_between_marks, formatted))


class SharedPieces:
    """A file's long helpers. Many files have the same ones, which are then formatted once."""

    def __init__(self) -> None:
        self.pieces: list[str] = []

    def take(self, helper: Paragraph) -> Paragraph:
        """What stands for the helper in its file, until `with_shared` puts it back."""
        if len(helper.text) < _LEAST_SHARED or "cut//" in helper.openings:
            return helper
        # The blocks around it decide its indentation, but their names do not.
        openings = _NAME_WITH_DIGEST.sub("enumsmith", helper.openings)
        closings = _NAME_WITH_DIGEST.sub("enumsmith", helper.closings)
        self.pieces.append(openings + _MARK + helper.text + _MARK + closings)
        return helper._replace(text=_SHARED.format(len(self.pieces) - 1))


def with_shared(code: str, formatted: list[str]) -> str:
    if not formatted:
        return code
    # A style may have set a blank line between a helper and its mark.
    helpers = [_between_marks(piece).strip("\n") + "\n" for piece in formatted]
    return _FORMATTED_SHARED.sub(lambda line: helpers[int(line[1])], code)


def _between_marks(piece: str) -> str:
    return _FORMATTED_MARK.split(piece)[1]
