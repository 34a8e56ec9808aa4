"""The benchmark's inputs. Each is made when a case first needs it, and reused if it is already there."""

import multiprocessing
import shutil
import sys
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import cycle, islice
from pathlib import Path
from zlib import crc32

from benchmarks import converting, joining, peer, project, transcripts
from compactaudit.errors import CompactAuditError

_MB = 1_000_000
_BYTES_PER_COMPACTION = 2 * _MB
_TOKENS_PER_COMPACTION = 160_000
_N_COMMITS = 3_000
_N_COMMITTED = _N_COMMITS * project.NAMES_PER_COMMIT


class Inputs:
    """With `real` transcripts or a `clone`, those stand in for the generated ones."""

    def __init__(self, folder: Path, real: Path | None = None, clone: Path | None = None) -> None:
        self._folder, self._real, self._clone = folder, real, clone
        self._prefix = f"real-{crc32(bytes(real)):08x}-" if real else ""

    @property
    def repository(self) -> Path:
        """3,000 commits."""
        return self._clone or self._project

    @property
    def huge_repository(self) -> Path:
        """100,000 commits."""
        return self._made("huge-repository", project.write_repository, 100_000)

    def notes(self, n_notes: int) -> Path:
        """A repository of notes."""
        return self._made(f"notes-{n_notes}", project.write_notes, n_notes)

    @property
    def generated_session(self) -> Path:
        """3.5 MB with one compaction, about the generated repositories."""
        return self._made("session.jsonl", transcripts.write_session, self._project, 3_500_000, 1, _N_COMMITTED)

    @property
    def session(self) -> Path:
        """3.5 MB, or the real session that is nearest to that."""
        return min(self._sessions or [self.generated_session], key=lambda path: abs(path.stat().st_size - 3_500_000))

    def long_session(self, megabytes: int) -> Path:
        """A session of this size, with a compaction about every 2 MB."""
        name, size = f"{self._prefix}{megabytes}mb.jsonl", megabytes * _MB
        if self._sessions:
            return self._made(name, joining.join_sessions, self._sessions, size)
        n_compactions = size // _BYTES_PER_COMPACTION
        return self._made(name, transcripts.write_session, self._project, size, n_compactions, _N_COMMITTED)

    @property
    def million_tokens(self) -> Path:
        """A session whose one compaction replaces a million tokens."""
        name, n_tokens = f"{self._prefix}million-tokens.jsonl", 1_000_000
        if self._sessions:
            return self._made(name, joining.join_contexts, self._sessions, n_tokens)
        size = n_tokens / _TOKENS_PER_COMPACTION * _BYTES_PER_COMPACTION * (1 + transcripts.FOLLOWING_SHARE)
        return self._made(name, transcripts.write_session, self._project, round(size), 1, _N_COMMITTED)

    def compacting(self, megabytes: int) -> tuple[Path, str]:
        """A session of about this size that is being compacted, and its summary."""
        name = f"{self._prefix}{megabytes}mb-compacting"
        folder = self._made(name, converting.undo_last_compaction, self.long_session(megabytes))
        return folder / "session.jsonl", (folder / "summary.txt").read_text(encoding="utf-8")

    def converted(self, session: Path, agent: str) -> Path:
        """One of these sessions, as another agent stores it."""
        name = f"{session.stem}-{agent}.{'db' if agent == 'opencode' else 'jsonl'}"
        return self._made(name, converting.convert, session, agent)

    @property
    def peer(self) -> Path:
        """The virtual environment of the program that we are compared with."""
        return self._made(f"{peer.NAME}-{peer.VERSION}", peer.install)

    @property
    def residue(self) -> Path:
        """A session with 5,000 items to label."""
        return self._made("residue.jsonl", transcripts.write_residue, self._project, 5_000)

    @property
    def config_folder(self) -> Path:
        """A Claude Code folder with 1 GB in 360 sessions."""
        return self._made(f"{self._prefix}config", _write_sessions, self._project, 360, self._sessions)

    @property
    def surveyed(self) -> list[Path]:
        """60 compacted sessions."""
        return self._sessions[:60] or sorted(
            self._made("surveyed", _write_sessions, self._project, 60, []).rglob("*.jsonl")
        )

    @property
    def _project(self) -> Path:
        return self._made("repository", project.write_repository, _N_COMMITS)

    @cached_property
    def _sessions(self) -> list[Path]:
        if not self._real:
            return []
        files = [path for path in sorted(self._real.rglob("*.jsonl")) if not path.name.startswith("agent-")]
        if not (compacted := [path for path in files if joining.count_compactions(path)]):
            raise CompactAuditError(f"--real {self._real} holds no compacted session.")
        return compacted

    def _made(self, name: str, write: Callable[..., None], *arguments: object) -> Path:
        path = self._folder / name
        if not path.exists():
            print(f"Making {name}…", file=sys.stderr)
            unfinished = self._folder / "unfinished"
            shutil.rmtree(unfinished, ignore_errors=True)
            unfinished.mkdir(parents=True)
            # A child's peak memory starts at its parent's, so this process has to stay small.
            maker = multiprocessing.get_context("spawn").Process(target=write, args=(unfinished / name, *arguments))
            maker.start()
            maker.join()
            if maker.exitcode:
                raise CompactAuditError(f"Could not make {path}.")
            (unfinished / name).rename(path)
            unfinished.rmdir()
        return path


def _write_sessions(folder: Path, cwd: Path, n_sessions: int, real: Sequence[Path]) -> None:
    filed = folder / "projects" / "project"
    filed.mkdir(parents=True)
    for number, copied in enumerate(islice(cycle(real or [None]), n_sessions)):
        path = filed / f"{number:08}.jsonl"
        if copied:
            shutil.copyfile(copied, path)
        else:
            transcripts.write_session(path, cwd, 2_780_000, 1 + (number % 4 == 3), _N_COMMITTED, seed=number + 1)
