"""What the models see of a sentence: its words, and its place in the conversation."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator
from itertools import pairwise
from math import log, log1p
from typing import NamedTuple

from compactaudit.model import Speaker
from compactaudit.statements.finding.dialogue import Dialogue, Said
from compactaudit.statements.matching.meanings import meanings_of, weighted
from compactaudit.text.markdown import Shape
from compactaudit.text.sentences import Cut

_TOKEN = re.compile("[a-z']+|[?:!→✅—`/\u2e80-\ud7ff]|(?<!\\d)\\d")
_SHAPES = (Shape.ENTRY, Shape.HEADING, Shape.ROW)


class Described(NamedTuple):
    """A sentence, ready to be scored."""

    said: Said
    terms: list[str]
    words: Collection[str]
    place: tuple[float, ...]


def words_in(text: str, heading: str = "") -> Collection[str]:
    """A sentence's words, its pairs of words, and the terms of the heading above it."""
    tokens = _TOKEN.findall(text.lower().replace("’", "'"))
    above = ["#" + term for term in meanings_of(heading)[:6]]
    # They keep their order, so that a sum over them is the same in every run.
    return dict.fromkeys([*tokens, *map(" ".join, pairwise(["^", *tokens])), *above])


def describe(dialogue: Dialogue, messages: list[int]) -> Iterator[Described]:
    """Each sentence of these messages."""
    terms = {message: [meanings_of(cut.text) for cut in dialogue.cuts(message)] for message in messages}
    last_use = {term: message for message, sentences in terms.items() for own in sentences for term in own}
    for message, sentences in terms.items():
        of_message = _message_place(dialogue, message, len(sentences))
        for index, (cut, own) in enumerate(zip(dialogue.cuts(message), sentences, strict=True)):
            said_again = sum([last_use[term] > message for term in own]) / (len(own) or 1)
            place = (*of_message, *_sentence_place(cut, index, len(sentences)), said_again, *_style(cut.text, own))
            yield Described(Said(message, cut), own, words_in(cut.text, cut.heading), place)


def _message_place(dialogue: Dialogue, message: int, n_sentences: int) -> tuple[float, ...]:
    block = dialogue.messages[message]
    n_turns_left = len(dialogue.typed) - bisect_right(dialogue.typed, message)
    return (
        dialogue.ends_turn(message),
        message > 0 and dialogue.messages[message - 1].speaker is Speaker.USER,
        block.call is not None,
        log(n_sentences or 1) / 3,
        n_sentences <= 2,
        message == 0,
        message / len(dialogue.messages),
        n_turns_left == 0,
        n_turns_left == 1,
        log1p(min(n_turns_left, 50)) / 2,
    )


def _style(text: str, terms: list[str]) -> tuple[float, ...]:
    """Reasons are given in ordinary sentences, and reports of work in rare words and code."""
    weights = weighted(terms)
    return (
        log1p(len(terms)) / 2,
        sum(weights.values()) / (len(weights) or 1),
        sum(map(len, text.split("`")[1::2])) / len(text),
        min(len(terms) / (text.count(" ") + 1), 1),
        "**" in text,
    )


def _sentence_place(cut: Cut, index: int, n_sentences: int) -> tuple[float, ...]:
    length = len(cut.text)
    return (
        index == 0,
        index == n_sentences - 1,
        index / n_sentences,
        log(length) / 3,
        length < 40,
        length > 150,
        cut.opens_line,
        cut.text.endswith(":"),
        cut.text.endswith("?"),
        *[cut.shape is shape for shape in _SHAPES],
    )
