"""A quote with its receipt: how a note writes one, and how lint reads it back."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple
from urllib.parse import quote as escape
from urllib.parse import unquote

from compactaudit.conversation.types import Block
from compactaudit.model import Speaker
from compactaudit.text.masking import clean
from compactaudit.text.times import stamp

COMMENT_MARK = "(the user's comment when labelling)"
"""Follows the only words in a note that are not from the transcript."""

_ACTIVE = re.compile(r"<[A-Za-z/!?]|\][(\[:]|\[\[|(?<![\w`])@[\w~./]|session:")
"""HTML, a link or image, a file that Claude Code would import, or something that looks like our own receipt."""
SESSION_RECEIPT = re.compile(r"session:(?P<session>[\w%~-]+(?:\.[\w%~-]+)*)(?:(?:#L|:|,? line )(?P<line>\d{1,9}))?")
_RECEIPT = re.compile(
    rf"""["”] \((?:(?P<speaker>[a-z]+), )?{SESSION_RECEIPT.pattern}(?:, (?P<time>\d{{4}}-[\w:.+-]+))?[^()]{{0,80}}\)"""
)
_OPENING = re.compile('["“](?:(`+) (?:(?!\\1).)*+(?<= )\\1(?=["”] \\())?')


class Quote(NamedTuple):
    """Words from one line of a transcript."""

    text: str
    """Masked and on one line. `…` stands for words left out."""
    session: str
    line: int | None
    speaker: Speaker | None = None
    time: datetime | None = None

    @property
    def receipt(self) -> str:
        """Where the words are, as a note's frontmatter lists it."""
        return f"session:{escape(self.session, safe='')}#L{self.line}"

    def __str__(self) -> str:
        source = [self.speaker, self.receipt, stamp(self.time) if self.time else None]
        return f'"{inert(self.text)}" ({", ".join(filter(None, source))})'


def inert(text: str) -> str:
    """One line of text, word for word. If Markdown would act on any of it, the whole becomes a code span."""
    if not _ACTIVE.search(text):
        return text
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}"


def find_quotes(line: str) -> Iterator[tuple[Quote, str | None, slice]]:
    """Each quote in a line of a note that is followed by its receipt, with the time that it claims and its place."""
    position = 0
    while (opening := _OPENING.search(line, position)) and (receipt := _RECEIPT.search(line, opening.end())):
        speaker = Speaker(receipt["speaker"]) if receipt["speaker"] in list(Speaker) else None
        text = line[opening.start() + 1 : receipt.start()]
        yield (
            cited(receipt)._replace(text=text, speaker=speaker),
            receipt["time"],
            slice(opening.start(), receipt.end()),
        )
        position = receipt.end()


def cited(receipt: re.Match[str]) -> Quote:
    """The session and line that a match of `SESSION_RECEIPT` names, with no words."""
    return Quote("", unquote(receipt["session"]), int(receipt["line"]) if receipt["line"] else None)


def words_of(block: Block) -> str:
    """All that can be quoted from a block, masked."""
    path = block.call.path if block.call else None
    return clean("\n".join(filter(None, [block.question, block.text, path])))
