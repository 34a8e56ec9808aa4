"""Cuts from English sentences the clause that gives a reason or names an alternative. In doubt it cuts nothing."""

import re

_SENTENCE_BREAK = re.compile(r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\d\.)\s+")
_REASON = re.compile(
    r"\b(?:because|due to|so that|so (?:we|it|they) (?:don['’]t|won['’]t|can )|in order to|to (?:avoid|prevent|ensure)"
    r"|otherwise (?=we|it|they|the|you)|that way|the reason (?:is|being)|reason:|rationale:"
    r"|(?<!ever )since (?=(?:we|it|they|that|this|there|you|I|one|the(?! last| start| begin))\b)).{8,}",
    re.IGNORECASE,
)
_REFUSAL = r"(?:never|do not|don['’]?t|let['’]?s not|(?:I|we) (?:do not|don['’]?t) want|we won['’]?t)\b"
_OPENER = r"\W*(?:(?:no|ok|oh|also|and|please)\W+)*"
# An order followed by a remark, as in "Never log bodies, they hold addresses", gives its reason without saying so.
_REMARK = re.compile(
    rf"{_OPENER}(?:{_REFUSAL}|(?:always|use|keep|leave|go with|let['’]?s (?:use|keep|go))\b)[^,;—–]*?(?:,| [-–—]) "
    r"(?P<remark>(?:it|they)(?! (?:should|must|needs?|has to|have to))['’ ].{8,})",
    re.IGNORECASE,
)
_ALTERNATIVE = re.compile(
    r"(?:\b(?:instead of|rather than|as opposed to)|(?<=, )not(?! (?:just|only|sure|yet|now)\b)) "
    r"(?:`[^`]*`|[^,;:()!?—`.]|\.(?=\w))+?(?=$|[,;:()!?—]|\.(?!\w)| - | (?:because|since|so|to avoid)\b)",
    re.IGNORECASE,
)


def sentences_of(line: str) -> list[str]:
    """The sentences of one line of text."""
    return _SENTENCE_BREAK.split(line)


def reason_in(text: str) -> str:
    """The first reason that a text gives, to the end of its sentence. Empty if it gives none."""
    for sentence in sentences_of(text):
        if marked := _REASON.search(sentence):
            return marked[0]
        if remark := _REMARK.match(sentence):
            return remark["remark"]
    return ""


def reason_opening(text: str) -> str:
    """A text's first sentence if all of it is a reason for what came before, as in "Otherwise it breaks"."""
    first = sentences_of(text)[0]
    leads_on = first.lower().startswith(("since", "because", "to ", "due", "in order")) and "," in first
    return first if _REASON.match(first) and not leads_on else ""


def alternatives_in(text: str) -> list[str]:
    """Each phrase such as "rather than Postgres"."""
    return _ALTERNATIVE.findall(text)


def is_refusal(text: str) -> bool:
    """Whether a statement opens by saying what not to do."""
    return bool(re.match(_OPENER + _REFUSAL, text, re.IGNORECASE))
