"""`--verify`: compiles the old and the new function, and compares what they do."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from enumsmith.diagnostics import counted, quote
from enumsmith.importer.migrate import driver, edits, running, selection
from enumsmith.importer.migrate.document import Drafter
from enumsmith.importer.migrate.driver import Trial
from enumsmith.importer.migrate.selection import Tell
from enumsmith.importer.syntax.compiler import Compiler
from enumsmith.importer.syntax.found import FoundFile, Left
from enumsmith.importer.tables import FoundTable
from enumsmith.targets.c import writing

Verdict = str | Left


def verify(
    tables: Sequence[FoundTable], drafter: Drafter, compiler: Compiler, tell: Tell
) -> dict[FoundTable, str]:
    """What can be said of each table that is still to be taken."""
    drafter = replace(
        drafter, layout=drafter.layout._replace(in_place=False, may_replace_files=False)
    )
    verdicts: dict[FoundTable, Verdict] = {}
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for file in dict.fromkeys(table.file for table in tables):
            own = [table for table in tables if table.file is file]
            verdicts |= _Bench(file, drafter, compiler, pool).judge(own)
    for table, verdict in verdicts.items():
        if isinstance(verdict, Left):
            tell(selection.left(quote(table.name), verdict))
    return {table: verdict for table, verdict in verdicts.items() if isinstance(verdict, str)}


@dataclass
class _Bench:
    file: FoundFile
    drafter: Drafter
    compiler: Compiler
    pool: ThreadPoolExecutor

    def judge(self, tables: Sequence[FoundTable]) -> dict[FoundTable, Verdict]:
        """One pair of programs serves all the file's tables, unless that does not build."""
        verdicts: dict[FoundTable, Verdict] = {}
        trials = {}
        for subject in self.drafter.subjects(tables)[0]:
            for table in subject.tables:
                try:
                    trials[table] = driver.trial(table, subject)
                except driver.Uncallable as cause:
                    verdicts[table] = f"not run: {cause}"
        if not trials:
            return verdicts
        with tempfile.TemporaryDirectory(prefix="enumsmith-", ignore_cleanup_errors=True) as folder:
            old, new = self._programs(Path(folder), trials)
            if isinstance(old, Path) and isinstance(new, Path):
                for index, table in enumerate(trials):
                    both = self.pool.map(running.outcomes, (old, new), (index, index))
                    verdicts[table] = _compare(table, *both)
            elif len(trials) > 1 and self._builds_alone(Path(folder)):
                for table in trials:
                    verdicts |= self.judge([table])
            else:
                for table in trials:
                    is_old_fault = isinstance(old, str)
                    verdicts[table] = (
                        f"not run: {old}"
                        if is_old_fault
                        else Left(table.at, f"the new function does not build: {new}")
                    )
        return verdicts

    def _programs(self, folder: Path, trials: dict[FoundTable, Trial]) -> Iterator[Path | str]:
        draft = self.drafter.draft(list(trials))
        text = self.file.source.text
        fragments = {f.name: writing.unformatted(f) for f in draft.files}
        new_text = edits.applied(text, edits.of_draft(draft)[self.file])
        build = partial(self._build, trials=list(trials.values()))
        return self.pool.map(
            build, (folder / "old", folder / "new"), (text, new_text), ({}, fragments)
        )

    def _builds_alone(self, folder: Path) -> bool:
        return isinstance(self._build(folder / "alone", self.file.source.text, {}, []), Path)

    def _build(
        self, folder: Path, text: str, fragments: dict[str, str], trials: list[Trial]
    ) -> Path | str:
        """The program, or the compiler's reason."""
        file = self.file
        name, main = (
            os.path.basename(file.source.name),
            f"enumsmith_driver.{'cpp' if file.cpp else 'c'}",
        )
        folder.mkdir()
        for own, content in {
            **fragments,
            name: text,
            main: driver.source(name, trials, file.cpp),
        }.items():
            (folder / own).write_text(content, encoding="utf-8", errors="surrogateescape")
        beside = os.path.dirname(os.path.abspath(file.source.name))
        try:
            return running.build(
                folder / main, file.cpp, ["-iquote", beside, *self.compiler.options(file)]
            )
        except running.Unbuildable as cause:
            return str(cause)


def _compare(table: FoundTable, old: dict[str, str], new: dict[str, str]) -> Verdict:
    defined = {
        k: outcome for k, outcome in old.items() if outcome not in (running.UNDEFINED, running.HANG)
    }
    # A run ends early after several hangs, and what it did not reach is not known.
    compared = [input_ for input_ in defined if input_ in new]
    for input_ in compared:
        if old[input_] != new[input_]:
            was, now = (quote(outcomes[input_]) for outcomes in (old, new))
            return Left(
                table.at, f"on the input {input_}, it gives {was} and the new function {now}"
            )
    if not compared:
        return "not run: the old function crashes or hangs on every input that was tried"
    others = len(old) - len(defined)
    uncounted = f"; on {others:,} more, the old one is undefined or hangs" if others else ""
    return f"old and new agreed on {counted(len(compared), 'input')}{uncounted}"
