"""Opens each repository's history once, with an index that is only ever a cache."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from hashlib import blake2b
from pathlib import Path
from typing import Self, TypeVar

from compactaudit.model import Progress, no_progress
from compactaudit.sources.git.history import History
from compactaudit.sources.git.index import FORMAT, Index
from compactaudit.sources.git.indexing import update
from compactaudit.sources.git.runner import Git
from compactaudit.system.checkouts import Checkout
from compactaudit.system.folders import cache_folder, private_file

Result = TypeVar("Result")


class Repositories:
    """The open histories. Pass one of these to many audits. With `cached` off, no index is read or left behind."""

    def __init__(self, cached: bool = True) -> None:
        self._cached = cached
        self._open: dict[Path, History] = {}
        self._used: list[Path] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End the git processes and close the indexes."""
        while self._open:
            self._open.popitem()[1].close()

    def history(self, checkout: Checkout, progress: Progress = no_progress) -> History:
        """A repository's history, indexed up to now. Call it inside `with_rebuild`."""
        git_dir = checkout.git_dir
        if git_dir not in self._open:
            git, file = Git(git_dir), self._file(git_dir)
            with _turn_at(file, progress) if file else nullcontext():
                history = History(git, Index.open(file))
                try:
                    update(history.index, git, progress)
                except BaseException:
                    history.close()
                    raise
            self._open[git_dir] = history
        return self._open[git_dir]

    def update_index(self, checkout: Checkout, progress: Progress = no_progress) -> None:
        """Index a repository ahead of the audits that need it."""
        self.with_rebuild(lambda: self.history(checkout, progress))

    def with_rebuild(self, work: Callable[[], Result]) -> Result:
        """Do some work with the histories. If an index turns out unusable, do it again with a new one."""
        try:
            return work()
        except (sqlite3.Error, UnicodeDecodeError, FileNotFoundError):
            self.close()
        for file in self._used:
            for ending in ("", "-journal", "-lock"):
                with suppress(OSError):
                    os.unlink(f"{file}{ending}")
        with suppress(sqlite3.Error, FileNotFoundError):
            return work()
        self.close()
        self._cached = False
        return work()

    def _file(self, git_dir: Path) -> Path | None:
        name = f"history-{FORMAT}-{blake2b(os.fsencode(git_dir), digest_size=8).hexdigest()}.sqlite"
        if self._cached:
            with suppress(OSError):
                for outdated in cache_folder().glob(name.replace(f"-{FORMAT}-", f"-[1-{FORMAT - 1}]-") + "*"):
                    outdated.unlink()
                private_file(cache_folder() / f"{name}-lock")
                self._used.append(private_file(cache_folder() / name))
                return self._used[-1]
        return None


@contextmanager
def _turn_at(file: Path, progress: Progress) -> Iterator[None]:
    """Wait while another process updates an index, so that the work is done once. An empty database is the lock."""
    with closing(sqlite3.connect(f"{file}-lock", timeout=0.05, isolation_level=None)) as lock:
        while not lock.in_transaction:
            try:
                lock.execute("BEGIN EXCLUSIVE")
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise
                progress("Waiting for another process to index git history", 0, 1)
        yield
