"""Labels given without the screen, on the command line or in a spreadsheet. They are stored all or none."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from compactaudit.errors import CompactAuditError
from compactaudit.labelling.items import overrules_kept
from compactaudit.labelling.store import Change, Field, Store, Subject
from compactaudit.model import LABELLABLE, Audit, Item, Label, Options
from compactaudit.render.phrases import FATE_WORDS, counted
from compactaudit.render.tables import csv_cell
from compactaudit.text.masking import clean
from compactaudit.text.plain import first_few, one_line

NO_LABEL = "none"
"""The word that takes a label away."""

_LABEL_OF_WORD = {label.value: label for label in Label} | {"artifact": Label.ARTEFACT, NO_LABEL: None}
_FORMULA_GUARD = re.compile(r"^'(?=\s*[=+\-@])")
_MOST_PROBLEMS = 5


class Assignment(NamedTuple):
    """What a person wrote about one item, before it is checked. An empty label or comment changes nothing."""

    origin: str
    """The row or the option that it came from, for messages."""
    id: str
    label: str
    comment: str = ""
    compaction: int | None = None
    """`None` stands for every audited compaction that has the item."""
    session: str = ""


class Outcome(NamedTuple):
    """What storing some assignments did."""

    summary: str
    warnings: list[str]


def parse_assignment(text: str) -> Assignment:
    """Read `ID=LABEL`."""
    item_id, _, label = (part.strip() for part in text.partition("="))
    if not (item_id and label):
        raise CompactAuditError(f"--set takes ID=LABEL, as in k3f9a2bq=noise, not '{text}'.")
    return Assignment(f"--set {text}", item_id, label)


def store_assignments(
    assignments: Sequence[Assignment], audits: Sequence[Audit], store: Store, options: Options
) -> Outcome:
    """Store every assignment, or raise an error that names the bad ones and store none."""
    index: dict[str, list[tuple[Audit, Item]]] = {}
    for audit in audits:
        for item in audit.items:
            index.setdefault(item.id, []).append((audit, item))
    planned: dict[tuple[tuple[str, str], Field], tuple[Change, str]] = {}
    problems, warnings = [], []
    for assignment in assignments:
        try:
            for audit, item in _targets(assignment, index.get(assignment.id.lower(), []), audits):
                for change in _changes(assignment, audit, item):
                    first, origin = planned.setdefault((change.subject.key, change.field), (change, assignment.origin))
                    if first.value != change.value:
                        raise CompactAuditError(f"{item.id} has another {change.field} in {origin}")
                    if change.field is Field.LABEL and change.value and item.fate not in LABELLABLE:
                        warnings.append(_effect(item, Label(change.value), options))
        except CompactAuditError as problem:
            problems.append((assignment.origin, str(problem)))
    if problems:
        raise CompactAuditError(_refusal(problems))
    saved = store.save([change for change, _ in planned.values()])
    fields = [each.change.field for each in saved]
    summary = f"Changed {counted(fields.count(Field.LABEL), 'label')}"
    if Field.COMMENT in fields:
        summary += f" and {counted(fields.count(Field.COMMENT), 'comment')}"
    if n_replaced := sum(each.before is not None for each in saved):
        summary += f", in place of {n_replaced:,} stored before"
    return Outcome(f"{summary}." if saved else "Nothing changed: the store already says the same.", warnings)


def _effect(item: Item, label: Label, options: Options) -> str:
    """What a label does to an item that a person is not asked about."""
    if overrules_kept(label, item, options):
        return f"{item.id} was judged kept by the compaction. Your label overrules that, so it is looked up as lost."
    return f"{item.id} is {FATE_WORDS[item.fate]}: its label is stored but not counted."


def _targets(
    assignment: Assignment, found: list[tuple[Audit, Item]], audits: Sequence[Audit]
) -> list[tuple[Audit, Item]]:
    numbers = [audit.compaction.number for audit in audits]
    if assignment.compaction not in (None, *numbers):
        raise CompactAuditError(f"session {audits[0].session.id} has no compaction {assignment.compaction}")
    if not assignment.id:
        raise CompactAuditError("it has no id")
    found = [(audit, item) for audit, item in found if assignment.compaction in (None, audit.compaction.number)]
    if not found:
        number = assignment.compaction or (numbers[0] if len(numbers) == 1 else None)
        where = f"compaction {number}" if number else "any compaction"
        raise CompactAuditError(
            f"no item has the id '{_short(assignment.id)}' in {where} of "
            f"session {audits[0].session.id} (pass the SESSION, --compaction and --scope that the id came from)"
        )
    return [(audit, item) for audit, item in found if item.fate in LABELLABLE] or found


def _changes(assignment: Assignment, audit: Audit, item: Item) -> Iterator[Change]:
    subject = Subject.of(audit, item)
    if word := assignment.label.lower():
        if word not in _LABEL_OF_WORD:
            raise CompactAuditError(
                f"'{_short(assignment.label)}' is not a label (use {', '.join(Label)} or {NO_LABEL})"
            )
        yield Change(subject, Field.LABEL, _LABEL_OF_WORD[word])
    # The report puts an apostrophe before what looks like a formula, and that is no part of the comment.
    if assignment.comment and clean(assignment.comment) != csv_cell(item.comment):
        if "\ufffd" in assignment.comment:
            raise CompactAuditError("its comment is not UTF-8 (save the sheet as 'CSV UTF-8')")
        yield Change(subject, Field.COMMENT, _FORMULA_GUARD.sub("", assignment.comment))


def _refusal(problems: list[tuple[str, str]]) -> str:
    (origin, problem), *others = problems
    named = first_few([origin for origin, _ in others], _MOST_PROBLEMS)
    return f"{origin}: {problem}.{f' {len(others):,} more to fix: {named}.' if others else ''} Nothing was changed."


def _short(text: str) -> str:
    return one_line(clean(text), 40)
