"""Decides which of a conversation's paths are the same file."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from compactaudit.model import Kind
from compactaudit.names.matching import Name
from compactaudit.text.paths import absolute, is_absolute, is_under, parts_of

Parts = tuple[str, ...]

_INNER_WORKTREE = re.compile(r"(.+?)/\.(?:claude/)?worktrees/")


class PathBook:
    """A short path stands for a longer one when that is the only one to end in it."""

    def __init__(self, paths: Mapping[str, bool], cwds: Sequence[str]) -> None:
        """`paths` says of each spelling whether only `--scope all` finds it."""
        self._cwds = cwds
        # A worktree may lie inside the launch folder. Any other folder inside it is a subfolder of the project.
        tops = [cwd for cwd in cwds if "worktrees/" in cwd or not any(is_under(cwd, other) for other in cwds)]
        tops += [match[1] for cwd in cwds if (match := _INNER_WORKTREE.match(cwd))]
        self._roots = sorted((top for top in tops if len(top) > 1), key=len, reverse=True)
        self._full: dict[Parts, Parts] = {}
        self._main: dict[Parts, Parts] = {}
        self._ending_in: dict[Parts, list[Parts]] = {}
        self._folders: set[Parts] = set()
        self._inner: set[Parts] = set()
        owns = {text: self._own(text) for text in paths}
        for text, own in owns.items():
            if is_absolute(text):
                self._full.setdefault(own, parts_of(absolute(text, cwds[0] if cwds else "")))
            if text.endswith("/"):
                self._folders.add(own)
        # The default scope's paths are settled first, so that they keep their ids in the wider one.
        for wider in (False, True):
            for own in sorted(
                dict.fromkeys(owns[text] for text in paths if paths[text] is wider), key=len, reverse=True
            ):
                self._add(own, wider)

    def _own(self, text: str) -> Parts:
        """A path's components, from the project's top where it is known to be in the project."""
        if is_absolute(text) and self._cwds:
            path = absolute(text, self._cwds[0])
            text = next((path[len(root) :] for root in self._roots if is_under(path + "/", root)), path)
        return parts_of(text)

    def _add(self, own: Parts, wider: bool) -> None:
        if own in self._main:
            return
        longer = self._ending_in.get(own, [])
        if len(longer) == 1 and own not in self._full:
            self._main[own] = longer[0]
            return
        self._main[own] = own
        for start in range(len(own)):
            if not (wider and own[start:] in self._main and start):
                self._ending_in.setdefault(own[start:], []).append(own)
        self._inner.update(pairwise(own))

    def knows(self, text: str) -> bool:
        """Whether words with slashes between them are folders of a known path, and not a list of alternatives."""
        return parts_of(text)[:2] in self._inner

    def key(self, text: str) -> str:
        """The canonical text of the path that a spelling stands for."""
        own = self._own(text)
        return "/".join(self._main.get(own, own))

    def name(self, key: str, spellings: Sequence[str]) -> Name:
        """The name for a canonical path."""
        own = tuple(key.split("/"))
        full = self._full.get(own, own)
        outside = next((each for each in spellings if is_absolute(each) and full == own), None)
        text = outside or key + "/" * (own in self._folders)
        n_telling = next((n for n in range(1, len(own)) if len(self._ending_in.get(own[-n:], ())) <= 1), len(own))
        return Name(Kind.PATH, tuple(dict.fromkeys([text, *spellings])), full, n_telling)
