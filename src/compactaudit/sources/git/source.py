"""Git as a source: all the repositories that a session worked in."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial

from compactaudit.conversation.activity import Activity
from compactaudit.model import Evidence, Place, Progress
from compactaudit.names.matching import Reach
from compactaudit.sources.git.changes import Unread
from compactaudit.sources.git.discover import Found
from compactaudit.sources.git.history import History, as_datetime
from compactaudit.sources.git.refs import Ref
from compactaudit.sources.git.search import GitSearch
from compactaudit.sources.interface import Finding
from compactaudit.sources.query import Query
from compactaudit.sources.scan import Scan
from compactaudit.system.checkouts import Checkout
from compactaudit.text.haystack import Haystack
from compactaudit.text.masking import clean

_NO_TIME = "The transcript does not say when the compaction happened."


@dataclass
class GitSource:
    """The repositories are asked in turn, each about what those before it did not hold."""

    found: Found
    activity: Activity
    is_note: Callable[[Checkout, str], bool]
    progress: Progress

    def look(self, queries: Sequence[Query]) -> dict[Query, Finding]:
        """What the commits made by each moment held."""
        findings = {query: Finding(doubt=None if query.moment.time else _NO_TIME) for query in queries}
        for repository in self.found.repositories:
            waiting = [query for query, finding in findings.items() if query.moment.time and not finding.held]
            search = GitSearch(repository, self.activity, partial(self.is_note, repository.checkout))
            for query, finding in zip(waiting, search.look(waiting, self.progress), strict=True):
                findings[query] = finding.filled_from(findings[query])
            waiting = [query for query in waiting if not findings[query].held]
            for query, finding in _in_tag_messages(repository.history, waiting):
                findings[query] = findings[query].filled_from(finding)
        for query, finding in findings.items():
            gone = (reason for line, reason in self.found.gone if line < query.moment.line)
            if doubt := self._doubt or next(gone, None):
                findings[query] = finding._replace(doubt=doubt)
        return findings

    def places(self) -> Iterator[Place]:
        """Where it looks."""
        for repository in self.found.repositories:
            n_commits = repository.history.index.fact("commits", 0)
            detail = f"{n_commits:,} commit(s), on every branch and in the reflog"
            yield Place("git", str(repository.checkout.main_root), detail)

    def warnings(self) -> Iterator[str]:
        """What it cannot read."""
        if self._doubt:
            yield self._doubt
        yield from (reason for _, reason in self.found.gone[:1])
        yield from self.found.skipped
        for repository in self.found.repositories:
            history, root = repository.history, repository.checkout.main_root
            causes = {"unreadable": history.unread[Unread.MISSING], "oversized": history.unread[Unread.OVERSIZED]}
            if counts := [f"{count:,} {cause}" for cause, count in causes.items() if count]:
                yield f"Skipped {' and '.join(counts)} git object(s) in {root}."
            if n_files := history.unread[Unread.NOT_FETCHED]:
                yield f"Skipped {n_files:,} file(s) in {root} that Git LFS has not fetched."
            if history.cut_off_at is not None:
                since = as_datetime(history.cut_off_at).date()
                yield f"{root} is shallow or lacks a commit: what was deleted before {since} cannot be seen."

    @cached_property
    def _doubt(self) -> str | None:
        """Why git's silence proves nothing."""
        gaps = (self._gap(repository.history) for repository in self.found.repositories)
        doubt = self.found.doubt or next(filter(None, gaps), None)
        return doubt and clean(doubt)

    def _gap(self, history: History) -> str | None:
        started = self.activity.started
        if history.cut_off_at is not None and (not started or history.cut_off_at >= started.timestamp()):
            return "The repository is shallow or damaged, and lacks the session's period. Pass a full clone as --repo."
        if history.is_mostly_missing:
            return "The repository lacks many of its objects, as a partial clone does. Pass a full clone as --repo."
        return None


def _in_tag_messages(history: History, queries: Sequence[Query]) -> Iterator[tuple[Query, Finding]]:
    """Tags are few and may be replaced, so their messages are read each time and not indexed."""
    tags = sorted((ref for ref in history.refs.all if ref.message), key=lambda ref: ref.time) if queries else []
    if not tags:
        return
    scan = Scan[Ref](query.wanted for query in queries)
    for tag in tags:
        scan.add(tag, tag.message)
    text_of = cache(Haystack.of_bytes)
    for query in queries:
        for tag in scan.candidates(query.wanted):
            if match := query.wanted.find(text := text_of(tag.message), Reach.EXACT):
                time = as_datetime(tag.time)
                evidence = Evidence("git", text.excerpt(match), clean(tag.name), time=time)
                is_later = query.moment.time and time > query.moment.time
                yield query, Finding(later=evidence) if is_later else Finding(held=evidence)
