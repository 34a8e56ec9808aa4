"""Reads what a batch of commits added, with a few git processes for the whole batch."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, NamedTuple

from compactaudit.sources.copies import is_transcript
from compactaudit.sources.encodings import as_text
from compactaudit.sources.git.lfs import may_be_pointer, pointed_at
from compactaudit.sources.git.runner import LARGEST_FILE, Git, as_lines

_RAW = ("diff-tree", "--stdin", "--always", "--root", "-r", "-c", "--raw", "-z", "--no-renames", "--no-abbrev")
_PATCH = (
    *("diff-tree", "--stdin", "--root", "-r", "-p", "-U0", "--no-renames", "--full-index", "--diff-filter=d"),
    *("--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules"),
    # Stored transcripts are huge, and can be told by their first lines, so they are not worth diffing.
    *("--", ":(top,exclude)*.jsonl"),
)
_INDEX_LINE = re.compile(rb"\nindex ([0-9a-f]+)\.\.([0-9a-f]+)")
_ADDED_LINE = re.compile(rb"\n\+(.*)")
_CHUNK = 4 << 20
_MOST_FAILURES = 20


class Unread(IntEnum):
    """Why a change's text is not in the index."""

    NO = 0
    MISSING = 1
    OVERSIZED = 2
    NOT_FETCHED = 3
    """Git LFS has not fetched it."""


class Change(NamedTuple):
    """One path that a commit added, changed or deleted."""

    path: bytes
    blob: bytes
    """Empty for a deletion. A submodule has the hash of its commit."""
    olds: tuple[bytes, ...]
    """What the commit's parents had there."""
    is_submodule: bool


class Commit(NamedTuple):
    """A commit with its changes. A merge lists only what differs from every parent."""

    hash: bytes
    time: int
    authored: int
    message: bytes
    changes: list[Change] | None
    """`None` when its tree cannot be read."""


def read_batch(git: Git, hashes: Sequence[bytes]) -> "Batch":
    """Run git on some commits. This is safe in a thread."""
    output = git.run("rev-list", "--stdin", "--no-walk=unsorted", "--format=%ct %at%n%B%x00", given=as_lines(hashes))
    changes = _read_changes(git, list(hashes))
    commits = []
    for entry in output.split(b"\0\n")[:-1]:
        header, times, message = entry.split(b"\n", 2)
        name = header.removeprefix(b"commit ")
        time, authored, *_ = [*map(int, times.split()), 0, 0]
        commits.append(Commit(name, time, authored, message, changes.get(name)))
    return Batch(git, commits, _read_patches(git, changes))


def _read_changes(git: Git, hashes: list[bytes]) -> dict[bytes, list[Change]]:
    changes: dict[bytes, list[Change]] = {}
    for _ in range(_MOST_FAILURES):
        output = BytesIO()
        failed = git.stream(*_RAW, given=as_lines(hashes), into=output)
        read = _parse_raw(output.getvalue())
        changes |= read
        hashes = hashes[len(read) + 1 :]
        if not failed or not hashes:
            break
    return changes


def _read_patches(git: Git, changes: dict[bytes, list[Change]]) -> IO[bytes]:
    patches = TemporaryFile()  # noqa: SIM115
    if git.stream(*_PATCH, given=as_lines(list(changes)), into=patches):
        # Git stops at the first missing object, so the commits that need one are left to `Batch._compare`.
        needs = {name: {b for c in each for b in (c.blob, *c.olds) if b} for name, each in changes.items()}
        present = git.sizes(set().union(*needs.values())).keys()
        whole = [name for name, blobs in needs.items() if blobs <= present]
        patches.seek(0)
        patches.truncate()
        if git.stream(*_PATCH, given=as_lines(whole), into=patches):
            patches.truncate(0)
    return patches


class Batch:
    """Some commits, and the patches that git printed for them."""

    def __init__(self, git: Git, commits: list[Commit], patches: IO[bytes]) -> None:
        self._git, self.commits, self._patches = git, commits, patches
        self.not_fetched: list[Path] = []
        """Where each LFS file that `added` could not read would be."""

    def added(self, wanted: Sequence[Change]) -> Iterator[tuple[int, bytes | Unread]]:
        """The lines that each change added, with its position in `wanted`, in no set order."""
        waiting: dict[tuple[bytes, ...], list[int]] = {}
        for position, change in enumerate(wanted):
            if change.blob and not change.is_submodule:
                waiting.setdefault((change.blob, *change.olds), []).append(position)
        for old, new, patch in self._sections():
            # What git takes for binary may still be text, so it is left waiting, as an LFS pointer is.
            if b"\n@@" in patch and not may_be_pointer(text := b"\n".join(_ADDED_LINE.findall(patch))):
                for position in waiting.pop((new, old) if old.strip(b"0") else (new,), ()):
                    yield position, text
        sizes = self._git.sizes({blob for blobs in waiting for blob in blobs})
        for (blob, *olds), positions in waiting.items():
            result = self._compare(blob, olds, sizes)
            yield from ((position, result) for position in positions)

    def _sections(self) -> Iterator[tuple[bytes, bytes, bytes]]:
        with self._patches as file:
            file.seek(0)
            rest = b""
            while (chunk := file.read(_CHUNK)) or rest:
                data = rest + chunk
                end = max(data.rfind(b"\nindex "), 0) if chunk else len(data)
                pieces, rest = _INDEX_LINE.split(data[:end]), data[end:]
                yield from zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True)

    def _compare(self, blob: bytes, olds: list[bytes], sizes: dict[bytes, int]) -> bytes | Unread:
        """The lines of a blob that none of the old ones had, for merges and whatever else git did not diff."""
        if sizes.get(blob, 0) > LARGEST_FILE:
            return Unread.OVERSIZED
        git = self._git
        data = file_text(git, git.read(blob) if blob in sizes else None, self.not_fetched)
        if isinstance(data, Unread):
            return data
        if not data or is_transcript(data):
            return b""
        texts = [file_text(git, git.read(old)) for old in olds if sizes.get(old, LARGEST_FILE + 1) <= LARGEST_FILE]
        known = {line for text in texts if isinstance(text, bytes) for line in text.split(b"\n")}
        return b"\n".join([line for line in data.split(b"\n") if line not in known])


def file_text(git: Git, data: bytes | None, not_fetched: list[Path] | None = None) -> bytes | Unread:
    """The text of a committed file in UTF-8, given its blob's contents. That of a binary one is empty."""
    if data is None:
        return Unread.MISSING
    if pointer := pointed_at(git.git_dir, data):
        file, size = pointer
        if size > LARGEST_FILE:
            return Unread.OVERSIZED
        try:
            with file.open("rb") as opened:
                data = opened.read(size)
        except OSError:
            if not_fetched is not None:
                not_fetched.append(file)
            return Unread.NOT_FETCHED
    return as_text(data) or b""


def _parse_raw(output: bytes) -> dict[bytes, list[Change]]:
    """Each commit is its hash, then for each path `:<modes> <blobs> <status>` and the path, all ended by NUL."""
    changes: dict[bytes, list[Change]] = {}
    current: list[Change] = []
    fields = iter(output.split(b"\0")[:-1])
    for field in fields:
        if not field.startswith(b":"):
            current = changes[field.strip()] = []
            continue
        words = field.split()
        n_sides = len(words) // 2
        *olds, blob = words[n_sides:-1]
        blob = blob if blob.strip(b"0") else b""
        olds = [old for old in olds if old.strip(b"0")]
        current.append(Change(next(fields, b""), blob, tuple(olds), words[n_sides - 1] == b"160000"))
    return changes
