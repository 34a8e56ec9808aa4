"""Spreads calls over the machine's cores, and leaves no process behind however the work ends."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import Self, TypeVar

from compactaudit.errors import CompactAuditError

Task = TypeVar("Task")
Result = TypeVar("Result")


def n_cores() -> int:
    """The cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    """With no workers, the work is done in this process. Leaving the block ends whatever still runs."""

    def __init__(self, n_workers: int) -> None:
        self._others = set(multiprocessing.active_children())
        self._pool = None
        if n_workers:
            # Spawning works on every system, and is safe beside the progress bar's thread. Windows allows 61 workers.
            context = multiprocessing.get_context("spawn")
            self._pool = ProcessPoolExecutor(min(n_workers, 61), context, _start_worker, (gc.get_threshold(),))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        if self._pool:
            with _interrupts_ignored():
                for worker in set(multiprocessing.active_children()) - self._others:
                    worker.terminate()
                self._pool.shutdown()
        if isinstance(error, BrokenProcessPool):
            raise CompactAuditError("A worker was killed, perhaps for lack of memory. Audit less at a time.") from error

    @property
    def are_processes(self) -> bool:
        """Whether the work and its results have to be pickled."""
        return self._pool is not None

    def map(self, work: Callable[[Task], Result], tasks: Sequence[Task], chunk: int = 1) -> Iterator[Result]:
        """Start the work, `chunk` tasks to a message, and give the results in the order that they finish."""
        if not self._pool:
            return map(work, tasks)
        with _interrupts_ignored():
            futures: list[Future[list[Result]]] = [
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
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
