"""Git as a source: all the repositories that a session worked in."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from compactaudit.conversation.activity import Activity
from compactaudit.model import Place, Progress
from compactaudit.sources.git.changes import Unread
from compactaudit.sources.git.discover import Repository
from compactaudit.sources.git.history import History, as_datetime
from compactaudit.sources.git.search import GitSearch
from compactaudit.sources.interface import Finding
from compactaudit.sources.query import Query
from compactaudit.system.checkouts import Checkout
from compactaudit.text.masking import clean

_NO_TIME = "The transcript does not say when the compaction happened."


@dataclass
class GitSource:
    """The repositories are asked in turn, each about what those before it did not hold."""

    repositories: Sequence[Repository]
    not_found: str | None
    """Why a repository is missing from them."""
    activity: Activity
    is_note: Callable[[Checkout, str], bool]
    progress: Progress

    def look(self, queries: Sequence[Query]) -> dict[Query, Finding]:
        """What the commits made by each moment held."""
        findings = {query: Finding(doubt=None if query.moment.time else _NO_TIME) for query in queries}
        for repository in self.repositories:
            waiting = [query for query, finding in findings.items() if query.moment.time and not finding.held]
            search = GitSearch(repository, self.activity, partial(self.is_note, repository.checkout))
            for query, finding in zip(waiting, search.look(waiting, self.progress), strict=True):
                findings[query] = finding.filled_from(findings[query])
        if self._doubt:
            return {query: finding._replace(doubt=self._doubt) for query, finding in findings.items()}
        return findings

    def places(self) -> Iterator[Place]:
        """Where it looks."""
        for repository in self.repositories:
            n_commits = repository.history.index.fact("commits", 0)
            detail = f"{n_commits:,} commit(s), on every branch and in the reflog"
            yield Place("git", str(repository.checkout.main_root), detail)

    def warnings(self) -> Iterator[str]:
        """What it cannot read."""
        if self._doubt:
            yield self._doubt
        for repository in self.repositories:
            history, root = repository.history, repository.checkout.main_root
            causes = {"unreadable": history.unread[Unread.MISSING], "oversized": history.unread[Unread.OVERSIZED]}
            if counts := [f"{count:,} {cause}" for cause, count in causes.items() if count]:
                yield f"Skipped {' and '.join(counts)} git object(s) in {root}."
            if history.cut_off_at is not None:
                since = as_datetime(history.cut_off_at).date()
                yield f"{root} is shallow or lacks a commit: what was deleted before {since} cannot be seen."

    @cached_property
    def _doubt(self) -> str | None:
        """Why git's silence proves nothing."""
        gaps = (self._gap(repository.history) for repository in self.repositories)
        doubt = self.not_found or next(filter(None, gaps), None)
        return doubt and clean(doubt)

    def _gap(self, history: History) -> str | None:
        started = self.activity.started
        if history.cut_off_at is not None and (not started or history.cut_off_at >= started.timestamp()):
            return "The repository is shallow or damaged, and lacks the session's period. Pass a full clone as --repo."
        if history.is_mostly_missing:
            return "The repository lacks many of its objects, as a partial clone does. Pass a full clone as --repo."
        return None
