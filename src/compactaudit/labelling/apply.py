"""Brings stored reviews and labels into audits: a person overrules a review, and either overrules the detector."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from compactaudit.audit.items import Extractor, extract
from compactaudit.audit.subtracting import After, Draft
from compactaudit.conversation.activity import Activity
from compactaudit.conversation.types import BeforeAfter
from compactaudit.labelling.items import is_wanted, upheld, with_labelled, with_verdict
from compactaudit.labelling.judgement import Judgement, read_judgement
from compactaudit.model import Audit, Compaction, Options, Scope
from compactaudit.render.phrases import counted
from compactaudit.render.verdict import INCOMPLETE_REVIEW
from compactaudit.review.points import with_review
from compactaudit.review.store import review_key
from compactaudit.text.plain import one_line


def audit_judged(
    run: Callable[..., list[Audit]], options: Options, extractor: Extractor = extract, *, whole: bool = True
) -> list[Audit]:
    """The audits that `run(extractor=…)` gives, with each compaction's review and labels in them.

    `run` is usually a `partial` of `audit_file` or `audit_sides`, with the same `options`. Pass `whole=False` if it
    lists only some items. No file is created, and a store that cannot be read becomes a warning.
    """
    audits = []
    for audit in run(extractor=partial(_extract_judged, extractor, options)):
        judgement = _judgement_of(audit.compaction, options)
        warnings = [*_unchecked(judgement), *(_unplaced(judgement, audit) if whole else ())]
        audit = replace(audit, reviewed=judgement.review is not None, warnings=(*audit.warnings, *warnings))
        audits.append(_labelled(audit, judgement))
    return audits


def _judgement_of(compaction: Compaction, options: Options) -> Judgement:
    return read_judgement(compaction.key, review_key(compaction, options))


def _extract_judged(
    inner: Extractor, options: Options, sides: BeforeAfter, after: After, activity: Activity, scope: Scope
) -> Iterable[Draft]:
    review, records, _ = _judgement_of(sides.compaction, options)
    drafts = inner(sides, after, activity, scope)
    if review is not None:
        found = list(drafts)
        reviewed = {each.item.id: each for each in with_review(review, found, sides, after)}
        drafts = [*reviewed.values(), *upheld(records, (each for each in found if each.item.id not in reviewed))]
    if not records:
        return drafts
    labels = {record.subject.id: record.label for record in records}
    return [
        Draft(with_verdict(item, labels.get(item.id), options), wanted)
        for item, wanted in with_labelled(records, drafts, sides, after, activity)
    ]


def _labelled(audit: Audit, judgement: Judgement) -> Audit:
    records = {record.subject.id: record for record in judgement.records}
    items = [
        replace(item, label=record.label, comment=record.comment) if (record := records.get(item.id)) else item
        for item in audit.items
    ]
    return replace(audit, items=tuple(items), warnings=(*audit.warnings, *judgement.warnings))


def _unchecked(judgement: Judgement) -> list[str]:
    if not (judgement.review and judgement.review.n_unchecked):
        return []
    points = counted(judgement.review.n_unchecked, "possible loss", "possible losses")
    return [f"{INCOMPLETE_REVIEW}: it named {points} that could not be checked against the transcript."]


def _unplaced(judgement: Judgement, audit: Audit) -> list[str]:
    listed = {item.id for item in audit.items}
    return [
        f"You labelled or added '{one_line(record.subject.text, 60)}', which is not in this transcript before "
        f"compaction {audit.compaction.number}. It is left out."
        for record in judgement.records
        if record.subject.id not in listed and is_wanted(record)
    ]
