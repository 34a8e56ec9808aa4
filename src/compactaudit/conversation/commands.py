"""Splits a shell command line into simple commands, as far as that can be done without running it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_HEREDOC = re.compile(r"""(?<!<)<<-?[ \t]*["'\\]?([A-Za-z_]\w*)["']?""")
_TOKEN = re.compile(
    r"""(?P<operator>&&|\|\||[;|\n()])|(?P<redirect>\d?>>?&\d|[\d&]?>>?)|<<-?[ \t]*\S+|\\\n|\#[^\n]*
      | (?P<word>(?:[^\s;&|<>()"'\\]++|\\.|"(?:[^"\\]++|\\.)*+"|'[^']*+')++)""",
    re.VERBOSE | re.DOTALL,
)
_QUOTED = re.compile(r""""((?:[^"\\]++|\\.)*+)"|'([^']*+)'|\\([ "'$()])""", re.DOTALL)
_ASSIGNMENT = re.compile(r"\w+=")
_PLACEHOLDER = re.compile("<<\ue000(\\d+)")


class Command(NamedTuple):
    """One simple command."""

    words: list[str]
    """The program and its arguments, unquoted."""
    target: str | None
    """The file that its output is redirected to."""
    appends: bool
    heredoc: str | None
    piped: bool
    """Its input comes from the command before it."""


def split_commands(line: str) -> Iterator[Command]:
    """The simple commands in a command line, in order."""
    line, bodies = _lift_heredocs(line)
    words: list[str] = []
    target = heredoc = None
    redirect = ""
    appends = piped = False
    for token in _TOKEN.finditer(line + "\n"):
        if bodies and (lifted := _PLACEHOLDER.search(token[0])) and int(lifted[1]) < len(bodies):
            heredoc = bodies[int(lifted[1])]
        if token["operator"]:
            if words or target:
                yield Command(words, target, appends, heredoc, piped)
            words, target, heredoc, redirect, piped = [], None, None, "", token[0] == "|"
        elif token["redirect"]:
            redirect = "" if token[0][-1].isdigit() else token[0]
        elif word := token["word"]:
            word = _QUOTED.sub(lambda quoted: quoted[quoted.lastindex or 0], word)
            if redirect and not redirect.startswith("2"):
                target, appends = word, redirect.endswith(">>")
            elif not redirect and (words or not _ASSIGNMENT.match(word)):
                words.append(word)
            redirect = ""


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
