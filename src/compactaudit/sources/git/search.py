"""Looks names and statements up in one repository, as of a moment."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import groupby

from compactaudit.conversation.activity import Activity
from compactaudit.model import Evidence, Kind, Progress
from compactaudit.names.matching import Name, Reach
from compactaudit.sources.excerpts import Hit, find_in
from compactaudit.sources.git.candidates import Plan, Postings, for_name, for_statement, oldest_first, plan_for
from compactaudit.sources.git.discover import Repository
from compactaudit.sources.git.history import TextKey, as_datetime, text_key
from compactaudit.sources.git.index import Doc
from compactaudit.sources.git.inquiry import Inquiry
from compactaudit.sources.git.refs import Birth
from compactaudit.sources.git.session import SessionHistory
from compactaudit.sources.interface import Finding
from compactaudit.sources.prose import Prose
from compactaudit.sources.query import Moment, Query, Wanted
from compactaudit.statements.matching import Sentence
from compactaudit.text.haystack import Haystack
from compactaudit.text.masking import clean
from compactaudit.text.paths import ends_with, parts_of
from compactaudit.text.plain import one_line

_QUERIES_AT_ONCE = 2000


class GitSearch:
    """One session's questions to one repository."""

    def __init__(self, repository: Repository, activity: Activity, is_note: Callable[[str], bool]) -> None:
        self._repository, self._history, self._index = repository, repository.history, repository.history.index
        self._activity, self._is_note = activity, cache(is_note)
        self._session = SessionHistory(repository, activity, self._is_note)
        self._prose = Prose(self._history.text)
        self._hits: dict[tuple[Wanted, TextKey, Reach], Hit | None] = {}
        """What one compaction has found in a text, the next need not look for."""

    def look(self, queries: Sequence[Query], progress: Progress) -> list[Finding]:
        """A finding for each query. They come in order of their moments, all of which have a time."""
        findings: list[Finding] = []
        with self._index.reading():
            for start in range(0, len(queries), _QUERIES_AT_ONCE):
                progress("Searching git history", start, len(queries))
                batch = queries[start : start + _QUERIES_AT_ONCE]
                plans = {wanted: plan_for(wanted) for wanted in {query.wanted for query in batch}}
                postings = self._index.having([key for plan in plans.values() for key in plan.keys])
                for moment, group in groupby(batch, key=lambda query: query.moment):
                    findings += self._look_at(moment, [query.wanted for query in group], plans, postings)
        return findings

    def _look_at(
        self, moment: Moment, wanted: list[Wanted], plans: dict[Wanted, Plan], postings: Postings
    ) -> list[Finding]:
        assert moment.time
        self._session.move_to(moment, moment.time)
        if not all(isinstance(each, Name) for each in wanted):
            self._prose.set_to(self._session.prose())
        time, near, ranks = moment.time.timestamp(), self._session.near, self._index.ranks
        inquiries = [Inquiry(each, time, self._is_note, near) for each in wanted]
        for inquiry in inquiries:
            plan = plans[inquiry.wanted]
            if isinstance(inquiry.wanted, Name):
                self._find_directly(inquiry.wanted, inquiry, moment.line)
                numbers = [] if inquiry.finding.held else for_name(plan, postings, near, ranks)
            else:
                self._find_in_prose(inquiry.wanted, inquiry)
                numbers = [] if inquiry.finding.held else for_statement(plan, postings, ranks, time)
            inquiry.candidates = self._docs(numbers)
        waiting = inquiries
        while waiting:
            waiting = self._try_next_candidates(waiting)
        return [inquiry.finding for inquiry in inquiries]

    def _try_next_candidates(self, inquiries: list[Inquiry]) -> list[Inquiry]:
        """Open each text once for all that it is the next candidate of. Returns the inquiries that had one."""
        asked: list[Inquiry] = []
        waiting: dict[TextKey, list[tuple[Inquiry, Doc, Reach]]] = {}
        for inquiry in inquiries:
            if doc := inquiry.next_doc():
                asked.append(inquiry)
                key, reach = text_key(doc), Reach.NEAR if doc.id in self._session.near else Reach.EXACT
                if (inquiry.wanted, key, reach) not in self._hits:
                    waiting.setdefault(key, []).append((inquiry, doc, reach))
                elif hit := self._hits[inquiry.wanted, key, reach]:
                    inquiry.take(doc, hit)
        for key, text in self._history.texts([each[0][1] for each in waiting.values()]):
            for inquiry, doc, reach in waiting[key]:
                if hit := self._match(inquiry.wanted, doc, text, reach):
                    inquiry.take(doc, hit)
        return asked

    def _match(self, wanted: Wanted, doc: Doc, text: Haystack | None, reach: Reach) -> Hit | None:
        key = (wanted, text_key(doc), reach)
        if key not in self._hits:
            self._hits[key] = _hit_in(wanted, text, doc.path, reach) if text else None
        return self._hits[key]

    def _docs(self, numbers: list[int]) -> Iterator[Doc]:
        """Most names are settled by their first candidate, so rows are fetched a few at a time."""
        start, size = 0, 2
        while start < len(numbers):
            docs = {doc.id: doc for doc in self._index.docs(numbers[start : start + size])}
            yield from [docs[number] for number in numbers[start : start + size] if number in docs]
            start, size = start + size, size * 8

    def _find_in_prose(self, sentence: Sentence, inquiry: Inquiry) -> None:
        for doc in self._prose.candidates(sentence):
            if hit := self._match(sentence, doc, self._prose.texts[doc], Reach.NEAR):
                inquiry.record(doc, hit.excerpt)
            if inquiry.finding.held:
                return
        inquiry.finding = self._prose.doubted(
            inquiry.finding, sentence, lambda doc: doc.path or f"commit {doc.commit[:12]}"
        )

    def _find_directly(self, name: Name, inquiry: Inquiry, line: int) -> None:
        """A hash, a path or a ref may be the repository's own, and need no search."""
        if name.kind is Kind.COMMIT and (doc := self._index.commit(max(name.spellings, key=len))):
            subject = (self._history.text(doc) or Haystack("")).text.partition("\n")[0]
            inquiry.record(doc, one_line(clean(f"{doc.commit[:12]} {subject}"), 200))
        elif name.kind is Kind.PATH:
            paths = [path for path in self._index.paths_named([name.core]) if self._is(name, path)]
            for doc in self._docs(oldest_first(self._index.changing(paths), self._index.ranks) if paths else []):
                if self._history.is_evidence(doc):
                    inquiry.record(doc, clean(doc.path or ""))
                if inquiry.finding.held or inquiry.finding.in_committed_note or inquiry.finding.later:
                    break
        for spelling in name.spellings:
            if birth := self._history.refs.birth(spelling):
                is_made_later = self._activity.refs_made.get(spelling, 0) > line
                inquiry.finding = inquiry.finding.filled_from(self._as_ref(birth, is_made_later, inquiry.time))

    def _as_ref(self, birth: Birth, is_made_later: bool, time: float) -> Finding:
        ref = clean(birth.ref)
        if birth.time <= time and not is_made_later:
            tip = birth.target if birth.target and self._history.has(birth.target) else None
            return Finding(held=Evidence("git", ref, commit=tip))
        if birth.is_exact or is_made_later:
            return Finding(later=Evidence("git", ref, time=as_datetime(birth.time) if birth.time > time else None))
        return Finding(doubt=f"It names {ref}, and the repository does not say when that branch began.")

    def _is(self, name: Name, path: str) -> bool:
        """Whether a path of the repository is the one named."""
        recorded = "/".join(name.full)
        relative = self._repository.relative(recorded if recorded[1:2] == ":" else "/" + recorded)
        return path == relative if relative else ends_with(parts_of(path), name.full)


def _hit_in(wanted: Wanted, text: Haystack, path: str | None, reach: Reach) -> Hit | None:
    if hit := find_in(wanted, text, path, reach):
        return hit
    # A file whose whole path is known has been looked for under that path, and any other is another file.
    if path and isinstance(wanted, Name) and not wanted.is_located_file:
        return find_in(wanted, Haystack(path), None, reach)
    return None
