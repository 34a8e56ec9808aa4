"""Brings an index up to date with its repository, in batches that each survive an interruption."""

import os
import re
from collections import deque
from collections.abc import Iterator, Sequence

from compactaudit.model import Progress
from compactaudit.sources.git.changes import Batch, Change, Commit, Unread, read_batch
from compactaudit.sources.git.index import Index, rank
from compactaudit.sources.git.keys import postings
from compactaudit.sources.git.runner import Git, GitError, as_lines
from compactaudit.text.words import composed

_TRANSCRIPT_BRANCHES = ("refs/heads/entire/*", "refs/remotes/*/entire/*", "refs/entire/*")
_TRANSCRIPT_NOTES = (
    "ai",
    "ai[-_/]*",
    "*claude*",
    "*conversation*",
    "*entire*",
    "*prompt*",
    "*session*",
    "*transcript*",
)
_LEFT_OUT = (*_TRANSCRIPT_BRANCHES, *(f"refs/notes/{name}" for name in _TRANSCRIPT_NOTES))
_PARENT = re.compile(rb"\nparent (\w+)")
_TEXT_AT_ONCE = 2 << 20
_POSTINGS_AT_ONCE = 3_000_000
_N_GIT_PROCESSES = 2


def update(index: Index, git: Git, progress: Progress) -> None:
    """Index the commits that are new, and mark those that no ref or reflog reaches any more."""
    try:
        _update(index, git, progress)
    except GitError:
        git.cut_at(_after_gaps(git))
        _update(index, git, progress)


def _update(index: Index, git: Git, progress: Progress) -> None:
    shallow = git.cuts
    if index.fact("shallow", shallow) != shallow or _has_gained_objects(index, git):
        index.clear()
    tips, old_tips = _tips(git), index.fact("tips", None)
    if tips == old_tips:
        return
    old_tips = old_tips or b""
    only_grew = bool(old_tips) and len(git.sizes(old_tips.split())) == len(old_tips.split())
    only_grew = only_grew and not _reachable(git, old_tips, tips)
    hashes = [name.decode() for name in _reachable(git, tips, old_tips if only_grew else b"")]
    known = {name for (name,) in index.among("SELECT hash FROM commits WHERE hash {}", hashes)}
    with index.writing():
        index.set_fact("shallow", shallow)
    for batch in _batches(git, [name.encode() for name in reversed(hashes) if name not in known], progress):
        with index.writing():
            _store(index, batch)
    with index.writing():
        index.among("UPDATE commits SET live = 1 WHERE NOT live AND hash {}", hashes)
        if not only_grew:
            index.among("UPDATE commits SET live = 0 WHERE live AND hash NOT {}", hashes)
        index.set_fact("tips", tips)
        index.set_fact("commits", index.db.execute("SELECT count(*) FROM commits WHERE live").fetchone()[0])


def _after_gaps(git: Git) -> list[bytes]:
    """The commits with a parent that cannot be read. Git's own walk stops dead at the first."""
    parents: dict[bytes, list[bytes] | None] = {}
    waiting = _tips(git).split()
    while waiting:
        if (name := waiting.pop()) not in parents:
            data = git.read(name)
            parents[name] = None if data is None else _PARENT.findall(data.partition(b"\n\n")[0])
            waiting += parents[name] or ()
    return sorted(name for name, own in parents.items() if any(parents[each] is None for each in own or ()))


def _has_gained_objects(index: Index, git: Git) -> bool:
    """Whether something that was missing, as in a partial clone, has been fetched since."""
    if any(map(os.path.exists, index.fact("not fetched", b"").splitlines())):
        return True
    missing = [doc for doc in index.unread() if doc.unread == Unread.MISSING]
    if any(map(git.read, git.sizes({doc.blob for doc in missing if doc.blob}))):
        return True
    treeless = next((doc for doc in missing if doc.path is None), None)
    return bool(treeless and read_batch(git, [treeless.commit.encode()]).commits[0].changes is not None)


def _tips(git: Git) -> bytes:
    everything = [*(f"--exclude={pattern}" for pattern in _LEFT_OUT), "--all"]
    refs = git.run("rev-list", "--ignore-missing", "--no-walk=unsorted", *everything)
    logged = git.run("rev-list", "--ignore-missing", "--walk-reflogs", *everything, tolerant=True) if refs else b""
    # Someone who has checked a branch of transcripts out leaves its commits in HEAD and its reflog.
    theirs = [f"--glob={pattern}" for pattern in _TRANSCRIPT_BRANCHES]
    ours = ["--exclude=entire/*", "--branches", "--exclude=*/entire/*", "--remotes", "--tags"]
    left_out = git.run("rev-list", "--ignore-missing", *theirs, "--not", *ours, tolerant=True) if refs else b""
    return as_lines(sorted(set((refs + logged).split()) - set(left_out.split())))


def _reachable(git: Git, tips: bytes, but_not: bytes) -> list[bytes]:
    """The commits reachable from some tips and not from others, the newest first."""
    excluded = as_lines(b"^" + name for name in but_not.split())
    return git.run("rev-list", "--stdin", given=tips + excluded).split() if tips else []


def _batches(git: Git, hashes: list[bytes], progress: Progress) -> Iterator[Batch]:
    """Git works ahead on the next batches while this one is stored."""
    from concurrent.futures import Future, ThreadPoolExecutor

    size = min(max(len(hashes) // 12, 200), 5000)
    starts = range(0, len(hashes), size)
    pool = ThreadPoolExecutor(_N_GIT_PROCESSES)
    running: deque[Future[Batch]] = deque()
    try:
        for number, start in enumerate(starts):
            for ahead in starts[number + len(running) : number + _N_GIT_PROCESSES + 1]:
                running.append(pool.submit(read_batch, git, hashes[ahead : ahead + size]))
            progress("Indexing git history", start, len(hashes))
            yield running.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _store(index: Index, batch: Batch) -> None:
    # Another process may have stored some of these meanwhile.
    hashes = [commit.hash.decode() for commit in batch.commits]
    known = {name.encode() for (name,) in index.among("SELECT hash FROM commits WHERE hash {}", hashes)}
    commits = [commit for commit in batch.commits if commit.hash not in known]
    changes = [change for commit in commits for change in commit.changes or ()]
    of_message, of_change = _store_docs(index, commits, changes)

    def texts() -> Iterator[tuple[int, bytes]]:
        yield from zip(of_message, [commit.message for commit in commits], strict=True)
        yield from ((number, change.path) for number, change in zip(of_change, changes, strict=True) if change.blob)
        for position, added in batch.added(changes):
            if isinstance(added, Unread):
                index.db.execute("UPDATE docs SET unread = ? WHERE id = ?", (int(added), of_change[position]))
            else:
                yield of_change[position], added

    _store_postings(index, texts())
    index.set_fact("not fetched", index.fact("not fetched", b"") + as_lines(map(os.fsencode, batch.not_fetched)))


def _store_docs(index: Index, commits: Sequence[Commit], changes: Sequence[Change]) -> tuple[list[int], list[int]]:
    """Returns the numbers given to the messages and to the changes. A commit has the number of its message."""
    decoded = {change.path: composed(change.path).decode() for change in changes}
    new_paths = [(path, path.rpartition("/")[2]) for path in decoded.values()]
    index.db.executemany("INSERT OR IGNORE INTO paths (path, name) VALUES (?, ?)", new_paths)
    path_ids = dict(index.among("SELECT path, id FROM paths WHERE path {}", decoded.values()).fetchall())
    number = index.db.execute("SELECT coalesce(max(id), 0) FROM docs").fetchone()[0]
    commit_rows, of_change = [], []
    docs: list[tuple[object, ...]] = []
    for commit in commits:
        number = owner = number + 1
        docs.append((owner, owner, None, b"", b"", int(commit.changes is None)))
        for path, blob, olds, is_submodule in commit.changes or ():
            number += 1
            docs.append((number, owner, path_ids[decoded[path]], b"" if is_submodule else blob, b" ".join(olds), 0))
            of_change.append(number)
        commit_rows.append((owner, commit.hash.decode(), commit.time, commit.authored, number))
    index.add_ranks(rank(commit.time, commit.hash) for commit in commits for _ in range(1 + len(commit.changes or ())))
    index.db.executemany("INSERT INTO commits VALUES (?, ?, ?, ?, 1, ?)", commit_rows)
    index.db.executemany("INSERT INTO docs VALUES (?, ?, ?, ?, ?, ?)", docs)
    return [row[0] for row in commit_rows], of_change


def _store_postings(index: Index, texts: Iterator[tuple[int, bytes]]) -> None:
    parts = []
    numbers: list[int] = []
    waiting: list[bytes] = []
    n_bytes = 0
    for number, text in texts:
        numbers.append(number)
        waiting.append(composed(text))
        n_bytes += len(text)
        if n_bytes >= _TEXT_AT_ONCE:
            parts.append(postings(numbers, waiting))
            numbers, waiting, n_bytes = [], [], 0
            if sum(map(len, parts)) >= _POSTINGS_AT_ONCE:
                index.add_postings(parts)
                parts = []
    index.add_postings([*parts, postings(numbers, waiting)])
