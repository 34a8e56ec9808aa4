"""Looks names and statements up in one repository, as of a moment."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache

from compactaudit.conversation.activity import Activity
from compactaudit.model import Evidence, Kind, Progress
from compactaudit.names.matching import Name, Reach
from compactaudit.sources.git.candidates import for_name, for_statement, oldest_first, plan_for
from compactaudit.sources.git.discover import Repository
from compactaudit.sources.git.history import as_datetime
from compactaudit.sources.git.index import Doc
from compactaudit.sources.git.refs import Birth
from compactaudit.sources.interface import Finding
from compactaudit.sources.query import Moment, Query, Wanted
from compactaudit.text.haystack import Haystack
from compactaudit.text.masking import clean
from compactaudit.text.paths import ends_with, parts_of
from compactaudit.text.plain import one_line

_QUERIES_AT_ONCE = 2000
_MOST_OPENED_FOR_A_NAME = 5000
_MOST_OPENED_FOR_A_STATEMENT = 6
_MOST_OPENED_LATER = 3
_TRIES_FOR_AN_EXACT_SPELLING = 4


@dataclass(slots=True)
class _Found:
    """A finding in the making."""

    held: Evidence | None = None
    later: Evidence | None = None
    doubt: str | None = None
    rewritten: Evidence | None = None
    in_old_note: Evidence | None = None


class GitSearch:
    """One session's questions to one repository."""

    def __init__(self, repository: Repository, activity: Activity, is_note: Callable[[str], bool]) -> None:
        self._repository, self._history, self._index = repository, repository.history, repository.history.index
        self._activity, self._is_note = activity, cache(is_note)
        self._near: set[int] = set()
        self._near_at: Moment | None = None

    def look(self, queries: Sequence[Query], progress: Progress) -> Iterator[Finding]:
        """A finding for each query. They come in order of their moments, all of which have a time."""
        with self._index.reading():
            yield from self._look(queries, progress)

    def _look(self, queries: Sequence[Query], progress: Progress) -> Iterator[Finding]:
        ranks = self._index.ranks
        for start in range(0, len(queries), _QUERIES_AT_ONCE):
            progress("Searching git history", start, len(queries))
            batch = queries[start : start + _QUERIES_AT_ONCE]
            plans = {wanted: plan_for(wanted) for wanted in {query.wanted for query in batch}}
            postings = self._index.having([key for plan in plans.values() for key in plan.keys])
            for wanted, moment in batch:
                assert moment.time
                self._move_to(moment, moment.time)
                finding, time = _Found(), moment.time.timestamp()
                if not isinstance(wanted, Name):
                    self._open(wanted, self._docs(for_statement(plans[wanted], postings, ranks, time)), time, finding)
                elif not self._find_directly(wanted, moment.line, time, finding):
                    self._open(wanted, self._docs(for_name(plans[wanted], postings, self._near, ranks)), time, finding)
                yield Finding(finding.held, finding.later, finding.doubt, finding.rewritten, finding.in_old_note)

    def _move_to(self, moment: Moment, time: datetime) -> None:
        """Work out the changes in which loose matches count: to the files touched, and made while the session ran."""
        if moment == self._near_at:
            return
        since = self._near_at.line if self._near_at else -1
        touched = [path for path, events in self._activity.files.items() if since < events[0].line <= moment.line]
        started = self._near_at.time if self._near_at else self._activity.started
        self._near |= self._index.changing(filter(None, map(self._repository.relative, touched)))
        self._near |= self._index.made_between((started or time).timestamp(), time.timestamp())
        self._near_at = moment

    def _docs(self, numbers: list[int]) -> Iterator[Doc]:
        """Most names are settled by their first candidate, so rows are fetched a few at a time."""
        start, size = 0, 4
        while start < len(numbers):
            docs = {doc.id: doc for doc in self._index.docs(numbers[start : start + size])}
            yield from [docs[number] for number in numbers[start : start + size] if number in docs]
            start, size = start + size, size * 8

    def _find_directly(self, name: Name, line: int, time: float, finding: _Found) -> bool:
        """A hash, a ref or a path may be the repository's own, and need no search."""
        if name.kind is Kind.COMMIT and (doc := self._index.commit(max(name.spellings, key=len))):
            subject = (self._history.text(doc) or Haystack("")).text.partition("\n")[0]
            self._record(doc, one_line(clean(f"{doc.commit[:12]} {subject}"), 200), time, finding)
        elif name.kind is Kind.PATH:
            paths = [path for path in self._index.paths_named([name.core]) if self._is(name, path)]
            for doc in self._docs(oldest_first(self._index.changing(paths), self._index.ranks)):
                if self._history.text(doc):
                    self._record(doc, clean(doc.path or ""), time, finding)
                if finding.held or finding.in_old_note or finding.later:
                    break
        for spelling in name.spellings:
            if not finding.held and (birth := self._history.refs.birth(spelling)):
                self._record_ref(birth, self._activity.refs_made.get(spelling, 0) > line, time, finding)
        return finding.held is not None

    def _record_ref(self, birth: Birth, is_made_later: bool, time: float, finding: _Found) -> None:
        ref = clean(birth.ref)
        if birth.time <= time and not is_made_later:
            tip = birth.target if birth.target and self._history.has(birth.target) else None
            finding.held = Evidence("git", ref, commit=tip)
        elif birth.is_exact or is_made_later:
            known_time = as_datetime(birth.time) if birth.time > time else None
            finding.later = finding.later or Evidence("git", ref, time=known_time)
        else:
            finding.doubt = f"It names {ref}, and the repository does not say when that branch began."

    def _is(self, name: Name, path: str) -> bool:
        """Whether a path of the repository is the one named."""
        recorded = "/".join(name.full)
        relative = self._repository.relative(recorded if recorded[1:2] == ":" else "/" + recorded)
        return path == relative if relative else ends_with(parts_of(path), name.full)

    def _open(self, wanted: Wanted, docs: Iterator[Doc], time: float, finding: _Found) -> None:
        is_name = isinstance(wanted, Name)
        n_left = _MOST_OPENED_FOR_A_NAME if is_name else _MOST_OPENED_FOR_A_STATEMENT
        n_left_later = _MOST_OPENED_LATER
        opened = set()
        for doc in docs:
            is_later = min(doc.time, doc.authored) > time
            if (is_later and (finding.later or not n_left_later)) or self._adds_nothing(doc, time, finding):
                continue
            if (key := (doc.blob or doc.commit, doc.path, doc.time <= time, doc.id in self._near)) in opened:
                continue
            opened.add(key)
            n_left, n_left_later = n_left - (not is_later), n_left_later - is_later
            if found := self._match(wanted, doc):
                # A path or a qualified name is seldom written out in code, so no better match is waited for.
                exact = found[1] or not isinstance(wanted, Name) or bool(wanted.owner or wanted.full)
                if exact or not finding.held:
                    self._record(doc, found[0], time, finding)
                if finding.held and finding.held.commit == doc.commit:
                    n_left = 0 if exact else min(n_left, _TRIES_FOR_AN_EXACT_SPELLING)
            if n_left <= 0:
                if is_name and not finding.held:
                    finding.doubt = "Git has too many near misses for it to check them all."
                return

    def _adds_nothing(self, doc: Doc, time: float, finding: _Found) -> bool:
        if doc.time > time:
            return bool(finding.held or finding.rewritten)
        return bool(finding.in_old_note and doc.path and self._is_note(doc.path))

    def _match(self, wanted: Wanted, doc: Doc) -> tuple[str, bool] | None:
        """The words that hold it, and whether they are spelled exactly so."""
        text = self._history.text(doc)
        if text is None:
            return None
        reach = Reach.NEAR if doc.id in self._near else Reach.EXACT
        # A file whose whole path is known has been looked for under that path, and any other is another file.
        in_path = isinstance(wanted, Name) and not wanted.is_located_file
        for haystack in [text, Haystack(doc.path)] if doc.path and in_path else [text]:
            if match := wanted.find(haystack, reach):
                return haystack.excerpt(match), match.exact
        return None

    def _record(self, doc: Doc, excerpt: str, time: float, finding: _Found) -> None:
        is_note = bool(doc.path and self._is_note(doc.path))
        evidence = Evidence("git", excerpt, doc.path and clean(doc.path), doc.commit, time=as_datetime(doc.time))
        if doc.time <= time and is_note:
            finding.in_old_note = evidence._replace(source="notes" if excerpt == evidence.path else "git")
        elif doc.time <= time:
            finding.held = evidence
        elif doc.authored <= time:
            finding.rewritten = evidence._replace(time=as_datetime(doc.authored), rewritten=True)
        else:
            finding.later = evidence._replace(source="notes" if is_note else "git")
