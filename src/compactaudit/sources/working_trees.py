"""Replays a session's file events and git steps, giving each file's versions and what each commit or stash took."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple

from compactaudit.conversation.activity import Action, Activity, FileEvent, GitStep, MadeCommit, Operation, Status
from compactaudit.sources.git.tracking import Tracking

_NO_TEXT = (0, 0)


@dataclass(eq=False, slots=True)
class Version:
    """A file after one event."""

    event: FileEvent
    previous: "Version | None"
    origin: "Version | None" = None
    """What a copy put there. `None` is text that only git knows."""
    since: int = field(init=False)
    """None of its text comes from before this line."""
    is_certain: bool = field(init=False)
    """Every event that it comes from surely happened."""

    def __post_init__(self) -> None:
        bases = [each for each in (self.origin, None if self.event.replaces_all else self.previous) if each]
        self.since = min([base.since for base in bases], default=self.event.line)
        self.is_certain = self.event.certain and all(base.is_certain for base in bases)


@dataclass(eq=False, slots=True)
class Snapshot:
    """What a commit or a stash took."""

    step: GitStep
    files: dict[str, Version]
    staged: dict[str, Version] = field(default_factory=dict)
    """A stash keeps the index too."""
    dropped_at: float = inf
    """The line at which a stash was dropped."""
    doubted_at: float = inf
    """The line from which it is not known whether there is such a stash."""


class Copy(NamedTuple):
    """A file being moved or copied."""

    line: int
    destination: str
    since: int
    """The line at which the file had last been replaced whole."""


@dataclass
class Replayed:
    """All that the replay shows."""

    versions: dict[str, list[Version]] = field(default_factory=dict)
    commits: dict[MadeCommit, Snapshot] = field(default_factory=dict)
    stashes: list[Snapshot] = field(default_factory=list)
    copies: dict[str, list[Copy]] = field(default_factory=dict)
    """Those made of each file, in order."""

    def copies_of(self, path: str, line: int) -> Iterator[Copy]:
        """The copies that may have taken along what a file had at a line."""
        copies = self.copies.get(path, [])
        position = bisect_left(copies, line, key=lambda copy: copy.line)
        while position < len(copies) and copies[position].since <= line:
            yield copies[position]
            position += 1


@dataclass
class _Tree:
    """The uncommitted work in one working tree. A step looks only at this, and never at every file."""

    unstaged: dict[Status, set[str]] = field(default_factory=lambda: {status: set() for status in Status})
    staged: dict[str, Version] = field(default_factory=dict)
    head: dict[str, Version] = field(default_factory=dict)
    stashes: list[Snapshot] = field(default_factory=list)


def replay(activity: Activity, tracking: Tracking) -> Replayed:
    """Go through everything that the session did, in order."""
    run = _Replay(activity, tracking)
    for entry in activity.log:
        if isinstance(entry, GitStep):
            run.take_step(entry)
        else:
            run.add_event(*entry)
    return run.result


class _Replay:
    def __init__(self, activity: Activity, tracking: Tracking) -> None:
        self.result = Replayed()
        self._activity, self._tracking = activity, tracking
        self._trees: dict[str | None, _Tree] = {}
        self._replaced_at: dict[str, int] = {}
        self._changed: dict[str, FileEvent] = {}
        """Changes since the last step. Git is asked about a file only if a step follows."""

    def add_event(self, path: str, event: FileEvent) -> None:
        if event.origin:
            copy = Copy(event.line, path, self._replaced_at.get(event.origin, 0))
            self.result.copies.setdefault(event.origin, []).append(copy)
        if event.certain and event.action in (Action.WRITE, Action.COPY):
            self._replaced_at[path] = event.line
        self._append(path, event, self._latest(event.origin) if event.origin else None)
        if event.is_change:
            self._changed[path] = event

    def take_step(self, step: GitStep) -> None:
        self._sort_changes()
        tree = self._tree(step.folder + "/")
        match step.operation:
            case Operation.STAGE:
                self._stage(tree, step)
            case Operation.UNSTAGE:
                self._unstage(tree, step)
            case Operation.COMMIT:
                self._commit(tree, step)
            case Operation.CLEAN:
                self._clean(tree, step)
            case Operation.STASH:
                self._stash(tree, step)
            case Operation.APPLY_STASH:
                self._apply_stash(tree, step)
            case Operation.DROP_STASH:
                self._drop_stash(tree, step)
            case _:
                self._restore(tree, step)

    def _sort_changes(self) -> None:
        for path, event in self._changed.items():
            tree = self._tree(path)
            is_added = path in tree.staged or path in tree.head
            for paths in tree.unstaged.values():
                paths.discard(path)
            tree.unstaged[Status.TRACKED if is_added else self._tracking.status(path, event.timestamp)].add(path)
        self._changed = {}

    def _stage(self, tree: _Tree, step: GitStep) -> None:
        for path in self._unstaged(tree, step, take=step.certain):
            latest = self.result.versions[path][-1]
            before = tree.staged.get(path) or tree.head.get(path)
            tree.staged[path] = latest if step.certain else Version(_event(step, Action.COPY), before, latest)

    def _unstage(self, tree: _Tree, step: GitStep) -> None:
        for path in self._chosen(step, tree.staged.keys()):
            staged = tree.staged.pop(path)
            self._changed[path] = staged.event
            if not step.certain:
                tree.staged[path] = Version(_event(step, Action.COPY), staged, tree.head.get(path))

    def _commit(self, tree: _Tree, step: GitStep) -> None:
        files = {path: tree.staged.pop(path) for path in self._chosen(step, tree.staged.keys())}
        tree.head |= files
        if step.commit:
            self.result.commits[step.commit] = Snapshot(step, files)

    def _restore(self, tree: _Tree, step: GitStep) -> None:
        # Git fails on a named file that it does not track, so any that is named is restored.
        named = [path for path in step.paths if path in self.result.versions]
        paths = {*self._unstaged(tree, step, take=step.certain), *named}
        if step.operation is not Operation.RESTORE_FROM_INDEX:
            paths.update(self._chosen(step, tree.staged.keys()))
        for path in sorted(paths):
            if step.operation is Operation.RESTORE_FROM_INDEX:
                self._put_back(path, step, tree.staged.get(path) or tree.head.get(path))
            else:
                self._to_revision(tree, path, step)

    def _to_revision(self, tree: _Tree, path: str, step: GitStep) -> None:
        staged = tree.staged.get(path)
        if step.certain:
            tree.staged.pop(path, None)
        is_new = path not in tree.head and self._tracking.status(path, step.timestamp) is not Status.TRACKED
        if is_new and (staged or step.operation is Operation.STASH):
            self._delete(path, step, step.certain and (not staged or staged.event.certain))
        else:
            self._put_back(
                path, step, None if step.operation is Operation.RESTORE_FROM_ELSEWHERE else tree.head.get(path)
            )

    def _clean(self, tree: _Tree, step: GitStep) -> None:
        knows_ignored = self._tracking.knows_ignored(step.folder + "/") or step.among == ~Status.TRACKED
        for path in self._unstaged(tree, step, take=step.certain and not step.spares_new_folders):
            may_be_spared = step.spares_new_folders and path.rpartition("/")[0] != step.folder
            self._delete(path, step, step.certain and knows_ignored and not may_be_spared)

    def _stash(self, tree: _Tree, step: GitStep) -> None:
        paths = sorted({*self._unstaged(tree, step, take=step.certain), *self._chosen(step, tree.staged.keys())})
        stash = Snapshot(step, {path: self.result.versions[path][-1] for path in paths})
        if not step.certain:
            stash.doubted_at = step.line
        stash.staged = {path: tree.staged[path] for path in paths if path in tree.staged}
        tree.stashes.append(stash)
        self.result.stashes.append(stash)
        for path in paths:
            self._to_revision(tree, path, step)

    def _apply_stash(self, tree: _Tree, step: GitStep) -> None:
        is_known = _is_known(tree, step)
        for stash in _entries(tree, step):
            for path, version in stash.files.items():
                # Git merges a stash into a file that has changed meanwhile, and we do not.
                has_changed = path in tree.staged or any(path in paths for paths in tree.unstaged.values())
                self._put_back(path, step._replace(certain=is_known and not has_changed), version)
                self._changed[path] = self.result.versions[path][-1].event

    def _drop_stash(self, tree: _Tree, step: GitStep) -> None:
        if _is_known(tree, step):
            for stash in _entries(tree, step):
                stash.dropped_at = step.line
                tree.stashes.remove(stash)
        else:
            for stash in tree.stashes:
                stash.doubted_at = min(stash.doubted_at, step.line)

    def _unstaged(self, tree: _Tree, step: GitStep, take: bool) -> list[str]:
        """The changed files that a step reaches. With `take`, they stop counting as changed."""
        found: list[str] = []
        for status in step.among:
            found += (chosen := self._chosen(step, tree.unstaged[status]))
            if take:
                tree.unstaged[status].difference_update(chosen)
        return found

    def _chosen(self, step: GitStep, paths: Set[str]) -> list[str]:
        if not step.paths or not paths:
            return sorted(paths)
        matches = (self._activity.matching(pattern, across_folders=True) for pattern in step.paths)
        return sorted({path for matching in matches for path in _common(paths, matching)})

    def _put_back(self, path: str, step: GitStep, version: Version | None) -> None:
        self._append(path, _event(step, Action.COPY), version)

    def _delete(self, path: str, step: GitStep, certain: bool) -> None:
        self._append(path, _event(step._replace(certain=certain), Action.DELETE), None)

    def _append(self, path: str, event: FileEvent, origin: Version | None) -> None:
        version = Version(event, self._latest(path), origin)
        self.result.versions.setdefault(path, []).append(version)

    def _latest(self, path: str) -> Version | None:
        return self.result.versions[path][-1] if path in self.result.versions else None

    def _tree(self, path: str) -> _Tree:
        root = self._tracking.root_of(path)
        if root not in self._trees:
            self._trees[root] = _Tree()
        return self._trees[root]


def _event(step: GitStep, action: Action) -> FileEvent:
    return FileEvent(step.line, step.timestamp, action, _NO_TEXT, _NO_TEXT, step.certain)


def _is_known(tree: _Tree, step: GitStep) -> bool:
    """Whether a step surely ran, and it is known which stash it reached."""
    newest = tree.stashes[-1 - step.entry :] if step.entry is not None else []
    return step.certain and all(stash.doubted_at == inf for stash in newest)


def _entries(tree: _Tree, step: GitStep) -> list[Snapshot]:
    """The stashes that a step names. One from before the session is not known."""
    if step.entry is None:
        return list(tree.stashes)
    return [tree.stashes[-1 - step.entry]] if step.entry < len(tree.stashes) else []


def _common(first: Set[str], second: Set[str]) -> Iterable[str]:
    smaller, larger = sorted([first, second], key=len)
    return filter(larger.__contains__, smaller)
