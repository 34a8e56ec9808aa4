"""What is known about one item, as terms and texts that any format can list."""

from typing import NamedTuple

from compactaudit.model import Basis, Compaction, Item, Speaker, Survival
from compactaudit.render.phrases import (
    cited,
    cited_later,
    line_numbers,
    missing_details,
    quoted,
    said_by,
)
from compactaudit.statements.matching.meanings import meanings_of

_PICKERS = {Basis.REVIEW: "a review (model-labelled)", Basis.PERSON: "a person"}


class Fact(NamedTuple):
    """One thing that is known about an item."""

    term: str
    text: str


def closest_passage(item: Item) -> str | None:
    """What the summary has in place of a statement. A passage on another subject is not that."""
    if not item.closest or item.survival is Survival.VERBATIM:
        return None
    if item.survival is Survival.REWORDED:
        return item.closest
    ours = set(meanings_of(f"{item.answers or ''} {item.text}"))
    least = max(2, len(ours) / 3) if item.survival is Survival.DROPPED else len(ours) / 5
    return item.closest if len(ours.intersection(meanings_of(item.closest))) >= least else None


def loss_facts(item: Item) -> list[Fact]:
    """What a statement answers, and what the compaction left of it."""
    left = closest_passage(item)
    return _present(
        Fact("answers", quoted(item.answers) if item.answers else ""),
        Fact("missing", missing_details(item)),
        Fact("closest" if item.survival.lost else "now reads", quoted(left.strip('"')) if left else ""),
    )


def brief_facts(item: Item, unit: str, reason: str) -> list[Fact]:
    """What a reader needs in order to judge a loss. `reason` is why it is unchecked, unless that is said elsewhere."""
    return _present(
        _quote(item),
        *loss_facts(item),
        _reply(item, unit),
        *(Fact("evidence", cited(each, unit)) for each in item.evidence[:1]),
        Fact("unchecked", reason),
        Fact("comment", item.comment or ""),
    )


def facts(item: Item, compaction: Compaction, unit: str = "line") -> list[Fact]:
    """Everything known about an item, apart from its text, kind and fate."""
    later = item.later
    return _present(
        Fact("said by", said_by(item, unit)),
        _quote(item),
        Fact("mentions", line_numbers(item.lines, unit=unit) if item.lines[1:] else ""),
        Fact("also spelt", ", ".join(each for each in item.spellings if each != item.text)),
        *loss_facts(item),
        _reply(item, unit),
        Fact("called off", f"perhaps, at {unit} {item.superseded_by}" if item.superseded_by else ""),
        *(Fact("evidence", cited(each, unit)) for each in item.evidence),
        Fact("unchecked", item.reason or ""),
        Fact("since", cited_later(later, compaction, unit) if later else ""),
        Fact("picked by", _PICKERS.get(item.basis, "")),
        Fact("label", item.label or ""),
        Fact("comment", item.comment or ""),
    )


def _reply(item: Item, unit: str) -> Fact:
    """The user's reply is what shows that an idea of the assistant's was overruled."""
    reply = item.reply if item.speaker is not Speaker.USER or item.superseded_by else None
    return Fact("reply", f"{quoted(reply.text)} (user, {unit} {reply.line})" if reply else "")


def _quote(item: Item) -> Fact:
    repeats_text = "".join(item.quote.rstrip("…").split()) in "".join(item.text.split())
    return Fact("quote", "" if repeats_text else quoted(item.quote))


def _present(*candidates: Fact) -> list[Fact]:
    return [fact for fact in candidates if fact.text]
