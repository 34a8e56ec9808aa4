"""Spreads calls over the machine's cores, and leaves no process behind however the work ends."""

import gc
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Self, TypeVar

from compactaudit.errors import CompactAuditError

if TYPE_CHECKING:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing.process import BaseProcess

Task = TypeVar("Task")
Result = TypeVar("Result")

_MOST_ON_WINDOWS = 61


def n_cores() -> int:
    """The cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    """With no workers, the work is done in this process. Leaving the block ends whatever still runs.

    `multiprocessing` is slow to import, so it is imported only when there are workers.
    """

    def __init__(self, n_workers: int) -> None:
        self._n_workers = min(n_workers, _MOST_ON_WINDOWS)
        self._pool: ProcessPoolExecutor | None = None
        self._others: set[BaseProcess] = set()

    def __enter__(self) -> Self:
        if self._n_workers:
            import multiprocessing
            from concurrent.futures import ProcessPoolExecutor

            self._others = set(multiprocessing.active_children())
            # Spawning works on every system, and is safe beside the progress bar's thread.
            context = multiprocessing.get_context("spawn")
            self._pool = ProcessPoolExecutor(self._n_workers, context, _start_worker, (gc.get_threshold(),))
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        if not self._pool:
            return
        import multiprocessing
        from concurrent.futures import BrokenExecutor

        with _interrupts_ignored():
            for worker in set(multiprocessing.active_children()) - self._others:
                worker.terminate()
            self._pool.shutdown()
        if isinstance(error, BrokenExecutor):
            raise CompactAuditError("A worker was killed, perhaps for lack of memory. Audit less at a time.") from error

    @property
    def are_processes(self) -> bool:
        """Whether the work and its results have to be pickled."""
        return self._pool is not None

    def map(self, work: Callable[[Task], Result], tasks: Sequence[Task], chunk: int = 1) -> Iterator[Result]:
        """Start the work, `chunk` tasks to a message, and give the results in the order that they finish."""
        if not self._pool:
            return map(work, tasks)
        from concurrent.futures import as_completed

        with _interrupts_ignored():
            futures = [
                self._pool.submit(_each, work, tasks[start : start + chunk]) for start in range(0, len(tasks), chunk)
            ]
        return (result for future in as_completed(futures) for result in future.result())


def _each(work: Callable[[Task], Result], tasks: Sequence[Task]) -> list[Result]:
    return list(map(work, tasks))


@contextmanager
def _interrupts_ignored() -> Iterator[None]:
    """A worker that starts meanwhile inherits this, so Ctrl-C prints no traceback even while it is importing."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)


def _start_worker(collection: tuple[int, int, int]) -> None:
    gc.set_threshold(*collection)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)
