"""What a shell command shows about files and commits."""

import re
from dataclasses import dataclass, field

from compactaudit.conversation.activity import Action, Activity, GitStep
from compactaudit.conversation.commands import Command, split_commands
from compactaudit.conversation.exits import Ran, what_ran
from compactaudit.conversation.git_commands import GitCall, GitWords, git_words, ref_made
from compactaudit.text.paths import absolute, is_scratch

_OF_INTEREST = re.compile(r"\b(?:cat|cd|cp|git|grep|head|mv|pushd|rg|rm|sed|tail|tee) |[^2]> *[^&]")
_VIEWERS = frozenset({"cat", "head", "tail", "sed"})
_MATCH_LINE = re.compile(r"\n((?:[A-Za-z]:)?[^\s:]{1,400}?\.\w{1,10})(?::|-(?=\d+-))(?:\d+[:-])?(.*)")
_LINE_NUMBER = re.compile(r"^\d+[:-]", re.MULTILINE)
_LITERAL_PATH = re.compile(r"(?!/dev/|-)[^$*?`{]+")
_FILE_NAME = re.compile(r"[^$*?`{\s]*\.[A-Za-z]\w{0,9}")
_NEEDS_NO_REPOSITORY = ("", "clone", "config", "help", "ls-remote", "version")
_SUBSTITUTION = re.compile(r"s([/|#])(?:\\b)?([\w -]+)(?:\\b)?\1([\w -]*)\1g?")


def record_command(
    activity: Activity, line: int, timestamp: str | None, command: str, output: str, failed: bool = False
) -> None:
    """Tell `activity` what a command line did. Anything that would have to be run to be known is left out."""
    if not _OF_INTEREST.search(command):
        return
    run = _Run(activity, line, timestamp, output, [activity.cwd])
    commands = list(split_commands(command))
    alone = not failed and sum(not each.piped and each.program != "cd" for each in commands) == 1
    text = None
    for each, ran in zip(commands, what_ran(commands, output, failed), strict=True):
        if ran is not Ran.NO:
            run.certain = ran is Ran.YES
            text = run.apply(each, text if each.piped else None, alone)
        elif each.program == "git":
            activity.entered[run.folder_of(git_words(each))] = None


def record_matches(activity: Activity, line: int, timestamp: str | None, output: str, searched: str, cwd: str) -> None:
    """Note the lines that a search printed as glimpses of their files."""
    if _FILE_NAME.fullmatch(searched):
        activity.add(absolute(searched, cwd), line, timestamp, Action.GLIMPSE, _LINE_NUMBER.sub("", output))
        return
    by_file: dict[str, list[str]] = {}
    for path, text in _MATCH_LINE.findall("\n" + output):
        by_file.setdefault(path, []).append(text)
    for path, lines in by_file.items():
        activity.add(absolute(path, cwd), line, timestamp, Action.GLIMPSE, "\n".join(lines))


@dataclass
class _Run:
    activity: Activity
    line: int
    timestamp: str | None
    output: str
    cwds: list[str]
    """The working folder of the shell, and of each subshell that is open."""
    certain: bool = True
    """Whether the command being applied is known to have run."""
    pushed: list[str] = field(default_factory=list)
    made: set[str] = field(default_factory=set)

    @property
    def cwd(self) -> str:
        return self.cwds[-1]

    def apply(self, command: Command, piped_in: str | None, alone: bool) -> str | None:
        """Record one simple command, and return what it prints where the command line itself says so."""
        del self.cwds[max(command.depth, 0) + 1 :]
        self.cwds += [self.cwd] * (command.depth + 1 - len(self.cwds))
        program, operands = command.program, command.operands
        text = command.heredoc or piped_in if program in ("cat", "tee") else None
        if program in ("echo", "printf"):
            text = " ".join(operands).replace("\\n", "\n") + "\n"
        if command.target:
            self._note(command.target, Action.APPEND if command.appends else Action.WRITE, text or "")
        if program in ("cd", "pushd", "popd"):
            self._change_folder(operands)
        elif program == "tee":
            for path in operands:
                self._note(path, Action.APPEND if "-a" in command.words else Action.WRITE, text or "")
        elif program == "git":
            self._git(command)
        elif program in ("rm", "mv", "cp"):
            self._rearrange(program, operands, self.cwd)
        elif command.edits_in_place:
            self._substitute(operands)
        elif alone and not command.target and not command.piped:
            self._view(program, operands)
        return text

    def folder_of(self, git: GitWords) -> str:
        """Where a git command runs."""
        folder = self.cwd
        for each in git.folders:
            folder = absolute(each, folder)
        return folder

    def _change_folder(self, operands: list[str]) -> None:
        """With no operand it is `cd -` or `popd`."""
        if operands:
            self.pushed.append(self.cwd)
            self.cwds[-1] = absolute(operands[0], self.cwd)
            self.activity.entered[self.cwd] = None
        elif self.pushed:
            self.cwds[-1] = self.pushed.pop()

    def _note(self, path: str, action: Action, text: str = "", old: str = "") -> None:
        if _LITERAL_PATH.fullmatch(path):
            self._add(absolute(path, self.cwd), action, text, old)

    def _add(self, path: str, action: Action, text: str = "", old: str = "", origin: str | None = None) -> None:
        self.activity.add(path, self.line, self.timestamp, action, text, old, certain=self.certain, origin=origin)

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

    def _rearrange(self, program: str, operands: list[str], cwd: str) -> None:
        """Record an `rm`, an `mv` or a `cp`."""
        activity = self.activity
        sources = [absolute(word, cwd) for word in operands]
        destination = sources.pop() if program != "rm" and sources else None
        there = activity.matching(destination) if destination else set()
        is_folder = bool(there) and destination not in there
        for source in sources:
            into_folder = is_folder or operands[-1].endswith("/") or len(sources) > 1 or "*" in source
            known = [path for path in sorted(activity.matching(source)) if not _is_gone(activity, path)]
            if not known and destination in activity.files and not into_folder:
                self._add(str(destination), Action.WRITE)
            for path in known:
                if destination:
                    kept_from = source.rfind("/") if into_folder else len(source)
                    self._add(destination + path[kept_from:], Action.COPY, origin=path)
                if program != "cp":
                    self._add(path, Action.DELETE)

    def _git(self, command: Command) -> None:
        git = git_words(command)
        folder = self.folder_of(git)
        if git.action not in _NEEDS_NO_REPOSITORY and _LITERAL_PATH.fullmatch(folder):
            self.activity.git_folders.setdefault(folder, self.line)
        if git.action in ("rm", "mv") and not git.has("--cached", "-n", "--dry-run"):
            self._rearrange(git.action, git.all_operands, folder)
        elif git.action == "worktree" and git.operands[:1] == ["remove"]:
            self._rearrange("rm", git.operands[1:], folder)
        elif self.certain and (name := ref_made(git)) and not is_scratch(folder, self.activity.cwds):
            self.activity.refs_made.setdefault(name, self.line)
        base = GitStep(self.line, self.timestamp, folder, self.certain)
        for step in GitCall(git, command.heredoc, self.output, base, self.made).steps():
            self.activity.log.append(step)
            if step.commit:
                self.made.add(step.commit.hash)
                if not is_scratch(folder, self.activity.cwds):
                    self.activity.commits.append(step.commit)


def _is_gone(activity: Activity, path: str) -> bool:
    last = activity.files[path][-1]
    return last.action is Action.DELETE and last.certain
