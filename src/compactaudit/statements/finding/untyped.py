"""Finds orders that a summary credits to the user, and that nobody typed."""

import re
from collections.abc import Iterator
from math import fsum

from compactaudit.conversation.types import BeforeAfter
from compactaudit.model import Kind, Speaker
from compactaudit.statements.finding.typed import weigh_typed
from compactaudit.statements.matching import Passages
from compactaudit.statements.matching.meanings import meanings_of, weighted
from compactaudit.text.sentences import sentences

_CREDITS_THE_USER = re.compile(
    r"(?i)\buser(?:'s|’s)? (?:\w+ ){0,2}(?:messages?|said|says|asked|wrote|told|stated|instruct\w+|requested|rules?"
    r"|constraints?|feedback|wants|directives?)\b"
)
_QUOTED = re.compile(r'(?<!\w)["“]([^"“”\n]{15,600})["”](?! \w)')
_ASIDE = re.compile(r"\[[^\]\n]*\]")
_LONGEST_LINE = 700
_LONGEST_LEAD = 60
_FIRM = re.compile(r"(?i)\b(?:always|never|must|from now on|without asking)\b|^(?:please )?(?:do not|don['’]t)\b")
_LONGEST_IMPERATIVE = 9
_FEWEST_TERMS = 3
_LEAST_SHARE = 0.6


def find_untyped(sides: BeforeAfter, summary: Passages) -> list[str]:
    """The quoted rules whose words are in no message that reached the model in the user's role."""
    orders = list(dict.fromkeys(_credited_orders(summary)))
    if not orders or sides.size is None:
        return []
    # Skills, commands and approved plans are sent in the user's name, and a summary rightly lists them.
    sent = [
        block.text
        for block in (*sides.earlier, *sides.before)
        if block.speaker in (Speaker.USER, Speaker.HARNESS)
        or (block.is_spoken and (block.call or block.text.startswith("#")))
        or (block.speaker is Speaker.SUMMARY and not sides.earlier)
    ]
    sent.append(sides.compaction.request or "")

    def was_sent(order: str) -> bool:
        weights = weighted(meanings_of(order))
        least = _LEAST_SHARE * sum(weights.values())
        shared = (weights.keys() & meanings_of(text) for text in reversed(sent))
        return any(fsum(map(weights.__getitem__, terms)) >= least for terms in shared)

    return [order for order in orders if not any(order in text for text in reversed(sent)) and not was_sent(order)]


def _credited_orders(summary: Passages) -> Iterator[str]:
    text = summary.haystack.text
    for cut in (cut for cut in summary.cuts if cut.opens_line and ('"' in cut.text or "“" in cut.text)):
        quoted = _QUOTED.search(text, cut.start, cut.start + _LONGEST_LINE)
        lead = text[cut.start : quoted.start()] if quoted else ""
        # A quotation further into a line is more often a commit's title or a term than the user's words.
        introduces = f"{cut.heading} {lead}" if len(lead) < _LONGEST_LEAD else ""
        if quoted and "\n" not in lead and _CREDITS_THE_USER.search(introduces):
            for order in sentences(_ASIDE.sub("", quoted[1])):
                if _is_order(order.text):
                    yield order.text


def _is_order(text: str) -> bool:
    """Older releases did not record every remark typed mid-turn, so only what is plainly an order is flagged."""
    is_plain = (_FIRM.search(text) or len(text.split()) <= _LONGEST_IMPERATIVE) and not text.endswith(("?", "？"))
    return bool(is_plain) and weigh_typed(text)[1] is Kind.RULE and len(meanings_of(text)) >= _FEWEST_TERMS
