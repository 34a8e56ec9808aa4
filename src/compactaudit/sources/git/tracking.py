"""Which working tree each of a session's files lay in, and whether git tracked or ignored it."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from compactaudit.conversation.activity import Activity, Status, folders_above
from compactaudit.sources.git.discover import Repository
from compactaudit.sources.git.index import Doc
from compactaudit.text.times import parse_time

_USUALLY_IGNORED = re.compile(r"/\.(?!github/)|[./]local[./]|/(?:node_modules|dist|build|target|tmp|scratch)/|\.log$")


@dataclass
class Tracking:
    """Git is asked once for each working tree, and only when an answer is needed."""

    activity: Activity
    repositories: Sequence[Repository]
    _committed: dict[str, dict[str, list[Doc]]] = field(default_factory=dict)
    _ignored: dict[str, set[str] | None] = field(default_factory=dict)

    def root_of(self, path: str) -> str | None:
        """The top of the working tree that a path lay in."""
        return next((folder for folder in folders_above(path) if folder in self._roots), None)

    def status(self, path: str, timestamp: str | None) -> Status:
        """What a file that the session has not added was to git at a time."""
        root = self.root_of(path)
        if root is None:
            return Status.UNTRACKED
        repository = self._roots[root]
        if repository and self._is_committed(repository, root, path, timestamp):
            return Status.TRACKED
        ignored = self._ignored_in(root)
        if path in ignored if ignored is not None else _USUALLY_IGNORED.search(path, len(root)):
            return Status.IGNORED
        was_there = not self.activity.files[path][0].creates_file
        return Status.TRACKED if was_there and (not repository or self._lacks_commits) else Status.UNTRACKED

    def knows_ignored(self, path: str) -> bool:
        """Whether `status` has git's own word for what is ignored there. That takes a working tree."""
        root = self.root_of(path)
        return root is not None and self._ignored_in(root) is not None

    @cached_property
    def _lacks_commits(self) -> bool:
        """Whether the session's branch has been squashed away, so that a file missing from history says little."""
        histories = [each.history for each in self.repositories]
        return not all(any(history.has(made.hash) for history in histories) for made in self.activity.commits)

    @cached_property
    def _roots(self) -> dict[str, Repository | None]:
        """Where no repository is known, the outermost folder in which the session worked stands for the top."""
        roots: dict[str, Repository | None] = {
            root: each for each in reversed(self.repositories) for root in each.roots
        }
        for folder in sorted({*self.activity.cwds, *self.activity.git_folders}, key=len):
            if not any(above in roots for above in folders_above(folder + "/")):
                roots[folder] = None
        return roots

    def _changed_in(self, root: str) -> list[str]:
        """The files that the session changed in a working tree, relative to its top."""
        files = self.activity.files
        changed = [path for path in self.activity.matching(root) if any(event.is_change for event in files[path])]
        return [path[len(root) + 1 :] for path in changed if self.root_of(path) == root]

    def _is_committed(self, repository: Repository, root: str, path: str, timestamp: str | None) -> bool:
        if root not in self._committed:
            self._committed[root] = {}
            for doc in repository.history.index.versions(self._changed_in(root)):
                self._committed[root].setdefault(f"{root}/{doc.path}", []).append(doc)
        time = parse_time(timestamp)
        docs = reversed(self._committed[root].get(path, []))
        last = next((doc for doc in docs if not time or min(doc.time, doc.authored) <= time.timestamp()), None)
        return bool(last and last.blob)

    def _ignored_in(self, root: str) -> set[str] | None:
        if root not in self._ignored:
            repository = self._roots[root]
            folder = repository and repository.checkout.root
            if repository and folder and os.path.isdir(folder):
                ignored = repository.history.git.ignored(folder, self._changed_in(root))
                self._ignored[root] = None if ignored is None else {f"{root}/{path}" for path in ignored}
            else:
                self._ignored[root] = None
        return self._ignored[root]
