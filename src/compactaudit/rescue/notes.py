"""Words one lost item as a note in the receipts-wiki layout."""

import re
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import yaml

from compactaudit.model import Family, Kind, Session
from compactaudit.rescue.quotes import COMMENT_MARK, holds, inert, stamp
from compactaudit.rescue.selection import Loss
from compactaudit.rescue.testimony import Testimony
from compactaudit.text.haystack import around
from compactaudit.text.masking import clean
from compactaudit.text.paths import parts_of

NO_REASON = "no reason was recorded beyond the words quoted here."
NO_ALTERNATIVE = "none recorded."

_DESCRIPTION_LENGTH = 140
_SLUG_WORDS, _SLUG_LENGTH = 8, 56
_LEADS = {Kind.RULE: "Rule", Kind.REJECTED: "Turned down", Kind.OPEN: "Open", Kind.ERROR: "Error", Kind.PASTE: "Pasted"}


class Note(NamedTuple):
    """A note that is ready to be written."""

    stem: str
    """The file's name without its ending: `<type>_<slug>`."""
    text: str


def compose(loss: Loss, testimony: Testimony, now: datetime) -> Note:
    """The note for a lost item. `now` dates it, so that no audit takes it for something that held the item then."""
    item, session = loss.item, loss.audit.session
    kind = "feedback" if loss.is_rule else "project" if item.kind is Kind.OPEN and not item.label else "decision"
    slug = _slug(item.text) or item.id
    said = testimony.said
    quotes = [said, *testimony.rejected, *(quote for _, quote in testimony.context)]
    focus = said.text.find(item.text) if item.family is Family.NAME else 0
    frontmatter = {
        "name": slug,
        "description": f"“{inert(around(said.text, focus, _DESCRIPTION_LENGTH))}”",
        "created": stamp(now),
        "metadata": {
            "type": kind,
            "area": _slug("".join(parts_of(session.project or "")[-1:])) or "general",
            "status": "active",
            "last_verified": now.date(),
            "receipts": list(dict.fromkeys(quote.receipt for quote in quotes)),
            "item": item.id,
            "label": item.label.value if item.label else "unlabelled",
            "transcript": _whereabouts(session),
        },
    }
    head = yaml.safe_dump(frontmatter, allow_unicode=True, sort_keys=False, width=1 << 20)
    return Note(f"{kind}_{slug}", f"---\n{head}---\n\n" + "\n\n".join(_body(loss, testimony)) + "\n")


def _body(loss: Loss, testimony: Testimony) -> list[str]:
    item = loss.item
    if item.family is Family.NAME:
        lead = "Asked for" if loss.is_rule else "Discussed"
    else:
        lead = "Rule" if loss.is_rule else _LEADS.get(item.kind, "Decision")
    reasons = [str(testimony.reason)] if testimony.reason else []
    if item.comment:
        reasons.append(f"{inert(' '.join(clean(item.comment).split()))} {COMMENT_MARK}")
    said = testimony.said
    # One sentence can hold several names, so a name's note says which it is about.
    names = [each for each in (item.text, *item.spellings) if item.family is Family.NAME and holds(said.text, each)]
    return [
        f"{lead}: {said}",
        *(f"Name: {said._replace(text=name)}" for name in names[:1]),
        *(f"{relation}: {quote}" for relation, quote in testimony.context),
        *(f"Why: {reason}" for reason in reasons or [NO_REASON]),
        *(f"Rejected: {option}" for option in testimony.rejected or [NO_ALTERNATIVE]),
    ]


def _slug(text: str) -> str:
    words = re.findall(r"[^\W_]+", re.sub("['’]", "", text.lower()))
    # A file name's limit is in bytes.
    return "-".join(words[:_SLUG_WORDS]).encode()[:_SLUG_LENGTH].decode(errors="ignore").strip("-")


def _whereabouts(session: Session) -> str:
    """Where lint can find the transcript, without the user's name where that can be avoided."""
    path = session.path.resolve()
    with suppress(ValueError, RuntimeError):
        path = "~" / path.relative_to(Path.home().resolve())
    return clean(path.as_posix())
