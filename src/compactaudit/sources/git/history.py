"""One repository: its commits, refs and files, read through the index."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import cached_property

from compactaudit.sources.copies import is_copy
from compactaudit.sources.encodings import recoded
from compactaudit.sources.git.changes import Unread, read_file
from compactaudit.sources.git.index import Doc, Index
from compactaudit.sources.git.refs import Refs
from compactaudit.sources.git.runner import Git
from compactaudit.text.haystack import Haystack

_ENCODING = re.compile(rb"\nencoding ([\w-]+)")
_CACHED_BYTES = 8 << 20
_LATEST_TIME = 2**35


class History:
    """What a repository holds, at any time."""

    def __init__(self, git: Git, index: Index) -> None:
        self.git, self.index = git, index
        self.refs = Refs(git)
        self._texts: dict[tuple[bytes, str | None], Haystack | None] = {}
        self._n_cached_bytes = 0

    def close(self) -> None:
        """End the git process and close the index."""
        self.git.close()
        self.index.close()

    def has(self, commit: str) -> bool:
        """Whether a hash, or the start of one, names a reachable commit."""
        return self.index.commit(commit) is not None

    def text(self, doc: Doc) -> Haystack | None:
        """A message or a whole file. `None` if it is a copy of a conversation."""
        key = (doc.blob if doc.path else doc.commit.encode(), doc.path)
        if key not in self._texts:
            if self._n_cached_bytes > _CACHED_BYTES:
                self._texts, self._n_cached_bytes = {}, 0
            data = self._message(doc.commit) if doc.path is None else b"" if doc.unread else self.file(doc.blob)
            self._n_cached_bytes += len(data)
            is_evidence = not (doc.path and is_copy(doc.path, data, lambda path: bool(self.index.changing([path]))))
            self._texts[key] = Haystack.of_bytes(data) if is_evidence else None
        return self._texts[key]

    def file(self, blob: bytes) -> bytes:
        """The text of a committed file, or nothing if it has none that can be read."""
        data = read_file(self.git, blob) if blob else b""
        return data if isinstance(data, bytes) else b""

    def _message(self, commit: str) -> bytes:
        header, _, message = (self.git.read(commit.encode()) or b"").partition(b"\n\n")
        encoding = _ENCODING.search(header)
        return recoded(message, encoding[1].decode()) if encoding else message

    @cached_property
    def cut_off_at(self) -> int | None:
        """The time before which a shallow or damaged clone has no history."""
        cut = [self.index.commit(name.decode()) for name in self.git.cuts.split()]
        return max((doc.time for doc in cut if doc), default=None)

    @cached_property
    def unread(self) -> dict[Unread, int]:
        """How many objects could not be read, by cause."""
        docs = self.index.unread()
        return {why: len({doc.blob or doc.commit for doc in docs if doc.unread == why}) for why in Unread if why}

    @cached_property
    def is_mostly_missing(self) -> bool:
        """Whether more than a few objects are missing, as in a partial clone."""
        n_missing = self.unread[Unread.MISSING]
        if n_missing <= 10 and not (n_missing and any(self.git.git_dir.glob("objects/pack/*.promisor"))):
            return False
        n_changes: int = self.index.db.execute("SELECT count(*) FROM docs WHERE path IS NOT NULL").fetchone()[0]
        return n_missing * 10 > n_changes

    def roots(self, paths: Iterable[str]) -> dict[str, list[str]]:
        """The folders at which this repository must have stood for recorded paths to be its files, with those files."""
        paths = list(paths)
        known = set(self.index.paths_named({path.rpartition("/")[2] for path in paths}))
        found: dict[str, list[str]] = {}
        for path in paths:
            slashes = (at for at, character in enumerate(path) if character == "/")
            if (at := next((at for at in slashes if path[at + 1 :] in known), None)) is not None:
                found.setdefault(path[:at], []).append(path[at + 1 :])
        return found


def as_datetime(seconds: float) -> datetime:
    """A git time. Commits can claim any."""
    return datetime.fromtimestamp(min(max(seconds, 0), _LATEST_TIME), UTC)
