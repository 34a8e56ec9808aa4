"""One repository: its commits, refs and files, read through the index."""

from collections.abc import Iterable
from datetime import UTC, datetime
from functools import cached_property

from compactaudit.sources.copies import is_copy
from compactaudit.sources.git.changes import Unread
from compactaudit.sources.git.index import Doc, Index
from compactaudit.sources.git.runner import Git
from compactaudit.text.haystack import Haystack

_CACHED_BYTES = 8 << 20
_LATEST_TIME = 2**35


class History:
    """What a repository holds, at any time."""

    def __init__(self, git: Git, index: Index) -> None:
        self.git, self.index = git, index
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
            data = (self.git.read(key[0]) or b"") if key[0] and not (doc.unread and doc.path) else b""
            if self._n_cached_bytes > _CACHED_BYTES:
                self._texts, self._n_cached_bytes = {}, 0
            self._n_cached_bytes += len(data)
            if doc.path is None:
                self._texts[key] = Haystack.of_bytes(data.partition(b"\n\n")[2])
            elif is_copy(doc.path, data, lambda path: bool(self.index.changing([path]))):
                self._texts[key] = None
            else:
                self._texts[key] = Haystack.of_bytes(b"" if b"\0" in data[:8000] else data)
        return self._texts[key]

    @cached_property
    def refs(self) -> dict[str, tuple[str, str]]:
        """The full name and the object of each branch and tag, under the names that people call it by."""
        output = self.git.run(
            "for-each-ref",
            "--format=%(objectname) %(refname)",
            "refs/heads",
            "refs/remotes",
            "refs/tags",
            tolerant=True,
        )
        refs: dict[str, tuple[str, str]] = {}
        for line in output.decode(errors="replace").splitlines():
            target, _, full = line.partition(" ")
            _, group, short = full.split("/", 2)
            refs.setdefault(short, (full, target))
            refs.setdefault(short.partition("/")[2] if group == "remotes" else short, (full, target))
        return refs

    def created(self, target: str) -> int:
        """When a tag or a commit was made."""
        header = (self.git.read(target.encode()) or b"").partition(b"\n\n")[0]
        made = [line.split()[-2] for line in header.splitlines() if line.startswith((b"tagger ", b"committer "))]
        return int(made[0]) if made and made[0].isdigit() else 0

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
