"""The plain ways of stating a rule, a decision or a rejection, which always count, whatever the model says."""

import re

from compactaudit.model import Kind

_RULE = re.compile(r"(?:^|[;,:] )(?:please )?(?:never|always|don't|do not|avoid|leave|keep|use) |\bmust\b|before you")
_REJECTED = re.compile(r"\b(?:instead of|rather than|decided against|ruled out|we tried|out of scope)\b")
_DECISION = re.compile(r"\b(?:go with|going with|decided|let's use|i recommend)\b")


def plain_kind(text: str, by_user: bool) -> Kind | None:
    """The kind of a sentence that is plainly a statement."""
    text = text.lower()
    if by_user and _RULE.search(text):
        return Kind.RULE
    return Kind.REJECTED if _REJECTED.search(text) else Kind.DECISION if _DECISION.search(text) else None
