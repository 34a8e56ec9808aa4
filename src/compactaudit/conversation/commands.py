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
_ASSIGNMENT = re.compile(r"\w+=")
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
    def piped(self) -> bool:
        """Whether its input comes from the command before it."""
        return self.joiner is Joiner.PIPE


def split_commands(line: str) -> Iterator[Command]:
    """The simple commands in a command line, in order."""
    n_blocks = 0
    for command in _split(line):
        words = command.words
        n_blocks = max(n_blocks + (command.program in _OPENS_BLOCK) - (command.program in _CLOSES_BLOCK), 0)
        while words and words[0] in _PREFIXES:
            words = words[1:]
            n_blocks += bool(words) and words[0] in _OPENS_BLOCK
        yield command._replace(words=words, is_conditional=n_blocks > 0)


def _split(line: str) -> Iterator[Command]:
    line, bodies = _lift_heredocs(line)
    words: list[str] = []
    target = heredoc = None
    redirect = ""
    appends = False
    groups = _Groups()
    for token in _TOKEN.finditer(line + "\n"):
        if bodies and (lifted := _PLACEHOLDER.search(token[0])) and int(lifted[1]) < len(bodies):
            heredoc = bodies[int(lifted[1])]
        if token["operator"] or (token[0] in ("{", "}") and not words):
            if words or target:
                yield Command(words, target, appends, heredoc, groups.take_joiner(), groups.depth)
            groups.read(token[0])
            words, target, heredoc, redirect = [], None, None, ""
        elif token["redirect"]:
            redirect = "" if token[0][-1].isdigit() else token[0]
        elif word := token["word"]:
            word = _QUOTED.sub(lambda quoted: quoted[quoted.lastindex or 0], word)
            if redirect and not redirect.startswith("2"):
                target, appends = word, redirect.endswith(">>")
            elif not redirect and (words or not _ASSIGNMENT.match(word)):
                words.append(word)
            redirect = ""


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
