"""A repository's branches and tags, and when each name came to be."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from compactaudit.sources.git.runner import Git

_FIELDS = "%(refname)%00%(objectname)%00%(creatordate:unix)%00%(if)%(tag)%(then)%(contents)%(end)%00"
_LOG_ENTRY = re.compile(r"^([0-9a-f]+) [0-9a-f]+ [^\t\n]*> (\d{1,12}) [+-]\d+(?:\t(.*))?$", re.MULTILINE)
_MOVED = re.compile(r"checkout: moving from (\S+) to (\S+)")


class Ref(NamedTuple):
    """A branch or a tag."""

    name: str
    """In full."""
    target: str
    time: int
    """When an annotated tag was made, or else the commit that it points at."""
    message: bytes
    """An annotated tag's."""


class Birth(NamedTuple):
    """What is known of when a name came to be."""

    ref: str
    time: int
    """It existed by then."""
    is_exact: bool
    """It did not exist before."""
    target: str | None = None


@dataclass
class Refs:
    """Reads nothing until it is asked."""

    git: Git

    @cached_property
    def all(self) -> list[Ref]:
        """Every branch and tag."""
        groups = ("refs/heads", "refs/remotes", "refs/tags")
        output = self.git.run("for-each-ref", f"--format={_FIELDS}", *groups, tolerant=True)
        rows = [row.split(b"\0", 3) for row in output.split(b"\0\n")]
        return [
            Ref(row[0].decode(errors="replace"), row[1].decode(), int(row[2] or 0), row[3]) for row in rows if row[3:]
        ]

    def birth(self, name: str) -> Birth | None:
        """The earliest sign of a branch or tag that people call by this name."""
        births = [self._birth(ref) for ref in self._by_name.get(name, ())]
        if name in self._checked_out:
            # A local branch starts later than the one that it was fetched from, so this is no proof of a start.
            births.append(Birth(f"refs/heads/{name}", self._checked_out[name], is_exact=not births))
        if not births:
            return None
        first = min(births, key=lambda birth: birth.time)
        return first._replace(is_exact=any(birth.is_exact for birth in births))

    def _birth(self, ref: Ref) -> Birth:
        if ref.name.startswith("refs/tags/"):
            return Birth(ref.name, ref.time, is_exact=True, target=ref.target)
        entries = list(self._log(f"logs/{ref.name}"))
        short = ref.name.split("/", 2)[2]
        for is_first, time, action in reversed(entries):
            if action.lower().startswith(("branch: renamed", "branch: copied")):
                return Birth(ref.name, time, is_exact=True)
            is_new = action.startswith(("branch: Created", "commit")) and not action.endswith(f"/{short}")
            if is_first and is_new:
                return Birth(ref.name, time, is_exact=True, target=ref.target if ref.time <= time else None)
            if is_first and action == "update by push" and f"refs/heads/{short.partition('/')[2]}" in self._names:
                return Birth(ref.name, time, is_exact=False)
        # A clone does not say when a branch began. One that has had no commit since is taken to have been there.
        logged = min((time for _, time, _ in entries), default=ref.time)
        return Birth(ref.name, min(ref.time, logged), is_exact=False, target=ref.target if ref.time <= logged else None)

    @cached_property
    def _names(self) -> set[str]:
        return {ref.name for ref in self.all}

    @cached_property
    def _by_name(self) -> dict[str, list[Ref]]:
        refs: dict[str, list[Ref]] = {}
        for ref in self.all:
            _, group, short = ref.name.split("/", 2)
            refs.setdefault(short, []).append(ref)
            if group == "remotes":
                refs.setdefault(short.partition("/")[2], []).append(ref)
        return refs

    @cached_property
    def _checked_out(self) -> dict[str, int]:
        """When each branch was first switched to or from. Deleted ones are among them."""
        first: dict[str, int] = {}
        for _, time, action in self._log("logs/HEAD"):
            for name in moved.groups() if (moved := _MOVED.match(action)) else ():
                first.setdefault(name, time)
        return first

    def _log(self, file: str) -> Iterator[tuple[bool, int, str]]:
        """Each entry of a reflog: whether it made the ref, its time, and what was done."""
        with suppress(OSError):
            for old, time, action in _LOG_ENTRY.findall((self.git.git_dir / file).read_text("utf-8", "replace")):
                yield not old.strip("0"), int(time), action
