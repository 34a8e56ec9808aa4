"""Makes text from transcripts, repositories and notes fit to print or store: no secrets and no control codes."""

import re
from functools import cache, lru_cache

from ahocorasick_rs import AhoCorasick, Implementation

from compactaudit.text.plain import lowered
from compactaudit.text.secrets import Span
from compactaudit.text.secrets.forms import FORMS, Form
from compactaudit.text.secrets.named import named_values
from compactaudit.text.secrets.nearby import NEARBY_WORDS, nearby_values
from compactaudit.text.secrets.random_runs import random_runs
from compactaudit.text.secrets.telling import TELLING_WORDS
from compactaudit.text.secrets.values import MASK

__all__ = ["MASK", "clean", "clean_message"]

_COLOUR_CODE = re.compile(r"\x1b\[[\d;]{0,40}m")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_MOST_PASSES = 4


@cache
def _forms_by_hint() -> dict[str, list[Form]]:
    forms: dict[str, list[Form]] = {}
    for form in FORMS:
        for hint in form.hints:
            forms.setdefault(hint, []).append(form)
    return forms


@cache
def _scanner() -> tuple[AhoCorasick, list[str]]:
    """One quick pass finds every word that makes a slower pattern worth trying."""
    words = sorted({*_forms_by_hint(), *TELLING_WORDS, *NEARBY_WORDS})
    return AhoCorasick(words, implementation=Implementation.DFA), words


def _secrets(text: str) -> list[Span]:
    scanner, words = _scanner()
    spans = list(random_runs(text))
    if matches := scanner.find_matches_as_indexes(lowered(text), overlapping=True):
        found = [(words[number], (start, end)) for number, start, end in matches]
        for form in {form for word in dict(found) for form in _forms_by_hint().get(word, ())}:
            spans += form.spans(text)
        spans += named_values(text, [span for word, span in found if word in TELLING_WORDS])
        spans += nearby_values(text, [(word, span) for word, span in found if word in NEARBY_WORDS])
    return spans


def _hidden(text: str, spans: list[Span]) -> str:
    pieces: list[str] = []
    done = 0
    for start, end in sorted(spans):
        if start > done or not pieces:
            pieces += [text[done:start], MASK]
        done = max(done, end)
    return "".join(pieces) + text[done:]


def _visible(match: re.Match[str]) -> str:
    character = match[0]
    if character in "\r\x0b\x0c\x85\u2028\u2029":
        return "\n"
    return chr(0x2400 + ord(character)) if character < " " else "\ufffd"


@lru_cache(maxsize=1 << 12)
def clean_message(text: str) -> str:
    """`clean`, for what was said. Every later compaction looks back at it."""
    return clean(text)


def clean(text: str) -> str:
    """Mask secrets, drop colour codes, and show other control characters as symbols. Newlines and tabs stay.

    Clean a text before cutting it: half a secret is not recognised.
    """
    if _CONTROL.search(text):
        text = _CONTROL.sub(_visible, _COLOUR_CODE.sub("", text.replace("\r\n", "\n")))
    # Hiding one secret can bring another within reach of its name.
    for _ in range(_MOST_PASSES):
        if not (spans := _secrets(text)):
            break
        text = _hidden(text, spans)
    return text
