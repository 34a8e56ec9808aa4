"""What was said before the previous compaction. A summary's account of it is never used, only the words themselves."""

from collections.abc import Iterator
from functools import lru_cache

from compactaudit.conversation.types import BeforeAfter, Block
from compactaudit.model import BRIEF_HEADING, Basis, Kind, Speaker
from compactaudit.statements.finding.candidates import find_candidates
from compactaudit.statements.finding.dialogue import Dialogue
from compactaudit.statements.finding.typed import find_typed, may_bind
from compactaudit.statements.finding.types import Statement
from compactaudit.statements.matching import LEAST_SHARE, Passages, Sentence, compare
from compactaudit.statements.matching.passages import summary_passages

_MOST_TYPED = 300
"""How many of the user's earlier messages an audit traces a summary back to."""
_MOST_CHARACTERS = 100_000
"""How much of the assistant's earlier prose a brief draws on."""
_AGED = 0.3
"""What is left of the weight of an earlier passage of the assistant's, which later work has often settled."""


def whole_dialogue(sides: BeforeAfter, n_typed: int | None = None) -> tuple[Dialogue, int]:
    """The conversation from the start, or from so many typed messages back, and how many messages are earlier ones.

    Of the assistant's oldest prose, only what the user replied to is there. `sides.before` must be masked.
    """
    own = {block.line for block in sides.before if block.is_spoken}
    earlier: list[Block] = []
    n_characters = _MOST_CHARACTERS if n_typed is None else 0
    for block in reversed(sides.earlier):
        is_typed = block.speaker is Speaker.USER
        if n_typed is not None and (n_typed := n_typed - is_typed) < 0:
            break
        is_answered = bool(earlier) and earlier[-1].speaker is Speaker.USER
        if (block.inherited or block.line not in own) and (is_typed or is_answered or n_characters > 0):
            n_characters -= len(block.text)
            earlier.append(block.masked())
    return Dialogue([*reversed(earlier), *sides.before]), len(earlier)


def find_carried(sides: BeforeAfter) -> Iterator[Statement]:
    """The user's earlier words that the previous summary, or the brief that followed it, still held."""
    texts = [each.text for each in sides.before if each.speaker is Speaker.SUMMARY or BRIEF_HEADING in each.text[:200]]
    if not (texts and sides.earlier):
        return
    previous = summary_passages("\n\n".join(texts))
    dialogue, n_earlier = whole_dialogue(sides, _MOST_TYPED)
    likely = [
        message
        for message in dialogue.typed
        if message < n_earlier and any(_may_hold(previous, cut.text) for cut in dialogue.cuts(message))
    ]
    for statement in find_typed(dialogue, likely):
        is_likely = statement.basis is Basis.RECORD and _may_hold(previous, statement.text)
        if is_likely and not compare(statement.sentence, previous).survival.lost:
            yield statement


def _may_hold(summary: Passages, text: str) -> bool:
    """A quick test, since most of what was typed long ago is in no summary."""
    weights = sentence_weights(text)
    return summary.share(weights) >= LEAST_SHARE and bool(summary.closest(weights, LEAST_SHARE))


@lru_cache(maxsize=4096)
def sentence_weights(text: str) -> dict[str, float]:
    """The weighted terms of a typed sentence that may bind, which many compactions ask about."""
    return Sentence(text, Kind.RULE).weights if may_bind(text) else {}


def find_earlier(dialogue: Dialogue, n_earlier: int, after: Passages, n_characters: int) -> Iterator[Statement]:
    """The user's words and the assistant's candidates in the first messages of a whole dialogue."""
    yield from find_typed(dialogue, [message for message in dialogue.typed if message < n_earlier])
    recent, length = [], 0
    for message in reversed(range(n_earlier)):
        block = dialogue.messages[message]
        length += len(block.text)
        # An earlier plan has been carried out or refused.
        if length <= _MOST_CHARACTERS and block.call is None:
            recent.append(message)
    for candidate in find_candidates(dialogue, recent[::-1], after, n_characters):
        if candidate.kind is not Kind.OPEN:
            yield candidate._replace(weight=candidate.weight * _AGED)
