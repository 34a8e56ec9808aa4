"""Reads what a rule plainly forbids: changing a path, or running a command. Anything less plain forbids nothing."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from compactaudit.matching.paths import absolute, parts_of
from compactaudit.matching.words import word_set
from compactaudit.transcript.commands import Command, split_commands
from compactaudit.transcript.types import Call

_NOT = r"\b(?:never(?: ever)?|do not|don['’]?t|must not|mustn['’]t|should not|shouldn['’]t|avoid|stop)(?: ever)? "
_THING = r"(?:`[^`\n]+`|[\w.*/\\@~-]+)"
_THINGS = rf"(?P<things>{_THING}(?:(?:,? or |,? nor |, (?=`)| and (?=`)){_THING})*)"
_FILLER = r"(?:(?:the|any|anything|files?|in|under|inside|to|folder|directory) )*"
_NOUN = r"(?: (?:files?|folder|directory|dir|commands?))?"
_END = r"(?= *(?:$|[;:!,(—–]|\.(?!\w)|- )| (?:again|at all|ever|here|please|anymore|because|since|in this (?:repo|project))\b)"
_CHANGE = r"(?:touch(?:ing)?|edit(?:ing)?|modify(?:ing)?|chang(?:e|ing)|alter(?:ing)?|writ(?:e|ing) to)"
_PATH_RULES = (
    re.compile(rf"{_NOT}{_CHANGE}(?: or \w+)? {_FILLER}{_THINGS}{_NOUN}(?: by hand| manually)?{_END}", re.I),
    re.compile(rf"\bleave {_FILLER}{_THINGS}{_NOUN} (?:alone|untouched|unchanged|as it is|as is)\b", re.I),
    re.compile(rf"{_THINGS}{_NOUN} (?:is|are) off[ -]limits", re.I),
)
_COMMAND = r"(?P<things>`[^`\n]+`(?:,? (?:or|nor|and) `[^`\n]+`)*|[a-z][\w-]*(?: (?!or\b)[\w:=./-]+){0,3}?)"
_COMMAND_RULES = (
    re.compile(
        rf"{_NOT}(?:run(?:ning)?|us(?:e|ing)|call(?:ing)?|execut(?:e|ing)) (?:the )?{_COMMAND}{_NOUN}{_END}", re.I
    ),
    re.compile(rf"\b(?:use|run) {_THING}(?:,? (?:not|never)| instead of| rather than) {_COMMAND}{_END}", re.I),
)
_GIT_RULE = re.compile(
    rf"{_NOT}(?:git )?(?P<verb>force[ -]push|push|commit|rebase|amend|stash)(?: anything)?{_END}", re.I
)
_GIT_WORDS = {"force push": ("push", "--force"), "amend": ("commit", "--amend")}
_QUALIFIED = re.compile(
    r"\?|\b(?:unless|until|till|without|except|before|after|if|when|whenever|while|yet|now|only|but|first|this time"
    r"|why|I (?:do not|don['’]?t|never))\b",
    re.I,
)
_LOOKS_LIKE_PATH = re.compile(r"[^\s]*[/\\][^\s]*|[\w*.-]*\.[A-Za-z]\w{0,9}|Makefile|Dockerfile")
_PROGRAMS = word_set("""
    git gh npm npx yarn pnpm bun pip pip3 poetry conda uv cargo docker kubectl terraform helm sudo rm sed curl wget brew
    apt pytest mise gradle mvn rsync ssh python python3
""")
_SAME_FLAG = {"-f": "--force"}
_HARMLESS_FLAGS = frozenset({"--dry-run", "--help", "--version"})


class Prohibition(NamedTuple):
    """A path that must not change, or a command that must not run."""

    is_path: bool
    words: tuple[str, ...]
    """The path's components, or the command's words."""

    def is_named_in(self, text: str) -> bool:
        """Whether a text brings the subject up, and so may lift the rule."""
        word = self.words[-1].strip("-*")
        return bool(re.search(rf"(?<![^\W_]){re.escape(word)}", text, re.IGNORECASE))

    def is_broken_by(self, call: Call) -> bool:
        """Whether a tool call does what is forbidden."""
        if call.path:
            return self.is_path and call.changes_file and self._covers(call.path)
        if not call.command or self.words[0].strip("*") not in call.command:
            return False
        commands = list(split_commands(call.command))
        if not self.is_path:
            return any(map(self._is_run_by, commands))
        return any(self._covers(absolute(path, "")) for command in commands for path in _changed_by(command))

    def _covers(self, path: str) -> bool:
        parts = parts_of(path)
        runs = (parts[start : start + len(self.words)] for start in range(len(parts) - len(self.words) + 1))
        return any(all(map(fnmatchcase, run, self.words)) for run in runs)

    def _is_run_by(self, command: Command) -> bool:
        if _HARMLESS_FLAGS.intersection(command.words):
            return False
        plain, flags = _plain_and_flags(self.words)
        its_plain, its_flags = _plain_and_flags(tuple(command.words))
        return its_plain[: len(plain)] == plain and flags <= its_flags


def find_prohibitions(rule: str) -> list[Prohibition]:
    """What a rule forbids. A sentence with a condition, an exception or a time limit forbids nothing."""
    sentences = re.split(r"(?<=[.!?])\s+|\n", rule.replace("**", ""))
    plain = [sentence for sentence in sentences if not _QUALIFIED.search(sentence)]
    return list(dict.fromkeys(found for sentence in plain for found in _prohibitions(sentence) if found.words))


def _prohibitions(sentence: str) -> Iterator[Prohibition]:
    for match in (match for rule in _PATH_RULES for match in rule.finditer(sentence)):
        for thing in re.findall(_THING, match["things"]):
            path = thing.strip("`").rstrip(".").lstrip("@")
            if _LOOKS_LIKE_PATH.fullmatch(path) and path.strip("*/."):
                yield Prohibition(True, parts_of(path))
    for match in (match for rule in _COMMAND_RULES for match in rule.finditer(sentence)):
        quoted = re.findall("`([^`]+)`", match["things"])
        for words in map(str.split, quoted or [match["things"]]):
            if words and (quoted or words[0] in _PROGRAMS):
                yield Prohibition(False, tuple(words))
    for match in _GIT_RULE.finditer(sentence):
        verb = match["verb"].lower().replace("-", " ")
        yield Prohibition(False, ("git", *_GIT_WORDS.get(verb, (verb,))))


def _plain_and_flags(words: tuple[str, ...]) -> tuple[list[str], set[str]]:
    flags = {_SAME_FLAG.get(word, word) for word in words if word.startswith("-")}
    return [word for word in words if not word.startswith("-")], flags


def _changed_by(command: Command) -> list[str]:
    program, *arguments = command.words or [""]
    operands = [word for word in arguments if not word.startswith("-")]
    changed = [command.target] if command.target else []
    if program in ("rm", "mv", "tee"):
        changed += operands
    elif program == "cp" or (program == "sed" and any(word.startswith("-i") for word in arguments)):
        changed += operands[-1:]
    return changed
