"""What a shell command shows about files and commits."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import takewhile

from compactaudit.conversation.activity import Action, Activity
from compactaudit.conversation.commands import Command, split_commands
from compactaudit.conversation.git_commands import GitCommand
from compactaudit.text.paths import absolute, is_under

_OF_INTEREST = re.compile(
    r"(?:^|[\n;&(]) *+(?:cat|head|tail|sed|grep|rg|rm|mv"
    r"|git [^\n;&|]{0,200}?(?:add|commit|rm|mv|restore|checkout|reset|clean)) "
    r"|tee |[^2]> *[^&]"
)
_VIEWERS = frozenset({"cat", "head", "tail", "sed"})
_MATCH_LINE = re.compile(r"^((?:[A-Za-z]:)?[^\s:]{1,400}?\.\w{1,10})(?::|-(?=\d+-))(?:\d+[:-])?(.*)", re.MULTILINE)
_LINE_NUMBER = re.compile(r"^\d+[:-]", re.MULTILINE)
_LITERAL_PATH = re.compile(r"(?!/dev/|-)[^$*?`{]+")
_FILE_NAME = re.compile(r"[^$*?`{\s]*\.[A-Za-z]\w{0,9}")
_SELDOM_FAIL = frozenset({"cat", "cd", "echo", "mkdir", "mv", "printf", "rm", "tee"})
_NOT_DONE = re.compile(
    r"(?i)denied|not permitted|read-only|blocked|no such file|syntax error|^(?:rm|mv|cat|tee|mkdir):", re.MULTILINE
)
_SUBSTITUTION = re.compile(r"s([/|#])(?:\\b)?([\w -]+)(?:\\b)?\1([\w -]*)\1g?")


def record_command(
    activity: Activity, line: int, timestamp: str | None, command: str, output: str, failed: bool = False
) -> None:
    """Tell `activity` what a command line did. Anything that would have to be run to be known is left out."""
    if not _OF_INTEREST.search(command):
        return
    run = _Run(activity, line, timestamp, output, activity.cwd)
    commands = list(split_commands(command))
    alone = not failed and sum(not each.piped and each.words[:1] != ["cd"] for each in commands) == 1
    text = None
    for each in _done_before_failure(commands, output) if failed else commands:
        text = run.apply(each, text if each.piped else None, alone)


def _done_before_failure(commands: list[Command], output: str) -> list[Command]:
    """The plain opening steps of a command line that failed further on, and any commit, which its output confirms."""
    opening = list(takewhile(lambda each: _SELDOM_FAIL.issuperset(each.words[:1]), commands))
    if not output.startswith("Exit code ") or len(opening) == len(commands) or _NOT_DONE.search(output):
        opening = []
    committing = (each for each in commands if each.words[:1] == ["git"] and {"add", "commit"} & set(each.words[:4]))
    return [*opening, *committing]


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
        for gone in paths if destination else [each for path in paths for each in _expanded(path, files)]:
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
        if action in ("rm", "mv") and "--cached" not in rest:
            self._remove_or_move(action, [word for word in rest if not word.startswith("-")])
        else:
            GitCommand(self.activity, self.line, self.timestamp, self.output, cwd).record(action, rest, heredoc)


def _expanded(pattern: str, paths: Iterable[str]) -> list[str]:
    """The known files that a path with wildcards stands for."""
    if "*" not in pattern:
        return [pattern]
    return [path for path in paths if path.count("/") == pattern.count("/") and fnmatchcase(path, pattern)]
