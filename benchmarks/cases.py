"""What is timed, what it is compared with, and the target."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from statistics import quantiles

from benchmarks import baselines, hooks, peer, reviews
from benchmarks.baselines import Baseline
from benchmarks.converting import WRITERS
from benchmarks.inputs import Inputs
from benchmarks.joining import count_compactions
from benchmarks.measure import COMPACTAUDIT, Command, Home, Run, fastest
from benchmarks.screen import key_times
from benchmarks.table import Result

Case = Callable[[], Result]

_QUERY = "why did the tests fail after the config change"


class Cases:
    """Each method that returns a result is a case. Runs that several cases need are made once."""

    def __init__(self, inputs: Inputs, home: Home) -> None:
        self._inputs, self._home = inputs, home

    def usual(self) -> dict[str, Case]:
        """The cases of every run. Those that empty the home come last, so that the history is seldom indexed again."""
        return {
            "audit": self._audit,
            "audit-peer": self._audit_peer,
            "audit-notes": self._many_notes,
            "million-tokens": self._million_tokens,
            "long-all": self._long_all,
            "long-peer": self._long_peer,
            "long-last": self._long_last,
            "long-html": self._long_html,
            **{
                f"{agent}-{size}": partial(case, agent)
                for agent in WRITERS
                for size, case in (("small", self._other_agent_small), ("large", self._other_agent_large))
            },
            "survey": self._survey,
            "trace": partial(self._beside_audit, "trace", "the tests"),
            "replay": partial(self._beside_audit, "replay"),
            "rescue": partial(self._beside_audit, "rescue"),
            "rescue-long": self._rescue_long,
            "review-packet": partial(self._beside_audit, "review"),
            "review-import": self._review_import,
            "hook-small": partial(self._hook, 4, "1 s"),
            "hook-large": partial(self._hook, 100, "3 s"),
            "hook-idle": self._hook_idle,
            "label": self._label,
            "search-small-first": partial(self._search_small, first=True),
            "search-small-later": partial(self._search_small, first=False),
            "search-large-first": self._search_large_first,
            "search-large-later": self._search_large_later,
            "list": self._list,
            "first-run": self._first_run,
        }

    def huge(self) -> dict[str, Case]:
        """The cases that take minutes."""
        return {
            "huge-session": self._huge_session,
            "huge-repo-first": self._huge_repository_first,
            "huge-repo-later": self._huge_repository_later,
        }

    def _command(self, *arguments: str | Path) -> Command:
        return (*COMPACTAUDIT, *arguments, "--repo", self._inputs.repository)

    def _warm(self, *arguments: str | Path, notes: Path | None = None) -> Run:
        """A command's time once the history and the notes are indexed."""
        options = ("--notes", notes) if notes else ()
        self._home.run(self._command("audit", self._inputs.session, *options))
        return self._home.best(self._command(*arguments, *options))

    def _every_compaction(self, megabytes: int, *options: str) -> Run:
        session = self._inputs.long_session(megabytes)
        return self._warm("audit", session, "--compaction", "all", *options, notes=self._inputs.notes(200))

    @cached_property
    def _small_audit(self) -> Run:
        return self._warm("audit", self._inputs.session)

    @cached_property
    def _long_audit(self) -> Run:
        return self._every_compaction(100)

    @property
    def _of_audit(self) -> Baseline:
        return Baseline("audit", self._small_audit.seconds)

    @property
    def _of_long_all(self) -> Baseline:
        return Baseline("long-all", self._long_audit.seconds)

    @cached_property
    def _imports(self) -> Baseline:
        return baselines.imports(self._home)

    @cached_property
    def _long_floor(self) -> Baseline:
        return baselines.floor(self._home, self._inputs.long_session(100))

    @cached_property
    def _filed(self) -> list[Path]:
        return sorted(self._inputs.config_folder.rglob("*.jsonl"))

    @cached_property
    def _filed_floor(self) -> Baseline:
        return baselines.floor(self._home, *self._filed)

    def _audit(self) -> Result:
        return Result(f"{_size(self._inputs.session)}, history indexed", self._small_audit, self._imports, "2x")

    def _audit_peer(self) -> Result:
        run = peer.audit(self._home, self._inputs.peer, self._inputs.session)
        return Result(f"{peer.NAME} {peer.VERSION}, same input", run, self._of_audit)

    def _many_notes(self) -> Result:
        run = self._warm("audit", self._inputs.session, notes=self._inputs.notes(10_000))
        return Result("with 10,000 notes", run, self._of_audit)

    def _million_tokens(self) -> Result:
        session = self._inputs.million_tokens
        return Result(f"{_size(session)}, one compaction", self._warm("audit", session), self._of_audit)

    def _long_all(self) -> Result:
        return Result(_described(self._inputs.long_session(100)), self._long_audit, self._long_floor, "9x, 200 MiB")

    def _long_peer(self) -> Result:
        run = peer.audit(self._home, self._inputs.peer, self._inputs.long_session(100))
        return Result(f"{peer.NAME} {peer.VERSION}, same input", run, self._of_long_all, "at least 5x")

    def _long_last(self) -> Result:
        session = self._inputs.long_session(100)
        run = self._warm("audit", session, notes=self._inputs.notes(200))
        return Result(f"{_size(session)}, last compaction", run, self._long_floor, "4x")

    def _long_html(self) -> Result:
        return Result("every compaction, as HTML", self._every_compaction(100, "--format", "html"), self._of_long_all)

    def _other_agent_small(self, agent: str) -> Result:
        session = self._inputs.converted(self._inputs.session, agent)
        return Result(f"{_size(session)}, last compaction", self._warm("audit", session), self._imports, "2x")

    def _other_agent_large(self, agent: str) -> Result:
        session = self._inputs.converted(self._inputs.long_session(100), agent)
        run = self._warm("audit", session)
        return Result(f"{_size(session)}, last compaction", run, baselines.floor(self._home, session), "4x")

    def _survey(self) -> Result:
        files = self._inputs.surveyed
        return Result(_counted(files), self._warm("survey", *files), baselines.floor(self._home, *files), "6x")

    def _beside_audit(self, *arguments: str) -> Result:
        session = self._inputs.session
        return Result(_size(session), self._warm(*arguments, session), self._of_audit)

    def _rescue_long(self) -> Result:
        session = self._inputs.long_session(100)
        return Result(f"{_size(session)}, last compaction", self._warm("rescue", session), self._long_floor)

    def _review_import(self) -> Result:
        home, review = self._home, self._command("review", self._inputs.session)
        home.run(review)
        answer = home.folder / "answer.json"
        answer.write_bytes(reviews.answer(home.output))
        run = home.best([*review, "--import", answer])
        home.expect("stored a review with")
        # A stored review would change the audits that follow.
        home.run([*review, "--forget"])
        return Result(f"{_size(self._inputs.session)}, a dozen points", run, self._of_audit)

    def _hook(self, megabytes: int, target: str) -> Result:
        session, summary = self._inputs.compacting(megabytes)
        run = fastest(partial(hooks.compaction, self._home, session, summary))
        return Result(f"{_size(session)}, a compaction's three hooks", run, target=target)

    def _hook_idle(self) -> Result:
        session, _ = self._inputs.compacting(100)
        run = fastest(partial(hooks.idle_prompt, self._home, session))
        return Result(f"{_size(session)}, a prompt", run, target="60 ms")

    def _label(self) -> Result:
        times = key_times(self._home, self._command("label", self._inputs.residue))
        return Result("5,000 items, 95% of keys", Run(quantiles(times, n=20, method="inclusive")[-1]), target="50 ms")

    def _search_small(self, first: bool) -> Result:
        command = (*COMPACTAUDIT, "search", _QUERY, self._inputs.session)
        self._home.run(command)
        return Result(_size(self._inputs.session), self._home.best(command, cold=first), self._imports)

    def _over_all_projects(self, *arguments: str, cold: bool) -> Run:
        command = (*COMPACTAUDIT, *arguments, "--all-projects")
        folder = str(self._inputs.config_folder)
        if not cold:
            self._home.run(command, CLAUDE_CONFIG_DIR=folder)
        return self._home.best(command, cold=cold, CLAUDE_CONFIG_DIR=folder)

    def _search_large_first(self) -> Result:
        run = self._over_all_projects("search", _QUERY, cold=True)
        return Result(_counted(self._filed), run, self._filed_floor, "3x")

    def _search_large_later(self) -> Result:
        return Result(_counted(self._filed), self._over_all_projects("search", _QUERY, cold=False), target="0.3 s")

    def _list(self) -> Result:
        return Result(_counted(self._filed), self._over_all_projects("list", cold=True), self._filed_floor, "0.5x")

    def _first_run(self) -> Result:
        run = self._home.best(self._command("audit", self._inputs.session), cold=True)
        baseline = baselines.git_log(self._home, self._inputs.repository)
        return Result(f"{_size(self._inputs.session)}, history not indexed", run, baseline, "3x + audit")

    def _huge_session(self) -> Result:
        work = _described(self._inputs.long_session(1000))
        return Result(work, self._every_compaction(1000), self._of_long_all, "12x, 500 MiB")

    @property
    def _huge_repository_audit(self) -> Command:
        return (*COMPACTAUDIT, "audit", self._inputs.generated_session, "--repo", self._inputs.huge_repository)

    def _huge_repository_first(self) -> Result:
        run = self._home.best(self._huge_repository_audit, cold=True)
        baseline = baselines.git_log(self._home, self._inputs.huge_repository)
        return Result("100,000 commits, not indexed", run, baseline, "3x, 500 MiB")

    def _huge_repository_later(self) -> Result:
        self._home.run(self._huge_repository_audit)
        return Result("100,000 commits, indexed", self._home.best(self._huge_repository_audit), target="1.5 s, 500 MiB")


def _size(*files: Path) -> str:
    megabytes = sum(path.stat().st_size for path in files) / 1e6
    return f"{megabytes:,.{1 if megabytes < 10 else 0}f} MB"


def _described(session: Path) -> str:
    return f"{_size(session)}, all {count_compactions(session)} compactions"


def _counted(sessions: list[Path]) -> str:
    return f"{len(sessions)} sessions, {_size(*sessions)}"
