"""One repository: its commits, refs and files, read through the index."""

import re
from collections import OrderedDict
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from functools import cached_property
from weakref import WeakValueDictionary

from compactaudit.sources.copies import is_copy, may_be_document
from compactaudit.sources.encodings import recoded
from compactaudit.sources.git.changes import Unread, file_text
from compactaudit.sources.git.index import Doc, Index
from compactaudit.sources.git.refs import Refs
from compactaudit.sources.git.runner import READ_AT_ONCE, Git
from compactaudit.text.haystack import Haystack

TextKey = tuple[bytes, str | None]
"""A blob and its path, or a commit and `None`."""

_ENCODING = re.compile(rb"\nencoding ([\w-]+)")
_CACHED_CHARACTERS = 4 << 20
_LATEST_TIME = 2**35


class History:
    """What a repository holds, at any time."""

    def __init__(self, git: Git, index: Index) -> None:
        self.git, self.index = git, index
        self.refs = Refs(git)
        self._recent: OrderedDict[TextKey, Haystack] = OrderedDict()
        self._n_recent_characters = 0
        self._in_use = WeakValueDictionary[TextKey, Haystack]()
        self._copies: set[TextKey] = set()

    def close(self) -> None:
        """End the git process and close the index."""
        self.git.close()
        self.index.close()

    def has(self, commit: str) -> bool:
        """Whether a hash, or the start of one, names a reachable commit."""
        return self.index.commit(commit) is not None

    def text(self, doc: Doc) -> Haystack | None:
        """A message or a whole file. `None` if it is a copy of a conversation."""
        return next(self.texts([doc]))[1]

    def texts(self, docs: Sequence[Doc]) -> Iterator[tuple[TextKey, Haystack | None]]:
        """The text of each, in no set order. While anything holds one, the same text is the same object."""
        unread = []
        for doc in docs:
            key = text_key(doc)
            if key in self._copies:
                yield key, None
            elif text := self._in_use.get(key):
                yield key, self._kept(key, text)
            elif doc.path and (doc.unread or not doc.blob):
                yield key, self._as_text(key, None)
            else:
                unread.append(key)
        for start in range(0, len(unread), READ_AT_ONCE):
            keys = unread[start : start + READ_AT_ONCE]
            for key, data in zip(keys, self.git.read_many([name for name, _ in keys]), strict=True):
                yield key, self._as_text(key, data)

    def is_evidence(self, doc: Doc) -> bool:
        """Whether a file is more than a copy of a conversation. Only a document has to be opened to tell."""
        if doc.path and not may_be_document(doc.path):
            return not is_copy(doc.path, b"", self._has_path)
        return self.text(doc) is not None

    def file(self, blob: bytes) -> bytes:
        """The text of a committed file, or nothing if it has none that can be read."""
        return self._file_text(self.git.read(blob) if blob else None)

    def _as_text(self, key: TextKey, data: bytes | None) -> Haystack | None:
        path = key[1]
        data = self._file_text(data) if path else _message(data or b"")
        if path and is_copy(path, data, self._has_path):
            self._copies.add(key)
            return None
        return self._kept(key, self._in_use.setdefault(key, Haystack.of_bytes(data)))

    def _kept(self, key: TextKey, text: Haystack) -> Haystack:
        """Hold a text for the next question, in place of those that have waited longest."""
        if key not in self._recent:
            self._recent[key] = text
            self._n_recent_characters += len(text.text)
        self._recent.move_to_end(key)
        while self._n_recent_characters > _CACHED_CHARACTERS:
            self._n_recent_characters -= len(self._recent.popitem(last=False)[1].text)
        return text

    def _file_text(self, data: bytes | None) -> bytes:
        text = file_text(self.git, data)
        return text if isinstance(text, bytes) else b""

    def _has_path(self, path: str) -> bool:
        return bool(self.index.changing([path]))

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


def text_key(doc: Doc) -> TextKey:
    """What docs with the same text share."""
    return doc.blob if doc.path else doc.commit.encode(), doc.path


def _message(commit: bytes) -> bytes:
    header, _, message = commit.partition(b"\n\n")
    encoding = _ENCODING.search(header)
    return recoded(message, encoding[1].decode()) if encoding else message


def as_datetime(seconds: float) -> datetime:
    """A git time. Commits can claim any."""
    return datetime.fromtimestamp(min(max(seconds, 0), _LATEST_TIME), UTC)
