"""What a git command in the transcript did to the session's files, and the commit that it made."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from compactaudit.conversation.activity import Action, Activity, MadeCommit
from compactaudit.text.paths import absolute, is_scratch, is_under

_COMMITTED = re.compile(r"^\[[^\]\n]{1,300} ([0-9a-f]{7,64})\] .*", re.MULTILINE)
_LOGGED = re.compile(r"^([0-9a-f]{7,64}) (.+)", re.MULTILINE)
_CREATED = re.compile(r"^ create mode \d+ (.+)", re.MULTILINE)


@dataclass
class GitCommand:
    """One git command, run in `cwd`. `output` is that of the whole command line."""

    activity: Activity
    line: int
    timestamp: str | None
    output: str
    cwd: str

    def record(self, action: str, arguments: list[str], heredoc: str | None) -> None:
        """Tell the activity what it did."""
        operands = [word for word in arguments if not word.startswith("-")]
        targets = [absolute(word, self.cwd) for word in operands]
        if action in ("restore", "checkout") and not {"--staged", "-b", "-B"} & set(arguments):
            self._undo(targets)
        elif action == "reset" and "--hard" in arguments:
            self._undo([self.cwd])
        elif action == "clean" and any(re.fullmatch(r"-[dxq]*f[dfxq]*|--force", word) for word in arguments):
            for path in list(self._changed(targets or [self.cwd], tracked=False)):
                self.activity.add(path, self.line, self.timestamp, Action.DELETE)
        elif action == "add":
            self.activity.staged.update(targets or [self.cwd])
        elif action == "commit":
            if not is_scratch(self.cwd, self.activity.cwds):
                self._commit(arguments, heredoc or "\n".join(operands))
            self.activity.staged.clear()

    def _undo(self, targets: list[str]) -> None:
        """The session's edits are gone, and what each file now holds is git's to tell."""
        for path in {*self._changed(targets, tracked=True), *(self.activity.files.keys() & targets)}:
            self.activity.add(path, self.line, self.timestamp, Action.WRITE)

    def _changed(self, targets: list[str], tracked: bool) -> Iterator[str]:
        """The files at or under these paths that the session changed, and that git tracks or does not."""
        for path, events in self.activity.files.items():
            is_changed = events[-1].action is not Action.DELETE and any(event.is_change for event in events)
            if is_changed and _is_among(path, targets) and self._is_tracked(path) is tracked:
                yield path

    def _is_tracked(self, path: str) -> bool:
        """A file is taken to be tracked unless the session made it and has not added it."""
        first, activity = self.activity.files[path][0], self.activity
        added = [each for made in activity.commits if made.line >= first.line for each in made.named | made.folders]
        return first.action is not Action.WRITE or _is_among(path, [*added, *activity.staged])

    def _commit(self, arguments: list[str], message: str) -> None:
        # A quiet commit prints nothing, but a `git log` in the same command line often shows it.
        shown = [*_COMMITTED.finditer(self.output)] or [m for m in _LOGGED.finditer(self.output) if m[2] in message][:1]
        if not shown:
            return
        confirmed = next((each for each in shown if each[0].partition("] ")[2][:40] in message), shown[0])
        staged = self.activity.staged | {absolute(path, self.cwd) for path in _CREATED.findall(self.output)}
        if any(re.fullmatch(r"-a[a-z]*|--all", word) for word in arguments):
            staged.update(self._changed([self.cwd], tracked=True))
        named = frozenset(staged & self.activity.files.keys())
        message = f"{confirmed[0]}\n{message}"
        self.activity.commits.append(
            MadeCommit(self.line, self.timestamp, confirmed[1], message, named, frozenset(staged - named))
        )


def _is_among(path: str, targets: list[str]) -> bool:
    return any(path == target or is_under(path, target) for target in targets)
