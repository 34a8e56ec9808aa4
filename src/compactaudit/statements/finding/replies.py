"""Finds the proposal that a short reply such as "yes" or "2" answers."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from compactaudit.model import Kind
from compactaudit.statements.finding.cues import tokens_of
from compactaudit.statements.finding.options import option_called, other_options, span_of
from compactaudit.statements.finding.types import MAX_LENGTH, Message, Unit
from compactaudit.statements.matching.terms import terms_of
from compactaudit.text.words import word_set

_ORDINALS = {"first": "1", "second": "2", "third": "3", "fourth": "4", "former": "1", "latter": "2"}
_PICK = re.compile(
    r"\b(?:option|approach|alternative|variant) (?P<named>[1-9a-e])\b"
    r"|\bthe (?P<ordinal>first|second|third|fourth|former|latter)(?: one| option| approach|$| ,| please)"
    r"|(?:^\^|\b(?:go with|go for|lets do|lets try|to do|i think|prefer|pick|take|like|yes ,|ok ,|\^ do)) "
    r"(?P<bare>[1-9b-e]|a(?=$| ,| please| is ))(?=$| [,;(—!-]| (?:please|pls|is|it is|for now|then|but|and|sounds)\b)"
)
_BOLD_LETTER = re.compile(r"\*\*([A-E])\)?\*\*")
_REFERENCE = re.compile(r"\b(?:option|approach) ([1-9a-e])\b")
_CHOICE = re.compile(r"option|approach|alternative|either|\bways\b|which (?:one|do|would|of)|prefer|choose")
_YES = re.compile(
    r"\^ (?:(?:ok|okay|great|cool|perfect|right) (?:, )?)?(?:y|yes|yeah|yea|yep|yup|sure|ok|okay|agreed|approved|lgtm"
    r"|(?:that )?(?:sounds|looks) (?:good|great|right|better)|go ahead|go for it"
    r"|(?:lets |please )?do (?:it|that|this))\b"
)
_NO = re.compile(r"\^ (?:(?:no|nope|nah|n)(?=$| [,!—-]| (?:thanks|dont|lets|leave|keep|skip)\b)|lets not|rather not)")
_OFFER = re.compile(
    r"\b(?:want|like|shall|should|ok|okay|sound|sounds|good|proceed|go ahead|agree|prefer|can i|work)\b"
)
_ROUTINE = frozenset(
    terms_of("""
    add ahead apply approach begin branch change check commit continue create design draft fix implement implementation
    investigate look move next open plan pr proceed pull push ready request review run start step test update verify
    work write capture reply comment item issue revised plan see show explain try
    """)
)
_ASSENT_WORDS = word_set("agreed ahead approved cool lgtm nah perfect sense")
_MOST_RIVALS = 4
_LOOK_BACK = 80
"""How many sentences before a reply may hold what it answers."""


class Reply(NamedTuple):
    """What a sentence settles by answering the assistant."""

    kind: Kind
    answers: str
    weight: float
    passed_over: tuple[str, ...] = ()
    """The options that a pick leaves, in the assistant's words."""


def reply_to(asked: Message, text: str, chances: Sequence[float]) -> Reply | None:
    """What the user's `text` picks, accepts or refuses. `chances` has the model's view of each sentence asked.

    Without it, only the pick of an option counts.
    """
    words = " ".join(tokens_of(text))
    if words.endswith("?"):
        return None
    units, chances = asked.units[-_LOOK_BACK:], chances[-_LOOK_BACK:]
    if (pick := _PICK.search(words)) and (taken := option_called(units, _label(pick))) is not None:
        return _pick(asked, units, taken)
    refused = _NO.match(words)
    if (
        chances
        and (refused or _YES.match(words))
        and len(_substance(text)) < 3
        and (proposal := _proposal(units, chances))
    ):
        return Reply(Kind.REJECTED, proposal, 0.6) if refused else Reply(Kind.DECISION, proposal, 0.45)
    return None


def option_meant(offer: Message | None, text: str) -> str | None:
    """The option that a sentence such as "I'd go with option 2" refers to, when it names just one."""
    labels = set(_REFERENCE.findall(text.lower())) if "ption " in text or "pproach " in text else set()
    labels = labels or {letter.lower() for letter in _BOLD_LETTER.findall(text)}
    if not offer or len(labels) != 1:
        return None
    units = [unit for unit in offer.units[-_LOOK_BACK:] if unit.text not in text]
    taken = option_called(units, labels.pop())
    return None if taken is None else _pick(offer, units, taken).answers


def chosen_kind(text: str) -> Kind:
    """The kind of an answer given in the question tool."""
    return Kind.REJECTED if _NO.match(" ".join(tokens_of(text))) else Kind.DECISION


def _substance(text: str) -> set[str]:
    return set(terms_of(text)) - _ROUTINE - _ASSENT_WORDS


def _label(pick: re.Match[str]) -> str:
    return _ORDINALS.get(pick["ordinal"]) or pick["named"] or pick["bare"]


def _pick(asked: Message, units: Sequence[Unit], taken: int) -> Reply:
    text = asked.block.text
    is_bare_title = len(_substance(units[taken].text)) < 3 and units[taken + 1 :] and not units[taken + 1].marker
    option = " ".join(unit.text for unit in units[taken : taken + 1 + bool(is_bare_title)])[:MAX_LENGTH]
    # The entries of a list that offers no choice, such as findings or questions, are not rivals.
    others = sorted(other_options(units, taken)) if _CHOICE.search(text.lower()) else []
    are_rivals = len(others) <= _MOST_RIVALS and not any("?" in units[index].text for index in others)
    spans = [span_of(text, units, index) for index in others if are_rivals]
    return Reply(Kind.DECISION, option, 0.7, tuple(text[start:end] for start, end in spans))


def _proposal(units: Sequence[Unit], chances: Sequence[float]) -> str | None:
    """The closing offer if it says what is offered, or else the sentence that best reads as a recommendation."""
    question = next((unit.text for unit in reversed(units[-3:]) if unit.text.rstrip("*").endswith("?")), "")
    if question and (not _OFFER.search(question.lower()) or question.startswith(("Which", "What", "How"))):
        return None
    if len(_substance(question)) > 1:
        return question
    chance, index = max(zip(chances, range(len(units)), strict=True), default=(0.0, 0))
    if chance >= 0.3 and len(_substance(units[index].text)) > 1:
        return units[index].text
    if question and 1 < len(units) < 5 and not {"commit", "push", "pr"} & set(tokens_of(question)):
        return " ".join(unit.text for unit in units)[:MAX_LENGTH]
    return None
