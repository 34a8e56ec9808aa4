"""Makes text from transcripts, repositories and notes fit to print or store: no secrets and no control codes."""

import re
from functools import cache

from ahocorasick_rs import AhoCorasick

from compactaudit.text.plain import lowered
from compactaudit.text.secrets import Span
from compactaudit.text.secrets.forms import FORMS, Form
from compactaudit.text.secrets.named import named_values
from compactaudit.text.secrets.random_runs import random_runs
from compactaudit.text.secrets.telling import TELLING_WORDS
from compactaudit.text.secrets.values import MASK

__all__ = ["MASK", "clean"]

_COLOUR_CODE = re.compile(r"\x1b\[[\d;]{0,40}m")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_MOST_PASSES = 4


@cache
def _hints() -> tuple[AhoCorasick, list[Form]]:
    """One scanner for every form's hints and then the telling words, with the form that each hint belongs to."""
    hints = [hint for form in FORMS for hint in form.hints]
    return AhoCorasick([*hints, *TELLING_WORDS]), [form for form in FORMS for _ in form.hints]


def _secrets(text: str) -> list[Span]:
    scanner, form_of_hint = _hints()
    spans = list(random_runs(text))
    if found := scanner.find_matches_as_indexes(lowered(text), overlapping=True):
        for form in {form_of_hint[hint] for hint, _, _ in found if hint < len(form_of_hint)}:
            spans += form.spans(text)
        spans += named_values(text, [(start, end) for hint, start, end in found if hint >= len(form_of_hint)])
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
