"""Words one lost item as a note in the receipts-wiki layout."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from compactaudit.model import Family, Kind, Label, Session, Speaker
from compactaudit.rescue.exchange import Exchange
from compactaudit.rescue.losses import Loss
from compactaudit.rescue.naming import name_for, slug
from compactaudit.rescue.quotes import COMMENT_MARK, inert
from compactaudit.review.wording import Quotable
from compactaudit.text.haystack import around
from compactaudit.text.masking import clean
from compactaudit.text.paths import parts_of
from compactaudit.text.times import stamp

_NO_REASON = "no reason was recorded beyond the words quoted here."
_NO_ALTERNATIVE = "none recorded."
_UNCONFIRMED = "Nobody has confirmed that this was agreed, or that it still holds."
_MODEL_LABELLED = "A model's review picked this point. No person has confirmed it."
_DESCRIPTION_LENGTH = 140
_LEAD_OF_POINT = {
    Kind.RULE: "Rule",
    Kind.FACT: "Fact",
    Kind.DECISION: "Decision",
    Kind.REJECTED: "Turned down",
    Kind.FINDING: "Finding",
    Kind.OPEN: "Open",
}


class Note(NamedTuple):
    """A note that is ready to be written."""

    stem: str
    """The file's name without its ending: `<type>_<slug>`."""
    text: str


def compose(loss: Loss, exchange: Exchange, now: datetime) -> Note:
    """The note for a lost item. `now` dates it, so that no audit takes it for something that held the item then."""
    item, session, said = loss.item, loss.audit.session, exchange.said
    kind, name = _type_of(loss), name_for(item)
    body = _body(loss, exchange)
    quotes = [said, *exchange.alternatives, *(quote for _, quote in exchange.context)]
    receipts = dict.fromkeys(quote.receipt for quote in quotes)
    focus = said.text.find(item.text) if item.family is Family.NAME else 0
    description = f"“{inert(around(said.text, focus, _DESCRIPTION_LENGTH))}”"
    # An index shows the description alone, so it must carry the doubt too.
    doubt = "" if loss.is_confirmed else f"Unconfirmed, from the {said.speaker}: "
    head = [
        f"name: {_scalar(name)}",
        f"description: {_scalar(doubt + description)}",
        f"created: {_scalar(stamp(now))}",
        "metadata:",
        f"  type: {kind}",
        f"  area: {_scalar(slug(''.join(parts_of(session.project or '')[-1:])) or 'general')}",
        "  status: active",
        f"  last_verified: {now.date()}",
        "  receipts:",
        *(f"    - {receipt}" for receipt in receipts),
        f"  item: {item.id}",
        f"  label: {item.label or ('model-labelled' if loss.is_confirmed else 'unlabelled')}",
        f"  transcript: {_scalar(_whereabouts(session))}",
    ]
    return Note(f"{kind}_{name}", "\n".join(["---", *head, "---", "", "\n\n".join(body), ""]))


def _type_of(loss: Loss) -> str:
    if not loss.is_confirmed:
        return "feedback" if loss.is_rule and loss.item.speaker is Speaker.USER else "project"
    if loss.is_rule:
        return "feedback"
    is_choice = loss.item.label is Label.DELIBERATION or loss.item.kind in (Kind.DECISION, Kind.REJECTED)
    return "decision" if is_choice else "project"


def _lead(loss: Loss) -> str:
    """What the words are called. The detector's kind is a guess, so only a label or a review can name them."""
    if loss.item.label is Label.INSTRUCTION:
        return "Asked for" if loss.item.family is Family.NAME else "Rule"
    if loss.point:
        return _LEAD_OF_POINT[loss.point.kind]
    return "Discussed" if loss.item.label else "Said"


def _body(loss: Loss, exchange: Exchange) -> list[str]:
    item, said = loss.item, exchange.said
    # One sentence can hold several names, so a name's note says which it is about.
    spellings = (item.text, *item.spellings) if item.family is Family.NAME else ()
    names = [each for each in spellings if Quotable(said.text).holds(each)]
    comments = [f"{inert(' '.join(clean(item.comment).split()))} {COMMENT_MARK}"] if item.comment else []
    lines = [f"{_lead(loss)}: {said}", *(f"Name: {said._replace(text=name)}" for name in names[:1])]
    if not loss.is_confirmed:
        context = (f"{relation}: {quote}" for relation, quote in exchange.context)
        return [*lines, *context, *(f"Comment: {each}" for each in comments), _UNCONFIRMED]
    lines += [f"{relation}: {quote}" for relation, quote in exchange.context if quote not in exchange.reasons]
    reasons = [str(quote) for quote in exchange.reasons] + comments
    has_verdict = _type_of(loss) != "project"
    lines += [f"Why: {each}" for each in reasons or ([_NO_REASON] if has_verdict else [])]
    if has_verdict:
        lines += [f"Rejected: {each}" for each in [str(quote) for quote in exchange.alternatives] or [_NO_ALTERNATIVE]]
    return lines if item.label else [*lines, _MODEL_LABELLED]


def _scalar(text: str) -> str:
    """One line that YAML and receipts-wiki read alike. Its parser takes off the quotation marks and knows no escape."""
    text = "".join(filter(str.isprintable, text))
    if '"' in text or "\\" in text:
        return "'{}'".format(text.replace("'", "’"))
    return f'"{text}"'


def _whereabouts(session: Session) -> str:
    """Where lint can find the transcript, without the user's name where that can be avoided."""
    # The file's own name is the session's id, so a link must keep it.
    path = session.path.parent.resolve() / session.path.name
    with suppress(ValueError, RuntimeError):
        path = "~" / path.relative_to(Path.home().resolve())
    return clean(path.as_posix())
