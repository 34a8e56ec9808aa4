"""Spreads calls over the machine's cores, and leaves no process behind however the work ends."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

from compactaudit.errors import CompactAuditError

if TYPE_CHECKING:
    from multiprocessing.synchronize import Lock

Task = TypeVar("Task")
Result = TypeVar("Result")

_lock: "Lock"


def n_cores() -> int:
    """The cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def in_parallel(work: Callable[[Task], Result], tasks: Sequence[Task], n_workers: int) -> Iterator[Iterator[Result]]:
    """Start the work, and give its results as they come. Leaving the block ends whatever is still running."""
    others = set(multiprocessing.active_children())
    # Spawning works on every system, and is safe beside the progress bar's thread. Windows allows 61 workers.
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(min(n_workers, 61), context, _start_worker, (context.Lock(),))
    try:
        with _interrupts_ignored():
            futures = [pool.submit(work, task) for task in tasks]
        yield (future.result() for future in as_completed(futures))
    except BrokenProcessPool as error:
        raise CompactAuditError("A worker was killed, perhaps for lack of memory. Try again with --jobs 1.") from error
    finally:
        with _interrupts_ignored():
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
            pool.shutdown()


def one_at_a_time() -> "Lock":
    """In a worker, the lock that all the workers share."""
    return _lock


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


def _start_worker(lock: "Lock") -> None:
    global _lock
    _lock = lock
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
