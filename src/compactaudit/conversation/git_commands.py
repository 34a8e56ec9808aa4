"""Reads a git command as the steps that it takes on the working tree, the index and the stash."""

import re
from collections.abc import Callable, Container, Iterator
from typing import NamedTuple

from compactaudit.conversation.activity import GitStep, MadeCommit, Operation, Status
from compactaudit.conversation.commands import Command
from compactaudit.text.paths import absolute

_COMMITTED = re.compile(r"^\[[^\]\n]{1,300} ([0-9a-f]{7,64})\] (.*)", re.MULTILINE)
_LOGGED = re.compile(r"^([0-9a-f]{7,64}) (.+)", re.MULTILINE)
_CREATED = re.compile(r"^ create mode \d+ (.+)", re.MULTILINE)
_REMOVED = re.compile(r"^Removing (.+)", re.MULTILINE)
_WAS_RESET = re.compile("HEAD is now at ")
_WAS_STASHED = re.compile("Saved working directory")
_WAS_DROPPED = re.compile(r"Dropped (?:refs/)?stash|stash entry is kept")
_STASH_CONFIRMATIONS = {"push": _WAS_STASHED, "save": _WAS_STASHED, "pop": _WAS_DROPPED, "drop": _WAS_DROPPED}
_STASH_ENTRY = re.compile(r"(?:stash@\{)?(\d{1,6})\}?")
_SWITCHED = re.compile("Switched to |Already on |HEAD is now at ")
_FILE_OR_FOLDER = re.compile(r"^\.|\.[A-Za-z]\w*$|/$|\*")
_NOT_LITERAL = re.compile(r"[$`{]|^:(?!/$)")
_GLOBAL_OPTIONS_WITH_VALUES = ("-C", "-c", "--git-dir", "--work-tree", "--namespace")
_OPTIONS_WITH_VALUES = {
    "checkout": {"-b", "-B", "--orphan"},
    "switch": {"-c", "-C", "--create"},
    "tag": {"-m", "-F", "-u", "--message"},
    "clean": {"-e", "--exclude"},
    "commit": {"-m", "-F", "-C", "-c", "-t", "--message", "--file", "--author", "--date", "--fixup", "--trailer"},
    "restore": {"-s", "--source"},
    "stash": {"-m", "--message"},
}
_TRACKED = Status.TRACKED
_NOT_IGNORED = Status.TRACKED | Status.UNTRACKED
_ANY = _NOT_IGNORED | Status.IGNORED


class GitWords(NamedTuple):
    """A git command's words, sorted by what they are."""

    folders: list[str]
    """Where git is told to run, each relative to the one before."""
    action: str
    options: dict[str, str]
    """Each option, with its values on lines of their own."""
    operands: list[str]
    after_dashes: list[str]

    def has(self, *options: str) -> bool:
        """Whether any of these options is given."""
        return any(option in self.options for option in options)

    @property
    def all_operands(self) -> list[str]:
        """Those before `--` and those after."""
        return self.operands + self.after_dashes


def git_words(command: Command) -> GitWords:
    """Sort the words of a command whose program is git."""
    words = iter(command.words[1:])
    folders: list[str] = []
    for action in words:
        name, _, value = action.partition("=")
        if not name.startswith("-"):
            return _with_arguments(GitWords(folders, action, {}, [], []), words)
        if name in _GLOBAL_OPTIONS_WITH_VALUES:
            value = value or next(words, "")
        if name in ("-C", "--git-dir"):
            folders.append(value.removesuffix("/.git"))
    return GitWords(folders, "", {}, [], [])


def _with_arguments(git: GitWords, words: Iterator[str]) -> GitWords:
    valued = _OPTIONS_WITH_VALUES.get(git.action, set())
    for word in words:
        if word == "--":
            git.after_dashes.extend(words)
        elif word.startswith("-"):
            for name, value in _options_in(word, valued):
                value = value or (next(words, "") if name in valued else "")
                git.options[name] = f"{git.options[name]}\n{value}" if name in git.options else value
        else:
            git.operands.append(word)
    return git


def _options_in(word: str, valued: set[str]) -> Iterator[tuple[str, str]]:
    """The options in a word such as `-am` or `--source=HEAD`, each with any value that is attached."""
    if word.startswith("--"):
        name, _, value = word.partition("=")
        yield name, value
        return
    for at, letter in enumerate(word[1:], 2):
        if f"-{letter}" in valued:
            yield f"-{letter}", word[at:]
            return
        yield f"-{letter}", ""


def ref_made(git: GitWords) -> str | None:
    """The branch or tag that a command makes. Git refuses if there is one of that name."""
    if git.action in ("checkout", "switch"):
        return git.options.get("-b") or git.options.get("-c") or git.options.get("--create")
    is_plain = git.options.keys() <= {"-a", "-m", "-s", "-F", "-q", "--annotate", "--message"}
    is_listing = git.action == "branch" and git.has("-a")
    return git.operands[0] if git.action in ("branch", "tag") and git.operands and is_plain and not is_listing else None


def confirmation_of(command: Command) -> re.Pattern[str] | None:
    """What git prints when it has done this, unless it is told to be quiet."""
    if command.program != "git":
        return None
    git = git_words(command)
    if git.action == "stash":
        return _STASH_CONFIRMATIONS.get(git.operands[0] if git.operands else "push")
    if git.action == "commit":
        return _COMMITTED
    return _WAS_RESET if git.action == "reset" and git.has("--hard") else None


class GitCall(NamedTuple):
    """One git command that took effect, or may have."""

    git: GitWords
    heredoc: str | None
    output: str
    """That of the whole command line."""
    base: GitStep
    """Says where and when it ran, and whether that is certain."""
    already_made: Container[str]
    """The hashes of the commits that came before it on the command line."""

    def steps(self) -> Iterator[GitStep]:
        """What it does. One that asks what to do, or is given its paths by the shell, may do it to any file."""
        if (read := _READERS.get(self.git.action)) and not self.git.has("--dry-run", "--help", "-h"):
            yield from read(self)

    def step(self, operation: Operation, paths: list[str], among: Status = _TRACKED, certain: bool = True) -> GitStep:
        """A step on these paths, or with none on the whole working tree."""
        is_literal = not any(map(_NOT_LITERAL.search, paths)) and not self.git.has("--pathspec-from-file")
        certain = certain and is_literal and not self.git.has("-p", "--patch", "--interactive")
        targets = [absolute(path, self.base.folder) for path in paths] if is_literal and ":/" not in paths else []
        return self.base._replace(
            operation=operation, paths=tuple(targets), among=among, certain=certain and self.base.certain
        )


def _add(call: GitCall) -> Iterator[GitStep]:
    git = call.git
    among = _TRACKED if git.has("-u", "--update") else _NOT_IGNORED
    if not git.has("-n", "-N", "--intent-to-add"):
        yield call.step(Operation.STAGE, git.all_operands, _ANY if git.has("-f", "--force") else among)


def _restore(call: GitCall) -> Iterator[GitStep]:
    git = call.git
    source = git.options.get("-s") or git.options.get("--source")
    is_staged = git.has("-S", "--staged")
    if is_staged and not git.has("-W", "--worktree"):
        yield call.step(Operation.UNSTAGE, git.all_operands)
    else:
        operation = _from_revision(source or "HEAD") if source or is_staged else Operation.RESTORE_FROM_INDEX
        yield call.step(operation, git.all_operands, certain=bool(git.all_operands))


def _checkout(call: GitCall) -> Iterator[GitStep]:
    git = call.git
    revisions, paths = git.operands, git.after_dashes
    if not paths and git.action == "checkout" and not git.has("-b", "-B"):
        # Git takes the first operand for a revision if there is one of that name. A revision matches no file.
        is_revision = bool(revisions) and not _FILE_OR_FOLDER.search(revisions[0])
        may_be_folder = len(revisions) == 1 and not (git.has("-f", "--force") or _SWITCHED.search(call.output))
        n_revisions = int(is_revision and not (may_be_folder and not _NOT_LITERAL.search(revisions[0])))
        revisions, paths = revisions[:n_revisions], revisions[n_revisions:]
    if paths:
        yield call.step(_from_revision(revisions[0]) if revisions else Operation.RESTORE_FROM_INDEX, paths)
    elif git.has("-f", "--force", "--discard-changes"):
        yield call.step(Operation.RESTORE_FROM_HEAD, [])


def _from_revision(revision: str) -> Operation:
    return Operation.RESTORE_FROM_HEAD if revision in ("HEAD", "@") else Operation.RESTORE_FROM_ELSEWHERE


def _reset(call: GitCall) -> Iterator[GitStep]:
    git = call.git
    if git.has("--hard"):
        yield call.step(_from_revision(git.operands[0] if git.operands else "HEAD"), [])
    elif git.has("--merge"):
        yield call.step(Operation.RESTORE_FROM_HEAD, [], certain=False)
    elif not git.has("--soft", "--keep"):
        yield call.step(Operation.UNSTAGE, [word for word in git.all_operands if not word.startswith("HEAD")])


def _clean(call: GitCall) -> Iterator[GitStep]:
    git = call.git
    if git.has("-n") or not git.has("-f", "--force"):
        return
    if removed := _REMOVED.findall(call.output):
        yield call.step(Operation.CLEAN, removed, ~_TRACKED)._replace(certain=True)
        return
    among = Status.IGNORED if git.has("-X") else ~_TRACKED if git.has("-x") else Status.UNTRACKED
    certain = not git.has("-e", "--exclude", "-i")
    if git.all_operands or git.has("-d"):
        yield call.step(Operation.CLEAN, git.all_operands or ["."], among, certain)
    else:
        # Without -d, git stays out of the folders in which it tracks nothing.
        yield call.step(Operation.CLEAN, ["."], among, certain)._replace(spares_new_folders=True)


def _stash(call: GitCall) -> Iterator[GitStep]:
    git = call.git
    verb, *operands = git.operands or ["push"]
    numbered = _STASH_ENTRY.fullmatch(operands[-1]) if operands else None
    entry = int(numbered[1]) if numbered else 0
    is_empty = "No local changes to save" in call.output and not _WAS_STASHED.search(call.output)
    if verb in ("push", "save") and not is_empty:
        among = _NOT_IGNORED if git.has("-u", "--include-untracked") else _TRACKED
        paths = operands + git.after_dashes if verb == "push" else []
        is_partial = git.has("-k", "--keep-index", "-S", "--staged")
        yield call.step(Operation.STASH, paths, _ANY if git.has("-a", "--all") else among, not is_partial)
    if verb in ("pop", "apply", "branch"):
        yield call.step(Operation.APPLY_STASH, [])._replace(entry=entry)
    if verb in ("drop", "branch") or (verb == "pop" and "stash entry is kept" not in call.output):
        yield call.step(Operation.DROP_STASH, [])._replace(entry=entry)
    if verb == "clear":
        yield call.step(Operation.DROP_STASH, [])._replace(entry=None)


def _commit(call: GitCall) -> Iterator[GitStep]:
    git = call.git
    made = _made(call)
    if not made and not (git.has("-q", "--quiet") and call.base.certain):
        return
    # A message in a here-document can leave stray words behind, which name no file.
    paths = git.after_dashes if call.heredoc else git.all_operands
    if paths or git.has("-a", "--all"):
        yield call.step(Operation.STAGE, paths)._replace(certain=True)
    if created := _CREATED.findall(call.output):
        yield call.step(Operation.STAGE, created, _ANY)._replace(certain=True)
    yield call.step(Operation.COMMIT, [] if git.has("-i", "--include") else paths)._replace(certain=True, commit=made)


def _made(call: GitCall) -> MadeCommit | None:
    options, base = call.git.options, call.base
    message = call.heredoc or options.get("-m") or options.get("--message") or ""
    # A quiet commit prints nothing, but a `git log` in the same command line often shows it.
    shown = [*_COMMITTED.finditer(call.output)] or [m for m in _LOGGED.finditer(call.output) if m[2] in message][:1]
    unused = [each for each in shown if each[1] not in call.already_made]
    # Where only some of a command line's commits were made, it takes the message to tell which.
    likeliest = [each for each in unused if each[2][:40] in message] or (unused if base.certain else [])
    if not likeliest:
        return None
    confirmed = likeliest[0]
    return MadeCommit(base.line, base.timestamp, base.folder, confirmed[1], f"{confirmed[0]}\n{message}")


def _remove_or_move(call: GitCall) -> Iterator[GitStep]:
    if call.git.has("--cached"):
        yield call.step(Operation.UNSTAGE, call.git.all_operands)
    elif not call.git.has("-n"):
        yield call.step(Operation.STAGE, call.git.all_operands, _NOT_IGNORED)


def _undo_in_part(call: GitCall) -> Iterator[GitStep]:
    if call.git.has("--abort", "--skip") or (call.git.action == "apply" and call.git.has("-R", "--reverse")):
        yield call.step(Operation.RESTORE_FROM_HEAD, [], certain=False)


_READERS: dict[str, Callable[[GitCall], Iterator[GitStep]]] = {
    "add": _add,
    "checkout": _checkout,
    "clean": _clean,
    "commit": _commit,
    "mv": _remove_or_move,
    "reset": _reset,
    "restore": _restore,
    "rm": _remove_or_move,
    "stash": _stash,
    "switch": _checkout,
    **dict.fromkeys(("am", "apply", "cherry-pick", "merge", "rebase", "revert"), _undo_in_part),
}
