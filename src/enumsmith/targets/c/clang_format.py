"""Text to formatted text, with the pinned clang-format and no other."""

import os
import re
import subprocess
from collections import deque
from contextlib import ExitStack, suppress
from functools import cache
from itertools import count
from pathlib import Path
from typing import NamedTuple

from enumsmith import parallel
from enumsmith.diagnostics import Error, error, os_error, whole_file
from enumsmith.model import Goal
from enumsmith.targets.c.syntax import COMMENT_OR_LITERAL
from enumsmith.workspace import paths
from enumsmith.workspace.files import os_errors

VERSION = "23.1.5"

_BUILT_IN_STYLE = "BasedOnStyle: LLVM, ColumnLimit: 100, PointerAlignment: Left"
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
_INHERITS = rb"""(?im)^[^#\n]*?(["']?)InheritParentConfig(?:=(.*?))?\1[ \t]*(?:[,}]|[ \t]#|\r?$)"""

# Starting clang-format costs as much as formatting the least, so small texts go together.
_LEAST_RUN_CHARACTERS, _FULL_RUN_CHARACTERS = 8_000, 64_000
_MOST_RUNS = 8  # At a time.
_HINT = "set 'format: false' in the schema"


class FormatOptions(NamedTuple):
    styles: tuple[Path, ...]  # The nearest first.
    is_cpp: bool
    optimize: Goal
    # If the namespaces have their comments, clang-format saves a quarter of its time.
    fixes_namespaces: bool = True

    @property
    def suffix(self) -> str:
        return ".hpp" if self.is_cpp else ".c"


def format_code(text: str, options: FormatOptions, name: str) -> str:
    styles = options.styles
    # A made-up name: the real one could be taken for Objective-C, or be in .clang-format-ignore.
    assumed = (styles[0].parent if styles else Path()) / f"enumsmith{options.suffix}"
    command = [*_command(options), f"--assume-filename={assumed}", "-"]
    hint = f"to do without it, {_HINT}"
    try:
        done = subprocess.run(command, input=text.encode(), capture_output=True, check=False)
    except OSError as cause:
        raise os_error(name, "run clang-format", cause, f"reinstall enumsmith; {hint}") from None
    if done.returncode == 0 and done.stdout.strip():
        formatted = done.stdout.decode(errors="replace")
        if not _has_same_tokens(formatted, text):
            message = "with this style, clang-format changes more than spaces and comments"
            raise error(whole_file(name), message, hint)
        return formatted
    complaint = done.stderr.decode(errors="replace").strip()
    if styles and done.returncode == 1 and complaint:
        raise _style_error(complaint, styles[0])
    ending = f"ended with status {done.returncode}" if done.returncode else "printed nothing"
    detail = f": {complaint.splitlines()[0]}" if complaint else ""
    raise error(whole_file(name), f"clang-format {ending}{detail}", hint)


class Batcher(ExitStack):
    """Gives what `format_code` gives, but from few processes, which run in the background.

    Call `add` for every text, and then `result`. Equal texts are formatted once.
    """

    def __init__(self) -> None:
        super().__init__()
        self._waiting: dict[FormatOptions, list[str]] = {}
        self._runs: deque[tuple[subprocess.Popen[bytes], FormatOptions, dict[Path, str]]] = deque()
        self._formatted: dict[tuple[str, FormatOptions], str | None] = {}
        self._folders: dict[tuple[Path, ...], Path] = {}  # For the texts of these styles.
        self._numbers = count()

    def add(self, text: str, options: FormatOptions) -> None:
        if (text, options) in self._formatted:
            return
        self._formatted[text, options] = None
        self._waiting.setdefault(options, []).append(text)
        is_idle = all(process.poll() is not None for process, _, _ in self._runs)
        enough = _LEAST_RUN_CHARACTERS if is_idle else _FULL_RUN_CHARACTERS
        if sum(map(len, self._waiting[options])) >= enough:
            self._start(options)

    def result(self, text: str, options: FormatOptions, name: str) -> str:
        for waiting in list(self._waiting):
            self._start(waiting)
        while self._runs and not self._formatted[text, options]:
            self._finish_oldest()
        # Whatever went wrong in the background, this either does without it or explains it.
        formatted = self._formatted[text, options] or format_code(text, options, name)
        self._formatted[text, options] = formatted
        return formatted

    def _start(self, options: FormatOptions) -> None:
        from tempfile import TemporaryDirectory  # Late, since many commands format nothing.

        texts = self._waiting.pop(options)
        if len(self._runs) > min(2 * parallel.cores(), _MOST_RUNS):
            self._finish_oldest()
        with suppress(OSError, Error):
            if options.styles not in self._folders:
                scratch = Path(self.enter_context(TemporaryDirectory(prefix="enumsmith-")))
                self._folders[options.styles] = _copy_styles(options.styles, scratch)
            folder = self._folders[options.styles]
            files = {folder / f"{next(self._numbers)}{options.suffix}": text for text in texts}
            for file, text in files.items():
                file.write_bytes(text.encode())
            command = [*_command(options), "--verbose", "-i", *map(str, files)]
            process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
            self._runs.append((self.enter_context(process), options, files))

    def _finish_oldest(self) -> None:
        process, options, files = self._runs.popleft()
        log = process.communicate()[1]
        if process.returncode or log.count(b"Formatting [") != len(files):
            return
        with suppress(OSError):
            for file, text in files.items():
                formatted = file.read_bytes().decode(errors="replace")
                if _has_same_tokens(formatted, text):
                    self._formatted[text, options] = formatted


def _copy_styles(styles: tuple[Path, ...], folder: Path) -> Path:
    """Gives a folder below the copies. A broken style above them fails a run that looks further."""
    (folder / ".clang-format").write_text("[")
    (folder / ".clang-format-ignore").write_text("")
    for style in reversed(styles):
        text = _read_style(style)
        if _inheritance(text):  # The copy would look for that folder in the wrong place.
            raise error(None, "the style inherits from a named folder")
        folder /= "below"
        folder.mkdir()
        (folder / style.name).write_bytes(text)
    return folder


def _command(options: FormatOptions) -> list[str]:
    settings = [_INHERITED if options.styles else _BUILT_IN_STYLE, _FORCED]
    if not (options.styles and options.fixes_namespaces):
        settings.append("FixNamespaceComments: false")
    if options.optimize == "review":
        settings.append(_FORCED_FOR_REVIEW)
    style = " ".join(", ".join(settings).split())
    return [executable(), "--style={" + style + "}", "--Wno-error=unknown"]


def _has_same_tokens(formatted: str, code: str) -> bool:
    # Mostly only spaces have changed, and no code has joined a comment. That is quick to see.
    bare = [text.encode().translate(None, b" \t\n") for text in (formatted, code)]
    if bare[0] == bare[1] and re.findall("//.*", formatted) == re.findall("//.*", code):
        return True
    return _tokens_only(formatted) == _tokens_only(code)


def _tokens_only(code: str) -> str:
    """The code without its comments and spaces."""
    bare = COMMENT_OR_LITERAL.sub(r"\1", code.replace("\\\n", ""))
    return "".join(bare.split())


def _style_error(complaint: str, nearest: Path) -> Exception:
    at, reason = whole_file(paths.shown(nearest)), complaint.splitlines()[-1]
    if found := re.search(r"^(.+):(\d+):(\d+): error: (.*)", complaint, re.MULTILINE):
        name, line, column, reason = found.groups()
        at = whole_file(paths.shown(Path(name)))._replace(line=int(line), column=int(column))
    hint = f"fix the style file, or {_HINT}"
    return error(at, f"clang-format cannot use this style: {reason}", hint)


@cache
def executable() -> str:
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
    style = _first_style(folder, *folder.parents)
    # A missing or circular parent style can make clang-format run for ever, so it is refused.
    while style:
        found.append(style)
        at, parent = whole_file(paths.shown(style)), _inheritance(_read_style(style))
        if parent is None:
            break
        if parent:
            style = _first_style(Path(os.path.realpath(style.parent / os.path.expanduser(parent))))
            if style is None:
                raise error(at, f"the style inherits from '{parent}', which holds no style file")
        else:
            style = _first_style(*style.parent.parents)
        if style in found:
            raise error(at, "the styles inherit in a circle")
    return found


def may_join_namespaces(styles: tuple[Path, ...]) -> bool:
    """Their closing braces then share a line, and need a new comment."""
    return any(re.search(rb"CompactNamespaces(?!: *false)", _read_style(one)) for one in styles)


def _first_style(*folders: Path) -> Path | None:
    return next(
        filter(paths.is_file, (one / name for one in folders for name in STYLE_NAMES)), None
    )


def _read_style(style: Path) -> bytes:
    with os_errors(style, "read the style"):
        return style.read_bytes()


def _inheritance(style: bytes) -> str | None:
    """The folder that a style inherits from. Empty for those above it, and None for none."""
    found = re.search(_INHERITS, style)
    return os.fsdecode(found[2] or b"") if found else None
