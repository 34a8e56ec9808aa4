"""All that has been stored about one compaction: a model's review, and what a person said."""

from typing import NamedTuple

from compactaudit.labelling.store import Record, Store, StoreError
from compactaudit.model import Family, Kind
from compactaudit.review.store import load_review
from compactaudit.review.types import Review, ReviewError, Status
from compactaudit.review.wording import overlap


class Judgement(NamedTuple):
    """A compaction's review and labels. Where the two disagree, the person is right."""

    review: Review | None
    records: list[Record]
    warnings: list[str]
    """What could not be read."""

    @property
    def withdrawn(self) -> list[str]:
        """The words that must never be handed back: overruled points, and statements labelled harmless or outdated."""
        labelled = [
            (record.subject.text, record.label)
            for record in self.records
            if record.label and Kind(record.subject.kind).family is Family.STATEMENT
        ]
        upheld = [text for text, label in labelled if not label.harmless]
        overruled = [text for text in self._overruled if not any(overlap(text, each) for each in upheld)]
        return [*overruled, *(text for text, label in labelled if label.harmless)]

    @property
    def _overruled(self) -> list[str]:
        if self.review is None:
            return []
        standing = [point.quotes[0].text for point in self.review.having(Status.STANDS)]
        texts = []
        for first, *others in (point.quotes for point in self.review.having(Status.OVERRULED)):
            # A later quote is often of the words that overruled it, and those may be a point that stands.
            texts += [first.text, *(each.text for each in others if not any(overlap(each.text, s) for s in standing))]
        return texts


def read_judgement(compaction_key: str, review_key: str | None = None) -> Judgement:
    """What is stored for a compaction. It reads no transcript, creates no file, and turns a failure into a warning."""
    review, records, warnings = None, [], []
    try:
        review = load_review(review_key or compaction_key)
    except ReviewError as error:
        warnings.append(f"The review is left out. {error}")
    try:
        with Store() as store:
            records = store.records([compaction_key])
    except StoreError as error:
        warnings.append(f"Your labels are left out. {error}")
    return Judgement(review, records, warnings)
