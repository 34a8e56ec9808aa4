"""Finds and opens sessions, whichever agent wrote them.

A session is named by a path. One that lies in a database is `<database>/<id>`, which is no file, so ask this module
and not the file system whether it is there, how large it is and when it changed.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from compactaudit.agents.claude_code.agent import ClaudeCode
from compactaudit.agents.codex.agent import Codex
from compactaudit.agents.interface import Agent, Database, Status, Transcript, UnknownFormatError
from compactaudit.agents.lines import Lines, Start
from compactaudit.agents.opencode.agent import OpenCode
from compactaudit.agents.pi.agent import Pi
from compactaudit.conversation.types import Block
from compactaudit.errors import TranscriptError
from compactaudit.model import Progress, Session, no_progress
from compactaudit.text.plain import first_few

_PI, _CODEX, _OPENCODE = Pi(), Codex(), OpenCode()
_DATABASE: Database = _OPENCODE
_ZSTANDARD = b"\x28\xb5\x2f\xfd"

AGENTS: tuple[Agent, ...] = (_PI, _CODEX, _OPENCODE, ClaudeCode())
"""A session belongs to the first that recognises it. The last takes any file, and refuses what it cannot read."""
INSTRUCTION_FILES = tuple(dict.fromkeys(name for agent in reversed(AGENTS) for name in agent.instruction_files))
"""The names of the files that any agent loads as instructions."""

_agent_of_pipe: dict[Path, Agent] = {}
"""A pipe can be read only once, so its agent is remembered."""


def open_transcript(
    path: Path, progress: Progress = no_progress, *, prose_only: bool = False, start: Start | None = None
) -> Transcript:
    """A session, ready to be read once. With `prose_only` it is quicker, and only its own spoken blocks are whole.

    `start` is at its `live_offset`.
    """
    lines = Lines(path, progress, prose_only=prose_only, start=start)
    agent = _recognised(lines)
    if path.is_fifo():
        _agent_of_pipe[path] = agent
    return agent.open(lines)


def describe(path: Path) -> Session:
    """A session's title, project and compactions, found quickly. Compactions may lack their `line`."""
    return _agent_of(path).describe(path)


def blocks_by_line(path: Path) -> Iterator[tuple[int, list[Block]]]:
    """Each record's line and blocks, whether or not it was in the context at a compaction."""
    return _agent_of(path).blocks_by_line(path)


def live_offset(path: Path) -> int | None:
    """The byte of a session's last compaction, if its later prose can be read from there alone."""
    return _agent_of(path).live_offset(path)


def note_places(session: Path, projects: Sequence[str]) -> Iterator[Path]:
    """Where a session's agent keeps instructions, memory and plans, beyond the projects' own files."""
    return _agent_of(session).note_places(session, projects)


def _agent_of(path: Path) -> Agent:
    return _agent_of_pipe.get(path) or _recognised(Lines(path))


def _recognised(lines: Lines) -> Agent:
    path = lines.path
    if _is_in_database(path):
        return _OPENCODE
    if _DATABASE.is_database(lines.head):
        n_sessions = len(_DATABASE.sessions_in(path))
        raise TranscriptError(f"{path} is a database of {n_sessions} session(s). Pass one, as {path / '<id>'}.")
    if lines.head.startswith(_ZSTANDARD):
        raise TranscriptError(f"{path} is compressed. Unpack a copy with `zstd -d`, and pass that.")
    return next(agent for agent in AGENTS if agent.recognises(lines.head))


def _is_database(path: Path) -> bool:
    return os.path.isfile(path) and _DATABASE.is_database(Lines(path).head)


def _is_in_database(path: Path) -> bool:
    return os.path.isfile(path.parent)


def stored_in(path: Path) -> Path:
    """The file that holds a session. Several can share one."""
    return path.parent if _is_in_database(path) else path


def session_id(path: Path) -> str:
    """A session's id, from its path alone."""
    return _PI.id_in_name(path) or _CODEX.id_in_name(path) or path.stem


def exists(path: Path) -> bool:
    """Whether a session is still there."""
    return _status(path) is not None


def modified(path: Path) -> float:
    """When a session last changed, in seconds since 1970. One that has gone gives 0."""
    return status.modified if (status := _status(path)) else 0.0


def change_stamp(path: Path) -> str:
    """A short text that changes whenever the session does, found without reading it. Empty when it has gone."""
    return status.stamp if (status := _status(path)) else ""


def size_of(path: Path) -> int:
    """A session's bytes. One that has gone has none, and is reported when it is read."""
    try:
        return _DATABASE.size_of(path) if _is_in_database(path) else path.stat().st_size
    except (OSError, TranscriptError):
        return 0


def _status(path: Path) -> Status | None:
    with suppress(OSError, ValueError):
        file = path.stat()
        return Status(file.st_mtime, f"{file.st_size}:{file.st_mtime_ns}:{file.st_ctime_ns}:{file.st_ino}")
    with suppress(TranscriptError):
        return _DATABASE.status(path) if _is_in_database(path) else None
    return None


def session_files(folder: Path | None = None) -> list[Path]:
    """The main sessions of the project that `folder` is in, or of every project. The newest comes first."""
    return _newest_first(path for agent in AGENTS for path in agent.session_files(folder))


def _newest_first(paths: Iterable[Path]) -> list[Path]:
    return sorted(paths, key=lambda path: (-modified(path), path))


def list_sessions(folder: Path | None = None, complain: Callable[[str], None] | None = None) -> Iterator[Session]:
    """The sessions of the project that `folder` is in, or of every project. The newest comes first.

    One that cannot be read is left out, and `complain` is told why.
    """
    for path in session_files(folder):
        try:
            yield describe(path)
        except TranscriptError as error:
            if complain:
                complain(str(error))


def sessions_under(paths: Sequence[Path]) -> tuple[list[Path], list[str]]:
    """The sessions that these files, databases and folders hold, each once; and a complaint for each unreadable one."""
    complaints: list[str] = []
    found: dict[str, Path] = {}
    for path in (Path(os.path.expanduser(path)) for path in paths):
        if not exists(path):
            raise TranscriptError(f"No such file or folder: {path}. Pass transcripts, or folders that hold them.")
        for session in sorted(_walk(path, complaints)) if os.path.isdir(path) else _held_by(path):
            found.setdefault(os.path.realpath(session), session)
    return list(found.values()), complaints


def _held_by(file: Path) -> list[Path]:
    return _DATABASE.sessions_in(file) if _is_database(file) else [file]


def _walk(top: Path, complaints: list[str]) -> Iterator[Path]:
    def complain(error: OSError) -> None:
        complaints.append(f"Cannot read {error.filename}: {error.strerror}.")

    for folder, _, names in os.walk(top, onerror=complain):
        for file in filter(_may_hold_sessions, (Path(folder, name) for name in names)):
            try:
                yield from _held_by(file)
            except TranscriptError as error:
                complaints.append(str(error))


def _may_hold_sessions(file: Path) -> bool:
    if file.suffix == ".json":
        return os.path.isfile(file) and _OPENCODE.recognises(Lines(file).head)
    if file.suffix == ".db":
        return file.name.startswith("opencode")
    # Subagents compact on their own, and are audited only when they are named.
    return file.name.endswith((".jsonl", ".jsonl.zst")) and not file.name.startswith("agent-")


def find_session(session: str | Path | None = None, *, compacted: bool = True) -> Path:
    """The session that a path, an id or its prefix names, or else the current project's newest.

    A database stands for the current project's newest session in it or, if it has none of those, for its newest.
    """
    if session is None:
        return _newest_here(compacted)
    path = Path(os.path.expanduser(session))
    if os.path.isdir(path):
        raise TranscriptError(f"{path} is a folder. Pass one transcript, or run `compactaudit survey` on the folder.")
    if _is_database(path):
        sessions = _DATABASE.sessions_in(path, Path.cwd()) or _DATABASE.sessions_in(path)
        if not sessions:
            raise TranscriptError(f"{path} holds no session. Run `compactaudit list --all-projects`.")
        return _newest(_newest_first(sessions), compacted, "this database's")
    if exists(path):
        return path
    if _is_database(path.parent):
        return _by_id(path.name, _DATABASE.sessions_in(path.parent))
    if path.suffix or len(path.parts) != 1:
        raise TranscriptError(f"No such file: {path}. Run `compactaudit list` to see this project's sessions.")
    others = (file for agent in AGENTS for file in agent.other_files(path.name.lower()))
    return _by_id(path.name, [*session_files(), *others])


def _by_id(prefix: str, sessions: Sequence[Path]) -> Path:
    wanted = prefix.lower()
    # The same session can be filed under two projects. The newer copy is the live one.
    named = {session_id(path).lower(): path for path in reversed(sessions)}
    matches = {name: path for name, path in named.items() if name.startswith(wanted)}
    if wanted in matches:
        return matches[wanted]
    if len(matches) > 1:
        # Some ids start with the time, and `list` shortens them only as far as one project needs.
        here = set(session_files(Path.cwd()))
        matches = {name: path for name, path in matches.items() if path in here} or matches
    if len(matches) == 1:
        return matches.popitem()[1]
    if matches:
        listed = first_few(sorted(map(session_id, matches.values())), 3)
        raise TranscriptError(f"'{prefix}' is ambiguous: {len(matches)} ids start so ({listed}). Give more of the id.")
    raise TranscriptError(f"No file or session id matches '{prefix}'. Run `compactaudit list --all-projects`.")


def _newest_here(compacted: bool) -> Path:
    if sessions := session_files(Path.cwd()):
        return _newest(sessions, compacted, "this project's")
    raise TranscriptError(
        f"No session of Claude Code, Codex, OpenCode or pi was found for {Path.cwd()}. Run this in your project's "
        "folder, pass a transcript, or try `compactaudit list --all-projects`."
    )


def _newest(sessions: Sequence[Path], compacted: bool, whose: str) -> Path:
    unreadable = None
    for path in sessions:
        try:
            if describe(path).compactions or not compacted:
                return path
        except UnknownFormatError:
            # It may be the very session that is meant, so an older one must not stand in for it.
            raise
        except TranscriptError as error:
            unreadable = unreadable or error
    raise unreadable or TranscriptError(
        f"None of {whose} {len(sessions)} session(s) has a compaction. "
        "Run `compactaudit list --all-projects` to see the others."
    )
