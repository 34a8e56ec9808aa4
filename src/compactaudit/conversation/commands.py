"""Splits a shell command line into simple commands, as far as that can be done without running it."""

import re
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

_HEREDOC = re.compile(r"""(?<!<)<<-?[ \t]*["'\\]?([A-Za-z_]\w*)["']?""")
_TOKEN = re.compile(
    r"""(?P<operator>&&|\|\||&(?!>)|[;|\n()])|(?P<redirect>\d?>>?&\d|[\d&]?>>?)|<<-?[ \t]*\S+|\\\n|\#[^\n]*
      | (?P<word>(?:[^\s;&|<>()"'\\]++|\\.|"(?:[^"\\]++|\\.)*+"|'[^']*+')++)""",
    re.VERBOSE | re.DOTALL,
)
_QUOTED = re.compile(r""""((?:[^"\\]++|\\.)*+)"|'([^']*+)'|\\([ "'$()])""", re.DOTALL)
_ASSIGNMENT = re.compile(r"(\w+)=(.*)", re.DOTALL)
_VARIABLE = re.compile(r"\$(?:(\w+)|\{(\w+)\})")
_PLAIN_VALUE = re.compile(r"[^\s$`]{1,1000}")
_SHELLS = ("sh", "bash", "zsh")
_DEEPEST_SHELL = 4
_PLACEHOLDER = re.compile("<<\ue000(\\d+)")
_OPENS_BLOCK = ("if", "for", "while", "until", "case")
_CLOSES_BLOCK = ("fi", "done", "esac")
_PREFIXES = ("if", "while", "until", "then", "do", "else", "elif", "!", "time", "command")


class Joiner(Enum):
    """How a command depends on the one before it."""

    THEN = ";"
    AND = "&&"
    OR = "||"
    PIPE = "|"


class Command(NamedTuple):
    """One simple command."""

    words: list[str]
    """The program and its arguments, unquoted."""
    target: str | None
    """The file that its output is redirected to."""
    appends: bool
    heredoc: str | None
    joiner: Joiner = Joiner.THEN
    depth: int = 0
    """How many subshells it is in."""
    is_conditional: bool = False
    """It is in the body of an `if`, a loop or a `case`."""

    @property
    def program(self) -> str:
        """The first word."""
        return self.words[0] if self.words else ""

    @property
    def operands(self) -> list[str]:
        """The arguments that are not options."""
        return [word for word in self.words[1:] if not word.startswith("-")]

    @property
    def edits_in_place(self) -> bool:
        """Whether it is `sed -i`."""
        return self.program == "sed" and any(word.startswith("-i") for word in self.words[1:])

    @property
    def piped(self) -> bool:
        """Whether its input comes from the command before it."""
        return self.joiner is Joiner.PIPE


def split_commands(line: str, depth: int = 0) -> Iterator[Command]:
    """The simple commands in a command line, in order. Those given to `sh -c` are in a subshell."""
    n_blocks = 0
    for command in _split(line):
        words = command.words
        n_blocks = max(n_blocks + (command.program in _OPENS_BLOCK) - (command.program in _CLOSES_BLOCK), 0)
        while words and words[0] in _PREFIXES:
            words = words[1:]
            n_blocks += bool(words) and words[0] in _OPENS_BLOCK
        command = command._replace(words=words, is_conditional=n_blocks > 0, depth=command.depth + depth)
        if command.program in _SHELLS and words[1:2] in (["-c"], ["-lc"]) and words[2:] and depth < _DEEPEST_SHELL:
            yield from _inner_commands(command)
        else:
            yield command


def _inner_commands(shell: Command) -> Iterator[Command]:
    for number, inner in enumerate(split_commands(shell.words[2], max(shell.depth, 0) + 1)):
        # All of them run only if the shell does.
        depends = inner.joiner is Joiner.THEN and shell.joiner is not Joiner.THEN
        joiner = shell.joiner if not number else Joiner.AND if depends else inner.joiner
        yield inner._replace(joiner=joiner, is_conditional=inner.is_conditional or shell.is_conditional)


def _split(line: str) -> Iterator[Command]:
    line, bodies = _lift_heredocs(line)
    words: list[str] = []
    target = heredoc = None
    redirect = ""
    appends = False
    groups = _Groups()
    variables = _Variables()
    for token in _TOKEN.finditer(line + "\n"):
        if bodies and (lifted := _PLACEHOLDER.search(token[0])) and int(lifted[1]) < len(bodies):
            heredoc = bodies[int(lifted[1])]
        if token["operator"] or (token[0] in ("{", "}") and not words):
            words = variables.end_command(words)
            if words or target:
                yield Command(words, target, appends, heredoc, groups.take_joiner(), groups.depth)
            groups.read(token[0])
            words, target, heredoc, redirect = [], None, None, ""
        elif token["redirect"]:
            redirect = "" if token[0][-1].isdigit() else token[0]
        elif word := token["word"]:
            word = word if "'" in word or "\\$" in word else variables.expanded(word)
            word = _QUOTED.sub(lambda quoted: quoted[quoted.lastindex or 0], word)
            if redirect and not redirect.startswith("2"):
                target, appends = word, redirect.endswith(">>")
            elif not redirect and words in ([], ["export"], ["env"]) and (assigned := _ASSIGNMENT.match(word)):
                variables.assign(assigned[1], assigned[2])
                words = []
            elif not redirect:
                words.append(word)
            redirect = ""


class _Variables:
    """The variables that a command line itself sets to plain text."""

    def __init__(self) -> None:
        self._known: dict[str, str] = {}
        self._assigned: dict[str, str] = {}
        """Those set by the command being read."""

    def assign(self, name: str, value: str) -> None:
        self._assigned[name] = value if _PLAIN_VALUE.fullmatch(value) else f"${name}"

    def expanded(self, word: str) -> str:
        return _VARIABLE.sub(lambda use: self._known.get(use[1] or use[2], use[0]), word) if self._known else word

    def end_command(self, words: list[str]) -> list[str]:
        """A command's words, with git's folder as an option. What is set in front of a program is for it alone."""
        assigned, self._assigned = self._assigned, {}
        if not words:
            self._known |= assigned
        elif words[0] in ("for", "read", "unset"):
            for name in words[1:]:
                self._known.pop(name, None)
        elif words[0] == "git" and (folder := assigned.get("GIT_DIR") or self._known.get("GIT_DIR")):
            return ["git", f"--git-dir={folder}", *words[1:]]
        return words


class _Groups:
    """Follows the operators and brackets between commands."""

    def __init__(self) -> None:
        self.depth = 0
        self._joiner: Joiner | None = None
        self._defaults = [Joiner.THEN]

    def read(self, operator: str) -> None:
        if operator in ("&&", "||", "|"):
            self._joiner = Joiner(operator)
        elif operator in ("(", "{"):
            # All of a group runs only if its first command does.
            self._defaults.append(Joiner.AND if self._joiner else self._defaults[-1])
            self.depth += operator == "("
        elif operator in (")", "}") and self._defaults[1:]:
            self._defaults.pop()
            self.depth -= operator == ")"

    def take_joiner(self) -> Joiner:
        joiner, self._joiner = self._joiner or self._defaults[-1], None
        return joiner


def _lift_heredocs(line: str) -> tuple[str, list[str]]:
    """Replace each here-document with a numbered placeholder, so that its text is not read as commands."""
    kept: list[str] = []
    bodies: list[str] = []
    position = 0
    while opening := _HEREDOC.search(line, position):
        body_start = line.find("\n", opening.end())
        closing = re.compile(rf"\n[ \t]*{opening[1]}(?!\w)").search(line, body_start) if body_start >= 0 else None
        if not closing:
            break
        kept += [line[position : opening.start()], f"<<\ue000{len(bodies)} ", line[opening.end() : body_start]]
        bodies.append(line[body_start + 1 : closing.start() + 1])
        position = closing.end()
    return "".join(kept) + line[position:], bodies
