"""Finds work that was put off, or left on the to-do list, and not done afterwards."""

import re
from collections.abc import Iterator, Sequence

from compactaudit.conversation.types import Task
from compactaudit.model import Kind, Speaker
from compactaudit.statements.finding.features import Described
from compactaudit.statements.finding.types import MAX_LENGTH, Message, Statement, Unit
from compactaudit.statements.matching.terms import terms_of
from compactaudit.text.masking import clean

_SIGNS = frozenset({"todo", "still", "remind", "later", "back", "follow", "yet", "revisit", "tomorrow", "afterwards"})
_PUT_OFF = re.compile(
    r"^\^ (?:todo(?: for later)?|still to do|follow up|for later) [:—-] \w| remind me (?:to|about|later) "
    r"| (?:we|i) (?:also )?still (?:need|have) to | still needs? (?:to be \w+|doing|fixing|writing) "
    r"| (?:ill|well|lets|i will|we will|we should|need to|have to|we can) "
    r"(?:come back to|get back to|circle back|revisit) "
    r"| (?:ill|well|lets|i will|we will|we should|we need to) (?!see |know )(?:\S+ ){2,14}?"
    r"(?:later|tomorrow|afterwards|in a follow up)(?: on| pr)? (?:$|[,;—(-])"
    r"| (?:leave|leaving|left|park|defer|deferring|save) (?:\S+ ){1,10}?"
    r"(?:for later|until later|(?:for|as|to) a follow up) "
    r"| (?:i|we) (?:havent|have not) (?:yet )?(?:added|written|implemented|done|fixed|updated|handled) "
    r"(?:\S+ ){1,10}?yet "
)
_LEFT_TO_DO = re.compile(r"(?i)\W*(?:remaining (?:work|tasks)|(?:still|left) to do|todo|not (?:yet )?done(?: yet)?)\W*")
_DONE = frozenset({"added", "done", "finished", "fixed", "implemented", "updated", "wrote", "written", "removed"})
_ABOUT_TIMING = "todo remind later back come follow revisit tomorrow afterwards leave left park defer circle add fix"
_MOST_PENDING = 50


def find_unfinished(
    messages: Sequence[Message], sentences: Sequence[Described], tasks: Sequence[Task]
) -> Iterator[Statement]:
    """Explicitly deferred work that no later sentence reports as done, then the open to-do entries."""
    pending: list[tuple[Described, set[str]]] = []
    for sentence in sentences:
        if _is_listed(sentence.unit) or (not _SIGNS.isdisjoint(sentence.tokens) and _defers(sentence)):
            if terms := set(terms_of(sentence.unit.text)).difference(terms_of(_ABOUT_TIMING)):
                pending = [*pending[-_MOST_PENDING:], (sentence, terms)]
        elif pending and not _DONE.isdisjoint(sentence.tokens) and "@negation" not in sentence.features:
            done = set(terms_of(sentence.unit.text))
            pending = [
                (put_off, terms)
                for put_off, terms in pending
                if put_off.message == sentence.message or len(terms & done) < 0.6 * len(terms)
            ]
    for sentence, _ in pending:
        block = messages[sentence.message].block
        yield Statement(Kind.OPEN, sentence.unit.text, block.speaker, (block.line,), 0.6 if sentence.by_user else 0.4)
    for task in tasks:
        if text := clean(task.text).strip()[:MAX_LENGTH]:
            yield Statement(Kind.OPEN, text, Speaker.ASSISTANT, (task.line,), 0.4)


def _is_listed(unit: Unit) -> bool:
    return bool((title := unit.list_title) and _LEFT_TO_DO.fullmatch(title))


def _defers(sentence: Described) -> bool:
    """Whether a sentence puts work off. In the middle of its turn, the assistant is only saying what comes next."""
    if sentence.tokens[-1] in "?:" or (sentence.plain and sentence.plain.weight > 0.7):
        return False
    found = _PUT_OFF.search(" ".join(sentence.tokens) + " ")
    return bool(found and (sentence.by_user or "=ends turn" in sentence.features or "still" not in found[0]))
