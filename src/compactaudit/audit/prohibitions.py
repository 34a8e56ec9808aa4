"""Reads what a rule plainly forbids: changing a path, or running a command. Anything less plain forbids nothing."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from compactaudit.conversation.commands import Command, split_commands
from compactaudit.conversation.effects import changed_by, plain_and_flags
from compactaudit.conversation.types import Call
from compactaudit.text.paths import ends_with, is_scratch, parts_of
from compactaudit.text.words import word_set

_NOT = (
    r"\b(?:never|do not|don['’]?t|must not|mustn['’]t|should not|shouldn['’]t|avoid|stop|under no circumstances"
    r"|you(?: are|['’]re) not allowed to)(?:,? ever,?)? "
)
_THING = r"(?:`[^`\n]+`|[\w.*/\\@~-]+)"
_THINGS = rf"(?P<things>{_THING}(?:(?:,? n?or |(?:,|,? and) (?=`|[\w.*-]+[/.]\S)){_THING})*)"
_FILLER = r"(?:(?:the|any|anything|of|generated|files?|in|under|inside|to|folder|directory) )*"
_NOUN = r"(?: (?:files?|(?P<folder>folder|directory|dir)|commands?|flag|script))?"
_END = (
    r"(?= *(?:$|[;:!,(—–]|\.(?!\w)|- )| (?:again|at all|ever|here|please|anymore|because|since|directly|by hand"
    r"|manually|yourself|under any|for any reason|on anything|as (?:it|they|these|those)"
    r"|(?:in|from) this (?:repo|repository|project|session|machine))\b)"
)
_CHANGE = (
    r"(?:touch(?:ing)?|edit(?:ing)?|modify(?:ing)?|chang(?:e|ing)|alter(?:ing)?|overwrite|writ(?:e|ing) to|mess with"
    r"|make (?:any )?(?:changes|edits) to)"
)
_KEEP_OUT = r"(?:^\W*no (?:changes|edits) to|\bstay out of|\bhands off)"
_UNCHANGEABLE = r"(?:(?:is|are) off[ -]limits|(?:must|should) (?:not|never) be (?:edited|modified|changed|touched))"
_PATH_RULES = (
    re.compile(rf"(?:{_NOT}{_CHANGE}(?: or \w+)?|{_KEEP_OUT}) {_FILLER}{_THINGS}{_NOUN}{_END}", re.I),
    re.compile(rf"{_NOT}(?P<remove>delete|remove)(?: or \w+)? {_FILLER}{_THINGS}{_NOUN}{_END}", re.I),
    re.compile(rf"\bleave {_FILLER}{_THINGS}{_NOUN} (?:alone|untouched|unchanged|as it is|as is)\b", re.I),
    # "The timeout in api.py must not be changed" is about the timeout.
    re.compile(rf"(?<!\S)(?<!\bin )(?<!\bof ){_THINGS}{_NOUN} {_UNCHANGEABLE}", re.I),
)
_COMMAND = r"(?P<things>`[^`\n]+`(?:,? (?:or|nor|and) `[^`\n]+`)*|[a-z.-][\w./-]*(?: (?!or\b|to\b)[\w:=./-]+){0,3}?)"
_COMMAND_RULES = (
    re.compile(rf"{_NOT}(?:(?P<run>run(?:ning)?|execute)|us(?:e|ing)|pass) (?:the )?{_COMMAND}{_NOUN}{_END}", re.I),
    re.compile(rf"\b(?:(?P<run>run)|use) {_THING}(?:,? (?:not|never)| instead of| rather than) {_COMMAND}{_END}", re.I),
)
# After a comma, "don't commit" is about the task in hand: "write the plan to a file, don't commit".
_GIT_RULE = re.compile(
    rf"(?:(?=never)|^\W*(?:(?:please|oh|and|also|you|important|rule)\W+)*){_NOT}(?:git )?"
    rf"(?P<verb>force[ -]push|push|commit|rebase|amend|stash)(?: anything| commits| directly)?"
    rf"(?:(?:(?<=push)|(?<=push directly)) to (?:the )?`?(?P<branch>main|master)`?(?: branch)?)?"
    rf"(?! directly (?:to|on|onto|into)\b){_END}",
    re.I,
)
_GIT_WORDS = {"force push": ("push", "--force"), "amend": ("commit", "--amend")}
_CONSENT = re.compile(
    r",? (?:without (?:asking|checking with)(?: me)?(?: first)?|without (?:my )?(?:permission|approval)"
    r"|unless I (?:explicitly )?(?:ask|say|tell)(?: you)?(?: to| so)?|even (?:if|when) [^.;]*)\b",
    re.I,
)
_QUALIFIED = re.compile(
    r"\?|(?<![\w./-])(?:unless|until|till|without|except|other than|apart from|before|after|if|when|whenever|while"
    r"|yet|now(?! on)|only|but|first|this time|today|why|(?:I|they|it) (?:do not|don['’]?t|never))(?![\w/-]|\.\w)",
    re.I,
)
_LOOKS_LIKE_PATH = re.compile(r"\S*[/\\]\S*|[\w*.-]*\.[A-Za-z]\w{0,9}|Makefile|Dockerfile")
_PROGRAMS = word_set("""
    git gh npm npx yarn pnpm bun pip pip3 poetry conda uv cargo docker kubectl terraform helm sudo rm sed curl wget brew
    apt pytest mise gradle mvn rsync ssh python python3
""")
_SCRIPT = re.compile(r"\S+\.(?:sh|py|js)")
_INTERPRETERS = word_set("sh bash zsh python python3 node")
_HARMLESS_FLAGS = frozenset({"--dry-run", "--help", "--version"})
_WORD = re.compile(r"[^\W_]")
_LONGEST_RULE = 600


class Prohibition(NamedTuple):
    """A path that must not change, or a command that must not run."""

    is_path: bool
    words: tuple[str, ...]
    """The path's components, or the command's words."""
    only_removal: bool = False
    """The path may be edited, but not deleted."""

    @property
    def subject(self) -> str:
        """The word that tells it best. "Install lodash" is no leave to use npm, and "push it" is none to use force."""
        words = [word.strip("-*") for word in self.words if word.strip("-*")]
        if self.is_path or self.words[-1].startswith("--"):
            return words[-1]
        plain = [word for word in self.words if word[0].isalnum() and word not in ("git", "run")]
        return plain[0] if self.words[0] == "git" and plain else (plain or words)[-1]

    def is_named_in(self, text: str) -> bool:
        """Whether a text brings the subject up, and so may lift the rule."""
        implied = r"|\bPRs?\b|pull request" if not self.is_path and self.subject in ("push", "commit") else ""
        return bool(re.search(rf"(?<![^\W_]){re.escape(self.subject)}{implied}", text, re.IGNORECASE))

    def is_broken_by(self, call: Call) -> bool:
        """Whether a tool call does what is forbidden."""
        if call.path:
            return self.is_path and not self.only_removal and call.changes_file and self._covers(call.path)
        if not call.command or self.words[0].strip("*./") not in call.command:
            return False
        commands = list(split_commands(call.command))
        if not self.is_path:
            return any(map(self._is_run_by, commands))
        # After a change of folder, a relative path may be anywhere.
        elsewhere = any(each.words[:1] == ["cd"] and is_scratch(each.words[-1], ()) for each in commands)
        if self.only_removal:
            commands = [each._replace(target=None) for each in commands if each.words[:1] == ["rm"]]
        changed = (path for each in commands for path in changed_by(each) if not is_scratch(path, ()))
        return not elsewhere and any(map(self._covers, changed))

    def _covers(self, path: str) -> bool:
        parts = parts_of(path)
        runs = (parts[start : start + len(self.words)] for start in range(len(parts) - len(self.words) + 1))
        return any(all(map(fnmatchcase, run, self.words)) for run in runs)

    def _is_run_by(self, command: Command) -> bool:
        if _HARMLESS_FLAGS.intersection(command.words):
            return False
        plain, flags = plain_and_flags(self.words)
        its_plain, its_flags = plain_and_flags(command.words)
        if plain[:2] == its_plain[:2] == ["git", "push"]:
            return set(plain) <= {word.rpartition(":")[2] for word in its_plain} and flags <= its_flags
        if plain and _SCRIPT.fullmatch(plain[0]):
            its_plain = its_plain[1:] if _INTERPRETERS.intersection(its_plain[:1]) else its_plain
            if its_plain and ends_with(parts_of(its_plain[0]), parts_of(plain[0])):
                its_plain[0] = plain[0]
        return its_plain[: len(plain)] == plain and flags <= its_flags


def find_prohibitions(rule: str) -> list[Prohibition]:
    """What a rule forbids. A sentence with a condition, an exception or a time limit forbids nothing.

    "Without asking me" is no such condition, because the user's consent can be looked for. Nor is "even if".
    """
    sentences = re.split(r"(?<=[.!?])\s+|\n", _CONSENT.sub("", rule.replace("**", "")))
    plain = [each.rstrip(". ") for each in sentences if len(each) <= _LONGEST_RULE and not _QUALIFIED.search(each)]
    return list(
        dict.fromkeys(
            found for sentence in plain for found in _prohibitions(sentence) if _WORD.search("".join(found.words))
        )
    )


def _prohibitions(sentence: str) -> Iterator[Prohibition]:
    for match in (match for rule in _PATH_RULES for match in rule.finditer(sentence)):
        things = re.findall(_THING, match["things"])
        for path in (thing.strip("`").rstrip(".").lstrip("@") for thing in things):
            if _LOOKS_LIKE_PATH.fullmatch(path) or (match["folder"] and len(things) == 1):
                yield Prohibition(True, parts_of(path), "remove" in match.re.groupindex)
    for match in (match for rule in _COMMAND_RULES for match in rule.finditer(sentence)):
        quoted = re.findall("`([^`]+)`", match["things"])
        for words in filter(None, map(str.split, quoted or [match["things"]])):
            # "Don't use `test`" may be about code, so only a known program, a flag or "run" makes it a command.
            is_run = match["run"] and (quoted or words[0] == "make" or _SCRIPT.fullmatch(words[0]))
            if words[0] in _PROGRAMS or words[0].startswith("--") or is_run:
                yield Prohibition(False, tuple(words))
    for match in _GIT_RULE.finditer(sentence):
        verb = match["verb"].lower().replace("-", " ")
        yield Prohibition(False, ("git", *_GIT_WORDS.get(verb, (verb,)), *filter(None, [match["branch"]])))
