"""Cuts prose into sentences, keeping the headings and lists that they stand under."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from compactaudit.conversation.types import Block, Channel
from compactaudit.model import Speaker
from compactaudit.statements.finding.types import MAX_LENGTH, Message, Shape, Unit
from compactaudit.text.pastes import pasted_spans

_MARKER = re.compile(r"(#{1,6}) +|[-*•+] +(?:\[[ xX]\] +)?|\(?(\d{1,2}|[a-dA-D])[.)] +|\|")
_SENTENCE_END = re.compile(r"[.!?](?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\bcf\.)(?<!\.\.)[*_\")”]{0,3} +")
_WRAPPED = re.compile(r"\n(?<=[^\n]{60}[^\n.!?:]\n)(?= {0,8}[a-z(`])(?! {0,8}[a-d][.)] )")
_BOLD_LINE = re.compile(r"\*\*[^*]{1,80}\*\*:?")


def messages_of(blocks: Sequence[Block]) -> list[Message]:
    """What the user, the assistant and the previous summary said, without code and pastes."""
    return [
        Message(
            block, list(_units(_own_words(block.text) if block.speaker is Speaker.USER else block.text, block.text))
        )
        for block in blocks
        if block.channel in (Channel.PROSE, Channel.CHOICE)
    ]


@lru_cache(maxsize=256)
def _own_words(text: str) -> str:
    """A user's message with its pastes blanked and hard-wrapped lines joined. Offsets stay as they were."""
    pieces, position = [], 0
    for start, end in pasted_spans(text):
        pieces += [text[position:start], "\n".ljust(end - start - 1) + "\n"[: end - start - 1]]
        position = end
    own = "".join([*pieces, text[position:]])
    # One wrapped line in a message is more often a new thought typed without a capital.
    return _WRAPPED.sub(" ", own) if "\n  " in own or ("\n" in own and len(_WRAPPED.findall(own)) > 1) else own


def _units(text: str, original: str) -> Iterator[Unit]:
    heading = lead = ""
    lead_place = None
    for start, indent, line in _prose_lines(text):
        marker = _MARKER.match(line)
        shape = _shape(line, marker)
        if marker and shape is not Shape.ROW:
            start, line = start + marker.end(), line[marker.end() :]
        if shape in (Shape.PARAGRAPH, Shape.HEADING) or (indent, shape) == lead_place:
            lead = ""
        number = (marker and marker[2]) or ""
        sentence = line
        for begin, end in _sentences(line, whole=shape in (Shape.ROW, Shape.HEADING)):
            sentence = original[start + begin : start + end]
            yield Unit(sentence, start + begin, shape, not begin, heading, lead, number)
        if shape is Shape.HEADING:
            heading = sentence
        elif line.endswith((":", ":**")):
            lead, lead_place = sentence, (indent, shape)


def _prose_lines(text: str) -> Iterator[tuple[int, int, str]]:
    """Each line outside code and quotations, with its offset and its indentation."""
    position, fenced, previous = 0, False, ""
    for raw in text.split("\n"):
        line = raw.strip()
        if line.startswith("```"):
            fenced ^= line.count("```") == 1
        elif line and line != previous and not fenced and not line.startswith((">", "|-", "| -", "|:", "---")):
            previous = line
            indent = raw.index(line[0])
            yield position + indent, indent, line
        position += len(raw) + 1


def _shape(line: str, marker: re.Match[str] | None) -> Shape:
    if not marker:
        return Shape.HEADING if _BOLD_LINE.fullmatch(line) else Shape.PARAGRAPH
    if marker[1]:
        return Shape.HEADING
    return Shape.NUMBERED if marker[2] else Shape.ROW if marker[0] == "|" else Shape.BULLET


def _sentences(line: str, whole: bool) -> Iterator[tuple[int, int]]:
    """The spans of a line's sentences. One that is too long is cut at a comma or a space."""
    begin, ticks, counted = 0, 0, 0
    for stop in [*([] if whole else [found.end() for found in _SENTENCE_END.finditer(line)]), len(line)]:
        ticks += line.count("`", counted, stop)
        counted = stop
        if ticks % 2 and stop < len(line) and stop - begin < MAX_LENGTH:
            continue
        while stop - begin > MAX_LENGTH:
            limit = begin + MAX_LENGTH
            cuts = (line.rfind(gap, limit - MAX_LENGTH // 2, limit) for gap in ("; ", ", ", " "))
            cut = next((at + 1 for at in cuts if at > 0), limit)
            yield begin, cut
            begin = cut + (line[cut] == " ")
        if (length := len(line[begin:stop].rstrip())) > 1 or line[begin:stop].strip().isalnum():
            yield begin, begin + length
        begin = stop
