"""What a shell command that succeeded shows about files and commits."""

import re
from dataclasses import dataclass

from compactaudit.lazy import lazy
from compactaudit.matching.paths import absolute, is_scratch, is_under
from compactaudit.transcript.activity import Action, Activity, MadeCommit
from compactaudit.transcript.commands import Command, split_commands

_OF_INTEREST = lazy(
    r"(?:^|[\n;&(]) *+(?:cat|head|tail|sed|grep|rg|rm|mv|git [^\n;&|]{0,200}?(?:add|commit|rm|mv|restore|checkout)) "
    r"|tee |[^2]> *[^&]"
)
_VIEWERS = frozenset({"cat", "head", "tail", "sed"})
_MATCH_LINE = lazy(r"^((?:[A-Za-z]:)?[^\s:]{1,400}?\.\w{1,10})(?::|-(?=\d+-))(?:\d+[:-])?(.*)", re.MULTILINE)
_LINE_NUMBER = lazy(r"^\d+[:-]", re.MULTILINE)
_LITERAL_PATH = lazy(r"(?!/dev/|-)[^$*?`{]+")
_FILE_NAME = lazy(r"[^$*?`{\s]*\.[A-Za-z]\w{0,9}")
_COMMITTED = lazy(r"^\[[^\]\n]{1,300} ([0-9a-f]{7,64})\] .*", re.MULTILINE)
_LOGGED = lazy(r"^([0-9a-f]{7,64}) (.+)", re.MULTILINE)
_CREATED = lazy(r"^ create mode \d+ (.+)", re.MULTILINE)
_SUBSTITUTION = lazy(r"s([/|#])(?:\\b)?([\w -]+)(?:\\b)?\1([\w -]*)\1g?")


def record_command(activity: Activity, line: int, timestamp: str | None, command: str, output: str) -> None:
    """Tell `activity` what a command line did. Anything that would have to be run to be known is left out."""
    if not _OF_INTEREST.search(command):
        return
    run = _Run(activity, line, timestamp, output, activity.cwd)
    commands = list(split_commands(command))
    alone = sum(not each.piped and each.words[:1] != ["cd"] for each in commands) == 1
    text = None
    for each in commands:
        text = run.apply(each, text if each.piped else None, alone)


def record_matches(activity: Activity, line: int, timestamp: str | None, output: str, searched: str, cwd: str) -> None:
    """Note the lines that a search printed as glimpses of their files."""
    if _FILE_NAME.fullmatch(searched):
        activity.add(absolute(searched, cwd), line, timestamp, Action.GLIMPSE, _LINE_NUMBER.sub("", output))
        return
    by_file: dict[str, list[str]] = {}
    for path, text in _MATCH_LINE.findall(output):
        by_file.setdefault(path, []).append(text)
    for path, lines in by_file.items():
        activity.add(absolute(path, cwd), line, timestamp, Action.GLIMPSE, "\n".join(lines))


@dataclass
class _Run:
    activity: Activity
    line: int
    timestamp: str | None
    output: str
    cwd: str

    def apply(self, command: Command, piped_in: str | None, alone: bool) -> str | None:
        """Record one simple command, and return what it prints where the command line itself says so."""
        program, *arguments = command.words or [""]
        operands = [word for word in arguments if not word.startswith("-")]
        text = command.heredoc or piped_in if program in ("cat", "tee") else None
        if program in ("echo", "printf"):
            text = " ".join(operands).replace("\\n", "\n") + "\n"
        if command.target:
            self._note(command.target, Action.APPEND if command.appends else Action.WRITE, text or "")
        if program == "cd" and operands:
            self.cwd = absolute(operands[0], self.cwd)
        elif program == "tee":
            for path in operands:
                self._note(path, Action.APPEND if "-a" in arguments else Action.WRITE, text or "")
        elif program == "git":
            self._git(arguments, command.heredoc)
        elif program in ("rm", "mv"):
            self._remove_or_move(program, operands)
        elif program == "sed" and any(word.startswith("-i") for word in arguments):
            self._substitute(operands)
        elif alone and not command.target and not command.piped:
            self._view(program, operands)
        return text

    def _note(self, path: str, action: Action, text: str = "", old: str = "") -> None:
        if _LITERAL_PATH.fullmatch(path):
            self.activity.add(absolute(path, self.cwd), self.line, self.timestamp, action, text, old)

    def _view(self, program: str, operands: list[str]) -> None:
        files = [word for word in operands if _FILE_NAME.fullmatch(word)]
        if program in _VIEWERS and len(files) == 1:
            self._note(files[0], Action.GLIMPSE, self.output)
        elif program in ("grep", "rg") and operands:
            searched = operands[-1] if len(operands) == 2 else ""
            record_matches(self.activity, self.line, self.timestamp, self.output, searched, self.cwd)

    def _substitute(self, operands: list[str]) -> None:
        for script in filter(None, map(_SUBSTITUTION.fullmatch, operands)):
            for path in filter(_FILE_NAME.fullmatch, operands):
                self._note(path, Action.EDIT_ALL, script[3], script[2])

    def _remove_or_move(self, program: str, operands: list[str]) -> None:
        files = self.activity.files
        paths = [absolute(word, self.cwd) for word in operands]
        destination = paths.pop() if program == "mv" and paths else None
        for gone in paths:
            for path in [gone] if gone in files else [path for path in files if is_under(path, gone)]:
                if destination:
                    into_folder = operands[-1].endswith("/") or len(paths) > 1
                    moved = destination + path[gone.rfind("/") if into_folder else len(gone) :]
                    history = [event._replace(line=self.line, timestamp=self.timestamp) for event in files[path]]
                    files.setdefault(moved, []).extend(history[-200:])
                self.activity.add(path, self.line, self.timestamp, Action.DELETE)

    def _git(self, arguments: list[str], heredoc: str | None) -> None:
        cwd = self.cwd
        while len(arguments) > 2 and arguments[0] in ("-C", "-c"):
            cwd = absolute(arguments[1], cwd) if arguments[0] == "-C" else cwd
            arguments = arguments[2:]
        action, *rest = arguments or [""]
        operands = [word for word in rest if not word.startswith("-")]
        if action in ("rm", "mv") and "--cached" not in rest:
            self._remove_or_move(action, operands)
        elif (action == "restore" and "--staged" not in rest) or (action == "checkout" and "--" in rest):
            # The session's edits are undone, and what the file now holds is git's to tell.
            for path in {absolute(word, cwd) for word in operands} & self.activity.files.keys():
                self.activity.add(path, self.line, self.timestamp, Action.WRITE)
        elif action == "add":
            self.activity.staged.update(absolute(word, cwd) for word in operands or ["."])
        elif action == "commit":
            if not is_scratch(cwd, self.activity.cwds):
                self._commit(rest, heredoc or "\n".join(operands), cwd)
            self.activity.staged.clear()

    def _commit(self, arguments: list[str], message: str, cwd: str) -> None:
        # A quiet commit prints nothing, but a `git log` in the same command line often shows it.
        shown = [*_COMMITTED.finditer(self.output)] or [m for m in _LOGGED.finditer(self.output) if m[2] in message][:1]
        if not shown:
            return
        confirmed = next((each for each in shown if each[0].partition("] ")[2][:40] in message), shown[0])
        staged = self.activity.staged | {absolute(path, cwd) for path in _CREATED.findall(self.output)}
        if any(re.fullmatch(r"-a[a-z]*|--all", word) for word in arguments):
            staged.add(cwd)
        named = frozenset(staged & self.activity.files.keys())
        self.activity.commits.append(
            MadeCommit(
                self.line, self.timestamp, confirmed[1], f"{confirmed[0]}\n{message}", named, frozenset(staged - named)
            )
        )
