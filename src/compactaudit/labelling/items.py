"""Makes sure that whatever a person labelled or added is an item, whatever the detector or a review says."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from compactaudit.audit.subtracting import After, Draft
from compactaudit.conversation.activity import Activity
from compactaudit.conversation.types import BeforeAfter
from compactaudit.labelling.store import Record
from compactaudit.model import Basis, Family, Fate, Item, Kind, Label, Options, Scope, Speaker, Survival
from compactaudit.review.placing import Placer
from compactaudit.review.points import as_lost
from compactaudit.review.types import Passage
from compactaudit.statements.matching.quotes import words_of


def is_wanted(record: Record) -> bool:
    """Whether a record's item is listed even if nothing finds it. A name that was labelled harmless may go."""
    return bool(record.added) or record.matters or Kind(record.subject.kind).family is Family.STATEMENT


def upheld(records: Sequence[Record], left_out: Iterable[Draft]) -> list[Draft]:
    """Of the drafts that a review left out, those that a person has spoken for."""
    by_id = {record.subject.id: record for record in records}
    return [_as_stored(draft, by_id[draft.item.id]) for draft in left_out if draft.item.id in by_id]


def with_labelled(
    records: Sequence[Record], found: Iterable[Draft], sides: BeforeAfter, after: After, activity: Activity
) -> list[Draft]:
    """The drafts, and one for each wanted record that has none."""
    drafts = {draft.item.id: draft for draft in found}
    stored = {record.subject.id for record in records}
    placer = Placer(sides)
    for record in records:
        if record.subject.id in drafts or not is_wanted(record):
            continue
        draft = _said(record, placer, after) or _traced(record, sides, after, activity)
        if draft is None:
            continue
        # One thing is one item, so the label goes to a draft that has the same words under another id.
        for same in [each for each in drafts.values() if each.item.id not in stored and _is_same(each, draft)]:
            del drafts[same.item.id]
            draft = same
        for part in [each for each in drafts.values() if each.item.id not in stored and _is_part(each, draft)]:
            del drafts[part.item.id]
        drafts[record.subject.id] = _as_stored(draft, record)
    return list(drafts.values())


def overrules_kept(label: Label | None, item: Item, options: Options) -> bool:
    """Whether a label says that the compaction did not keep an item after all: deliberation and instruction do.

    It says nothing of a stand-in summary, or of what our hook restored word for word.
    """
    matters = label is not None and not label.harmless
    return matters and item.fate is Fate.KEPT and not item.restored and options.summary is None


def with_verdict(item: Item, label: Label | None, options: Options) -> Item:
    """An item as lost and still to be looked up, if a label overrules its "kept"."""
    if overrules_kept(label, item, options):
        return replace(as_lost(item, Survival.DROPPED), basis=Basis.PERSON)
    return item


def _as_stored(draft: Draft, record: Record) -> Draft:
    basis = Basis.PERSON if record.added or record.matters else draft.item.basis
    return draft._replace(item=replace(draft.item, id=record.subject.id, basis=basis))


def _is_same(one: Draft, other: Draft) -> bool:
    if one.item.id == other.item.id:
        return True
    are_statements = one.item.family is other.item.family is Family.STATEMENT
    return (
        are_statements
        and one.item.speaker is other.item.speaker
        and words_of(one.item.text) == words_of(other.item.text)
    )


def _is_part(part: Draft, whole: Draft) -> bool:
    """Whether a statement is among the sentences of another, which a finder once cut longer."""
    are_statements = part.item.family is whole.item.family is Family.STATEMENT
    return are_statements and whole.item.lines[0] in part.item.lines and part.item.text in whole.item.text


def _said(record: Record, placer: Placer, after: After) -> Draft | None:
    subject = record.subject
    if Kind(subject.kind).family is Family.NAME:
        return None
    statement = placer.statement(Passage(0, Speaker(subject.speaker), subject.text), Kind(subject.kind))
    return after.statement(statement) if statement else None


def _nothing(*_: object) -> list[Draft]:
    return []


def _traced(record: Record, sides: BeforeAfter, after: After, activity: Activity) -> Draft | None:
    """A name, or words that are in a tool's traffic or were masked in another way when they were stored."""
    from compactaudit.audit.trace import find_traced

    text = " ".join((record.added or record.subject.text).split())
    return next(find_traced(text, _nothing, sides, after, activity, Scope.CONVERSATION), None)
