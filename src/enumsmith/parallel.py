"""Work shared among the processor's cores, where a process can start as a copy of this one.

A process pool takes longer to import and start than most runs take in all, and leaves the first
process idle. So this forks: each copy inherits the work, and sends back only its results.
"""

import os
import pickle
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from typing import BinaryIO, TypeVar

T = TypeVar("T")
R = TypeVar("R")
_MOST_PROCESSES = 8
_MOST_BATCHES = 255  # The number of each is one byte.


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def in_order(
    function: Callable[[T], R],
    inputs: Sequence[T],
    is_worth_sharing: bool,
    progress: Callable[[str], None] = lambda text: None,
) -> list[R]:
    """The results, in the order of the inputs. `progress` is for inputs that are files."""
    size = len(inputs) // _MOST_BATCHES + 1
    starts = range(0, len(inputs), size)

    def run(batch: int) -> list[R]:
        return [function(one) for one in inputs[starts[batch] : starts[batch] + size]]

    def run_here(batch: int) -> list[R]:
        progress(f"reading file {starts[batch] + 1:,} of {len(inputs):,}")
        return run(batch)

    copies = min(cores(), _MOST_PROCESSES, len(starts)) - 1
    done: dict[int, list[R]] = {}
    if is_worth_sharing and copies > 0 and sys.platform == "linux":
        done = _shared(run_here, run, len(starts), copies)
    # What failed is done again in order, so that the same exception is raised in every run.
    batches = (done[batch] if batch in done else run_here(batch) for batch in range(len(starts)))
    return [result for batch in batches for result in batch]


def _shared(
    run_here: Callable[[int], R], run_in_copy: Callable[[int], R], batches: int, copies: int
) -> dict[int, R]:
    """Each process takes the next batch's number from one pipe, so none is idle for long."""
    queue, feed = os.pipe()
    os.write(feed, bytes(range(batches)))
    os.close(feed)

    def work(run: Callable[[int], R]) -> dict[int, R]:
        done = {}
        with suppress(Exception):
            for [batch] in iter(lambda: os.read(queue, 1), b""):
                done[batch] = run(batch)
        os.read(queue, batches)  # After a failure, no process starts another batch.
        return done

    with ExitStack() as cleanup:
        cleanup.callback(os.close, queue)
        answers = []
        with suppress(OSError):  # A sandbox may allow no more processes.
            for _ in range(copies):
                answers.append(_fork(lambda: work(run_in_copy), cleanup))
        cleanup.callback(os.read, queue, batches)  # Nor after an interrupt.
        done = work(run_here)
        for answer in answers:
            with suppress(EOFError, pickle.UnpicklingError):
                done |= pickle.load(answer)
    return done


def _fork(work: Callable[[], object], cleanup: ExitStack) -> BinaryIO:
    """The pipe through which the copy sends its result."""
    reading, writing = os.pipe()
    with open(writing, "wb") as sent:
        answer = cleanup.enter_context(open(reading, "rb"))  # noqa: SIM115
        if not (process := os.fork()):
            try:
                answer.close()
                pickle.dump(work(), sent)
                sent.flush()
            finally:
                os._exit(0)
    cleanup.callback(_wait, process)
    cleanup.callback(answer.close)  # Before the wait, or a copy that is writing would never end.
    return answer


def _wait(process: int) -> None:
    with suppress(ChildProcessError):  # Whoever started us may have had SIGCHLD ignored.
        os.waitpid(process, 0)
