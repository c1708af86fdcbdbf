"""The command `mark`, which `import --apply` also runs: markers around a project's lists."""

import difflib
import gc
import os
import re
from argparse import Namespace
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from enumsmith.adopt import mark
from enumsmith.adopt.mark import FileMarks, SearchedFile
from enumsmith.cli import console
from enumsmith.csource.input_files import is_c_or_cpp
from enumsmith.diagnostics import (
    Diagnostic,
    Position,
    Source,
    counted,
    error,
    first_few,
    note,
    printable,
    quote,
    warning,
    whole_file,
)
from enumsmith.model import Enum, Schema
from enumsmith.schema import rules
from enumsmith.tables.preprocessor import Preprocessor
from enumsmith.workspace import git, paths
from enumsmith.workspace.edits import rewrite
from enumsmith.workspace.files import current_bytes, read_source, write_files

DEFAULT_SCHEMA = "schema/enums.yaml"
_MOST_NAMED = 3


def run_mark(args: Namespace) -> int:
    name = args.output or DEFAULT_SCHEMA
    check_schema_name(name)
    gc.disable()  # The collector would walk all that was read so far, again and again.
    try:
        grown = None if args.since is None else _grown_since(args.since)
        remarks: list[Diagnostic] = []
        files = mark.files_to_search(args.paths or ["."], args.exclude, remarks)
        if os.path.lexists(name):
            text, source = None, read_source(name, most_megabytes=rules.MOST_SCHEMA_MEGABYTES)
        else:
            from enumsmith.adopt.mark_schema import new_schema  # Late, since most runs have one.

            source = Source(name, text := new_schema(name, files, args.enums, remarks))
        for remark in remarks:
            console.problem(remark)
        schema = mark.read_schema(source, args.enums, args.include_dirs)
        assert schema.markable
        chosen = schema.markable.sought if args.enums else None
        if grown is not None:
            enums = schema.markable.enums.values() if chosen is None else chosen
            chosen = [enum for enum in enums if enum.full_name in grown]
        if not args.enums:
            unusable = schema.markable.unusable
            _tell_of_unusable([one for one in unusable if grown is None or one in grown])
        apply_marks(schema, text, files, chosen, bool(args.enums), args.diff)
    finally:
        gc.enable()
    return 0


def check_schema_name(name: str) -> None:
    is_special = os.path.exists(name) and not paths.is_file(name)
    if is_special or not os.path.basename(name) or is_c_or_cpp(name):
        message = "-o takes the name of a schema, and not a folder, a device or a C or C++ file"
        raise error(whole_file(name), message, f"give one such as {DEFAULT_SCHEMA}")


def _grown_since(revision: str) -> set[str]:
    """The full names of the enums that have gained a member."""
    from enumsmith.audit.changed_enums import changed_enums
    from enumsmith.audit.changed_files import CodeChange

    if not (top := git.current_top()):
        raise error(None, "--since needs git, and this folder is in no repository")
    base = git.merge_base(top, revision)
    enums = changed_enums(CodeChange(top, base), Preprocessor([], [])) if base else []
    return {one.enum.full_name for one in enums if one.new}


def _tell_of_unusable(names: list[str]) -> None:
    if names:
        some = first_few([*map(quote, names)], _MOST_NAMED)
        message = f"passed over {counted(len(names), 'enum')} that 'scan' is not sure of: {some}"
        command = paths.command_line(["enumsmith", "mark", "--diff", "--enum", names[0]])
        console.problem(note(None, message, f"to see why, run: {command}"))


def apply_marks(
    schema: Schema,
    schema_text: str | None,
    files: Sequence[SearchedFile],
    chosen: Collection[Enum] | None,
    is_any_size: bool,
    only_shows: bool,
) -> None:
    """Marks the lists of the `chosen` enums, or of all. A `schema_text` is written too."""
    with console.progress() as progress:
        search = mark.ListSearch(schema, chosen, is_any_size)
        marked = list(search.mark_files(files, progress))
    if schema_text is not None:
        write_or_show({Path(schema.file): schema_text.encode()}, only_shows)
    done = []
    for file in marked:
        if only_shows and file.new != file.old:
            _show_patch(file.path, file.old, file.new)
        if only_shows or file.new == file.old or rewrite(file.path, file.old, file.new):
            done.append(file)
            _show_lists(file, only_shows)
        else:
            message = "not marked, since it was saved meanwhile"
            console.problem(warning(whole_file(paths.shown(file.path)), message, "run this again"))
    if schema_text is None:
        count = counted(sum(target.is_wanted for target in search.targets.values()), "enum")
        console.status(f"sought the lists of {count} that {schema.file} has")
    for line in _summary(done, only_shows):
        console.status(line)


def write_or_show(files: dict[Path, bytes], only_shows: bool) -> None:
    if not only_shows:
        write_files(files)
    for path, content in files.items():
        if only_shows:
            _show_patch(path, current_bytes(path), content)
        else:
            console.status(f"wrote {paths.shown(path)}")


def _show_patch(path: Path, old: bytes | None, new: bytes) -> None:
    """For `git apply`, whose paths start at the top of the work tree."""
    name = os.fsencode(paths.relative(os.path.abspath(path), mark.project_top()))
    before, after = (re.findall(rb".*\n|.+", content) for content in (old or b"", new))
    names = b"/dev/null" if old is None else b"a/" + name, b"b/" + name
    lines = difflib.diff_bytes(difflib.unified_diff, before, after, *names)
    ending = b"\n\\ No newline at end of file\n"
    console.data(b"".join(line if line.endswith(b"\n") else line + ending for line in lines))


def _show_lists(file: FileMarks, only_shows: bool) -> None:
    name = paths.shown(file.path)
    for line, enum, decision in file.lists:
        if decision.verdict == "left":
            console.status(printable(f"{name}:{line}: left a list of {enum}: {decision.why_left}"))
        elif decision.markers and not only_shows:
            console.result(printable(f"{name}:{line}: {decision.verdict} {enum}"))
        at = Position(Source(name), line)
        if decision.lacking:
            lacking = f"{', '.join(decision.lacking)} of {quote(enum)}"
            message = f"found no {lacking} in this list, so the marker has 'except'"
            hint = "if that is a bug, mend the list and the marker; for another spelling, use 'as'"
            console.problem(note(at, message, hint))
        if decision.is_misordered:
            message = f"this array does not follow {quote(enum)} row by row"
            hint = "if the enum indexes it, mend it, and give the marker 'ordered: true'"
            console.problem(note(at, message, hint))


def _summary(files: Sequence[FileMarks], only_shows: bool) -> Iterator[str]:
    counts = Counter[str](one.decision.verdict for file in files for one in file.lists)
    changed = sum(file.new != file.old for file in files)
    yield (
        f"{'would mark' if only_shows else 'marked'} "
        f"{counted(counts['generate'] + counts['check'], 'list')} in {counted(changed, 'file')}: "
        f"{counts['generate']:,} to generate, and {counts['check']:,} to check"
    )
    reasons = {
        "left": "for the reasons above",
        "subset": "with over a tenth of the members missing; to mark one, name its file",
        "switch": "to the compiler, which checks a switch with no default",
    }
    for verdict, reason in reasons.items():
        if count := counts[verdict]:
            yield f"left {counted(count, 'list')} {reason}"
