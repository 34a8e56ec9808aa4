"""Gathers what a brief draws on: the audit of one compaction, every earlier stretch, and what has been judged."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from compactaudit.agents.interface import Transcript
from compactaudit.agents.sessions import open_transcript
from compactaudit.audit.items import Extractor, extract_statements, subtract
from compactaudit.audit.selection import selected_sides
from compactaudit.audit.subtracting import After, Draft
from compactaudit.conversation.activity import Activity
from compactaudit.conversation.types import BeforeAfter
from compactaudit.labelling import Judgement, audit_judged, read_judgement
from compactaudit.model import Audit, Basis, Fate, Item, KeptBy, Kind, Options, Progress, Scope, Speaker, Survival
from compactaudit.names.matching import Reach
from compactaudit.rescue.brief import Brief, write_brief
from compactaudit.rescue.excerpts import Excerpts
from compactaudit.review.wording import overlap
from compactaudit.statements.finding import BRIEF_LENGTH, Statement, merged
from compactaudit.statements.finding.dialogue import Dialogue
from compactaudit.statements.finding.earlier import find_earlier, whole_dialogue
from compactaudit.statements.matching import Sentence
from compactaudit.text.haystack import Haystack

__all__ = ["Brief", "last_brief", "live_brief", "rescue_brief"]

_WORTH_A_DOUBT = 0.01


def rescue_brief(path: Path, options: Options, budget: int, progress: Progress) -> tuple[Brief, Audit]:
    """The brief for a compaction, and the audit behind it. Of the sources, only reloaded notes keep words out of it."""
    from compactaudit.audit.pipeline import audit_sides

    # The last compaction's brief draws on all of them.
    options = replace(options, compaction="last") if options.compaction == "all" else options
    transcript = open_transcript(path, progress)
    gathering = _Gathering(transcript, budget)
    run = partial(audit_sides, selected_sides(transcript, options), transcript, options, progress, only_notes=True)
    [audit] = audit_judged(run, options, gathering.extract)
    return gathering.brief(audit.items), audit


def live_brief(path: Path, summary: str | None) -> Brief:
    """The brief for a compaction that is being made. With no summary to compare with, the user's words alone."""
    transcript = open_transcript(path)
    [sides] = selected_sides(transcript, Options(compaction="next"))
    sides = sides._replace(summary=transcript.bare_summary(summary or "") or " ")
    return brief_of(sides, transcript, with_candidates=bool(summary))


def last_brief(path: Path) -> Brief:
    """The brief for the last compaction on disk."""
    transcript = open_transcript(path)
    [sides] = selected_sides(transcript, Options())
    return brief_of(sides, transcript)


def brief_of(sides: BeforeAfter, transcript: Transcript, with_candidates: bool = True) -> Brief:
    """The brief for one compaction, made without reading git or the notes."""

    def run(extractor: Extractor) -> list[Audit]:
        return [subtract(sides, transcript, Scope.CONVERSATION, extractor).audit]

    gathering = _Gathering(transcript, BRIEF_LENGTH)
    [audit] = audit_judged(run, Options(), gathering.extract)
    return gathering.brief(
        [item for item in audit.items if with_candidates or item.is_known or item.speaker is Speaker.USER]
    )


def _may_be_missing(item: Item) -> bool:
    """A candidate was picked as likely to be lost, so a passage that only resembles it does not settle that."""
    is_resembled = item.survival is Survival.REWORDED and item.kept_by is KeptBy.SUMMARY
    return item.survival.lost or (is_resembled and not item.is_known and item.weight >= _WORTH_A_DOUBT)


class _Gathering:
    """Extracts the statements of one compaction and of all before it, and then writes their brief."""

    _sides: BeforeAfter
    _dialogue: Dialogue
    _n_earlier: int
    _judgements: list[Judgement]

    def __init__(self, transcript: Transcript, budget: int) -> None:
        self._transcript, self._budget = transcript, budget

    def extract(self, sides: BeforeAfter, after: After, activity: Activity, scope: Scope) -> Iterator[Draft]:
        self._sides = sides
        self._dialogue, self._n_earlier = whole_dialogue(sides)
        earlier = [each for each in self._transcript.session.compactions if each.number < sides.compaction.number]
        self._judgements = [read_judgement(each.key) for each in (*earlier, sides.compaction)]
        found = find_earlier(self._dialogue, self._n_earlier, after.passages, self._budget)
        yield from map(after.statement, merged(found))
        yield from extract_statements(sides, after, self._budget)
        yield from map(after.statement, self._judged_earlier())

    def _judged_earlier(self) -> Iterator[Statement]:
        """What a review or a person said that an earlier compaction lost, where it can still be quoted."""
        for review, records, _ in self._judgements[:-1]:
            wanted = (
                [(each.kind, each.quotes[0].text, Basis.REVIEW) for each in review.points if each.is_loss]
                if review
                else []
            )
            wanted += [(Kind(each.subject.kind), each.subject.quote, Basis.PERSON) for each in records if each.matters]
            for kind, text, basis in wanted:
                if block := next((each for each in reversed(self._dialogue.messages) if text in each.text), None):
                    yield Statement(kind, text, block.speaker, (block.line,), weight=1.0, basis=basis)

    def brief(self, items: Sequence[Item]) -> Brief:
        withdrawn = [text for judgement in self._judgements for text in judgement.withdrawn]

        def is_withdrawn(words: str) -> bool:
            return any(overlap(words, text) for text in withdrawn)

        reloaded = None if self._sides.reloaded is None else Haystack("\n\n".join(self._sides.reloaded))
        wanted = [
            item
            for item in items
            if _may_be_missing(item)
            and self._is_restorable(item)
            and not self._is_reloaded(item, reloaded)
            and not is_withdrawn(item.text)
        ]
        return write_brief(
            Excerpts(self._dialogue, is_withdrawn),
            self._n_earlier,
            wanted,
            self._budget,
            self._transcript.session.line_unit,
        )

    def _is_restorable(self, item: Item) -> bool:
        """Tool output and pasted pages never go back."""
        if any(each.line in item.lines and each.kind is item.kind for each in self._sides.recorded):
            return not (item.label and item.label.harmless)
        is_prose = item.kind not in (Kind.PASTE, Kind.ERROR) and item.speaker in (Speaker.USER, Speaker.ASSISTANT)
        return is_prose and not (item.label and item.label.harmless)

    def _is_reloaded(self, item: Item, reloaded: Haystack | None) -> bool:
        if reloaded is not None:
            return Sentence(item.text, item.kind, item.answers).find(reloaded, Reach.NOTES) is not None
        return item.fate is Fate.NOTES and any(self._sides.is_reloaded(each.path or "") for each in item.evidence)
