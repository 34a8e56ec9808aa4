"""The conversation around an item, read again from the transcript."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from compactaudit.agents.sessions import open_transcript
from compactaudit.conversation.types import Block, Channel
from compactaudit.errors import TranscriptError
from compactaudit.model import LABELLABLE, Audit, Family, Item, Reply, Speaker
from compactaudit.names.matching import Name, Reach
from compactaudit.text.haystack import Haystack, Match
from compactaudit.text.masking import clean
from compactaudit.text.plain import one_line

_SLOW_TO_MASK = 20_000
_REPLY_LENGTH = 600


class Mention(NamedTuple):
    """One place where an item was said. The text is masked."""

    line: int
    speaker: Speaker
    channel: Channel
    text: str
    """The whole message."""
    match: Match


def locate(item: Item, haystack: Haystack) -> Match | None:
    """Where a text has an item: a name in any spelling, or a statement's words."""
    if item.family is Family.NAME:
        for spelling in item.spellings or (item.text,):
            if match := Name.parse(spelling, item.kind).find(haystack, Reach.PROSE):
                return match
    return follow_words(item.text, haystack)


def follow_words(passage: str, haystack: Haystack) -> Match | None:
    """Where a text has a passage that has been put on one line and may be cut short, or the start of it."""
    words = passage.strip("…").split()
    best = None
    start = haystack.text.find(words[0]) if words else -1
    for _ in range(200):
        if start < 0:
            break
        end, n_found = start, 0
        for word in words:
            at = haystack.text.find(word, end, end + len(word) + 12)
            if at < 0:
                break
            end, n_found = at + len(word), n_found + 1
        if n_found == len(words):
            return Match(start, end, True)
        if n_found >= 4 and not (best and best.end - best.start >= end - start):
            best = Match(start, end, False)
        start = haystack.text.find(words[0], start + 1)
    return best


class Conversation:
    """What was said before one compaction."""

    def __init__(self, blocks: Iterable[Block] = (), items: Iterable[Item] = ()) -> None:
        self._blocks = list(blocks)
        self._on_line: defaultdict[int, list[int]] = defaultdict(list)
        self._masked: dict[int, Haystack] = {}
        wanted = {line for item in items if item.fate in LABELLABLE for line in item.lines}
        for index, block in enumerate(self._blocks):
            self._on_line[block.line].append(index)
            if block.line in wanted and len(block.text) > _SLOW_TO_MASK:
                self._haystack(index)

    def mentions(self, item: Item) -> Iterator[Mention]:
        """The places where an item was said, at most one a line. The one that its quote is from comes first."""
        indexes = [index for line in item.lines for index in self._on_line.get(line, ())]
        seen = set()
        for index in sorted(indexes, key=lambda index: self._distance(self._blocks[index], item)):
            block = self._blocks[index]
            if block.line not in seen and (match := locate(item, self._haystack(index))):
                seen.add(block.line)
                yield Mention(block.line, block.speaker, block.channel, self._haystack(index).text, match)

    def lead_up(self, mention: Mention) -> Mention | None:
        """The other party's last words before a mention. The match is empty, at their end."""
        wanted = Speaker.ASSISTANT if mention.speaker is Speaker.USER else Speaker.USER
        for index in reversed(range(self._on_line[mention.line][0])):
            block = self._blocks[index]
            if block.speaker is wanted and block.channel is Channel.PROSE:
                text = self._haystack(index).text
                return Mention(block.line, block.speaker, block.channel, text, Match(len(text), len(text), True))
        return None

    def reply_to(self, mention: Mention) -> Reply | None:
        """The opening of what the user said next."""
        for index in range(self._on_line[mention.line][-1] + 1, len(self._blocks)):
            block = self._blocks[index]
            if block.is_spoken and (block.speaker is Speaker.USER or block.channel is Channel.CHOICE):
                return Reply(block.line, one_line(self._haystack(index).text, _REPLY_LENGTH))
        return None

    @staticmethod
    def _distance(block: Block, item: Item) -> tuple[bool, bool, bool]:
        return (
            block.speaker is not item.speaker,
            item.quote.strip("…")[:30] not in block.text,
            block.channel != Channel.PROSE,
        )

    def _haystack(self, index: int) -> Haystack:
        if index not in self._masked:
            block = self._blocks[index]
            path = block.call.path if block.call and block.call.path and block.call.path not in block.text else ""
            self._masked[index] = Haystack(clean(f"{path}\n{block.text}".strip()))
        return self._masked[index]


def read_conversations(audits: Sequence[Audit]) -> dict[str, Conversation]:
    """The conversation before each audit's compaction, by its key. It is empty where the transcript is gone."""
    conversations = {audit.compaction.key: Conversation() for audit in audits}
    for path in {audit.session.path for audit in audits}:
        wanted = {audit.compaction.number: audit for audit in audits if audit.session.path == path}
        with suppress(TranscriptError, OSError):
            transcript = open_transcript(path)
            for sides in transcript.sides(min(wanted) if len(wanted) == 1 else "all"):
                if audit := wanted.pop(sides.compaction.number, None):
                    conversations[audit.compaction.key] = Conversation(sides.before, audit.items)
            # What is left was audited against a stand-in summary, in a transcript with no such compaction.
            for audit in wanted.values():
                conversations[audit.compaction.key] = Conversation(transcript.live().before, audit.items)
    return conversations
