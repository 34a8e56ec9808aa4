"""Finds the exact error messages that mattered: pasted by the user, quoted by the assistant, or left unresolved."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from compactaudit.conversation.commands import split_commands
from compactaudit.conversation.types import Block, Channel
from compactaudit.model import Basis, Kind, Speaker
from compactaudit.statements.finding.types import Statement
from compactaudit.text.masking import clean

_SIGN = re.compile(r"rror|ERR|xception|fatal|FATAL|panic|denied|refused|not found|No such|fault")
_ERROR = re.compile(
    r"""(?<![^\s`"'(])(?:
        (?:[\w.]{1,80}(?:Error|Exception)|Error)(?:\ \[\w{1,40}\])?:\ \S
      | (?:error|ERROR|fatal|FATAL|panic)(?:\[\w{1,12}\]|\ [A-Z]{1,4}\d{1,6})?:\ {1,3}\S
      | npm\ ERR!\ (?!code|A\ complete)\w | thread\ '[^']{1,60}'\ panicked | Segmentation\ fault
      | [\w./-]{1,120}:\ (?:[Pp]ermission\ denied|command\ not\ found|No\ such\ file|[Cc]onnection\ refused)
    )""",
    re.VERBOSE,
)
_SOURCE_CODE = re.compile(
    r"%[svwd]|\{\w{0,30}\}|\$\{|[{;,(]$|^\s*(?://|#|\*|-\s|return |raise |throw |except |\"\w+\":)"
)
_UNINFORMATIVE = re.compile(r"(?i)exit (?:code|status) \d|task failed|process completed|aborting due|could not compile")
_QUOTED = re.compile(r"```[^\n]{0,20}\n([^`]{1,4000})```|`([^`\n]{12,300})`|\"([^\"\n]{12,300})\"")
_HELPERS = frozenset({"cd", "echo", "tail", "head", "grep", "cat", "export", "source", "sleep"})
_LONGEST = 300
_MOST_UNRESOLVED = 3


def find_errors(blocks: Sequence[Block]) -> Iterator[Statement]:
    """At most one error from each message, and the last few that no later run cleared."""
    for block in blocks:
        if block.channel is not Channel.PROSE or not _SIGN.search(block.text):
            continue
        if block.speaker is Speaker.USER:
            if error := _key_line(block.text):
                yield Statement(Kind.ERROR, error, block.speaker, (block.line,), 0.45)
        elif block.speaker is Speaker.ASSISTANT:
            quotes = (quote[quote.lastindex or 0] for quote in _QUOTED.finditer(block.text))
            if error := next(filter(None, map(_key_line, quotes)), None):
                yield Statement(Kind.ERROR, error, block.speaker, (block.line,), 0.05, basis=Basis.CANDIDATE)
    yield from reversed(list(islice(_unresolved(blocks), _MOST_UNRESOLVED)))


def _key_line(text: str) -> str | None:
    """The first error message in a text, from where it starts. In a Python traceback, the last."""
    lines = [line for line in text.split("\n") if len(line) < 4 * _LONGEST and _SIGN.search(line)]
    for line in reversed(lines) if "Traceback (most recent" in text else lines:
        if (found := _ERROR.search(line)) and not _SOURCE_CODE.search(line):
            opener = line[found.start() - 1 : found.start()]
            error = line[found.start() :]
            error = (error.partition(opener)[0] if opener in ("`", '"') else error)[:_LONGEST].strip()
            inner = _ERROR.match(error, found.end() - found.start() - 1)
            error = error[inner.start() :] if inner else error
            if len(error.split()) + ("Error: " in error[1:]) > 2 and not _UNINFORMATIVE.search(error):
                return error
    return None


def _unresolved(blocks: Sequence[Block]) -> Iterator[Statement]:
    """Newest first, the errors of commands whose program was not run again."""
    results = [
        (block, block.call.command)
        for block in blocks
        if block.speaker is Speaker.TOOL and block.call and block.call.command
    ]
    failures = [number for number, (block, _) in enumerate(results) if block.failed]
    later: set[str] = set()
    for block, command in reversed(results[failures[0] :] if failures else []):
        programs = {each.words[0] for each in split_commands(command[:400]) if each.words} - _HELPERS
        if block.failed and programs and programs.isdisjoint(later) and (error := _key_line(clean(block.text))):
            yield Statement(Kind.ERROR, error, block.speaker, (block.line,), 0.3)
        later |= programs
