"""Finds and opens sessions, whichever agent wrote them."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from compactaudit.agents.claude_code.agent import ClaudeCode
from compactaudit.agents.interface import Agent, Transcript
from compactaudit.agents.lines import Lines
from compactaudit.conversation.types import Block
from compactaudit.errors import TranscriptError
from compactaudit.model import Progress, Session, no_progress

AGENTS: tuple[Agent, ...] = (ClaudeCode(),)
"""A session belongs to the first that recognises it."""
INSTRUCTION_FILES = tuple(dict.fromkeys(name for agent in AGENTS for name in agent.instruction_files))
"""The names of the files that any agent loads as instructions."""


def _agent_of(lines: Lines) -> Agent:
    return next(agent for agent in AGENTS if agent.recognises(lines.head))


def open_transcript(path: Path, progress: Progress = no_progress) -> Transcript:
    """A session, ready to be read once."""
    lines = Lines(path, progress)
    return _agent_of(lines).open(lines)


def describe(path: Path) -> Session:
    """A session's title, project and compactions, found quickly. Compactions may lack their `line`."""
    return _agent_of(Lines(path)).describe(path)


def blocks_by_line(path: Path) -> Iterator[tuple[int, list[Block]]]:
    """Each record's line and blocks, whether or not it was in the context at a compaction."""
    return _agent_of(Lines(path)).blocks_by_line(path)


def note_places(session: Path, projects: Sequence[str]) -> Iterator[Path]:
    """Where a session's agent keeps instructions, memory and plans, beyond the projects' own files."""
    return _agent_of(Lines(session)).note_places(session, projects)


def size_of(path: Path) -> int:
    """A session's bytes. One that has gone has none, and is reported when it is read."""
    try:
        return path.stat().st_size
    except OSError:
        return 0


def exists(path: Path) -> bool:
    """Whether a session is still there."""
    return os.path.exists(path)


def change_stamp(path: Path) -> str:
    """A short text that changes whenever the session does, found without reading it. Empty when it has gone."""
    try:
        status = path.stat()
    except OSError:
        return ""
    return f"{status.st_size}:{status.st_mtime_ns}"


def session_id(path: Path) -> str:
    """A session's id, from its path alone."""
    return path.stem


def stored_in(path: Path) -> Path:
    """The file that holds a session. Several can share one."""
    return path


def sessions_under(paths: Sequence[Path]) -> tuple[list[Path], list[str]]:
    """The sessions that these files, databases and folders hold, each once; and a complaint for each unreadable one."""
    complaints: list[str] = []
    found: dict[str, Path] = {}
    for path in (Path(os.path.expanduser(path)) for path in paths):
        if not exists(path):
            raise TranscriptError(f"No such file or folder: {path}. Pass transcripts, or folders that hold them.")
        for file in sorted(_walk(path, complaints)) if os.path.isdir(path) else [path]:
            found.setdefault(os.path.realpath(file), file)
    return list(found.values()), complaints


def _walk(top: Path, complaints: list[str]) -> Iterator[Path]:
    def complain(error: OSError) -> None:
        complaints.append(f"Cannot read {error.filename}: {error.strerror}.")

    for folder, _, names in os.walk(top, onerror=complain):
        # Subagents compact on their own, and are audited only when they are named.
        yield from (Path(folder, name) for name in names if name.endswith(".jsonl") and not name.startswith("agent-"))


def session_files(folder: Path | None = None) -> list[Path]:
    """The main sessions of the project that `folder` is in, or of every project. The newest comes first."""
    files = [path for agent in AGENTS for path in agent.session_files(folder)]
    return sorted(files, key=lambda path: (-modified(path), path))


def list_sessions(folder: Path | None = None) -> Iterator[Session]:
    """The readable sessions of the project that `folder` is in, or of every project. The newest comes first."""
    for path in session_files(folder):
        with suppress(TranscriptError):
            yield describe(path)


def find_session(session: str | Path | None = None, *, compacted: bool = True) -> Path:
    """The transcript for a file name, a session id or its prefix, or else the current project's newest session."""
    if session is None:
        return _newest(Path.cwd(), compacted)
    path = Path(os.path.expanduser(session))
    if os.path.isdir(path):
        raise TranscriptError(f"{path} is a folder. Pass one transcript, or run `compactaudit survey` on the folder.")
    if os.path.exists(path):
        return path
    if path.suffix or len(path.parts) != 1:
        raise TranscriptError(f"No such file: {path}. Run `compactaudit list` to see this project's sessions.")
    wanted = str(session).lower()
    files = [*session_files(), *(file for agent in AGENTS for file in agent.other_files(wanted))]
    # The same session can be filed under two projects. The newer copy is the live one.
    matches = {file.stem.lower(): file for file in reversed(files) if file.stem.lower().startswith(wanted)}
    if wanted in matches or len(matches) == 1:
        return matches.get(wanted) or matches.popitem()[1]
    if matches:
        listed = ", ".join(sorted(matches)[:3]) + (", …" if len(matches) > 3 else "")
        raise TranscriptError(f"'{session}' is ambiguous: {len(matches)} ids start so ({listed}). Give more of the id.")
    raise TranscriptError(f"No file or session id matches '{session}'. Run `compactaudit list --all-projects`.")


def _newest(folder: Path, compacted: bool) -> Path:
    n_sessions = 0
    for session in list_sessions(folder):
        if session.compactions or not compacted:
            return session.path
        n_sessions += 1
    if n_sessions:
        raise TranscriptError(
            f"None of this project's {n_sessions} session(s) has a compaction. "
            "Run `compactaudit list --all-projects` to see the others."
        )
    raise TranscriptError(
        f"No Claude Code session was found for {folder}. Run this in your project's folder, pass a transcript, "
        "or try `compactaudit list --all-projects`."
    )


def modified(path: Path) -> float:
    """When a session last changed, in seconds since 1970. One that has gone gives 0."""
    try:
        return path.stat().st_mtime
    except OSError:
        return 0.0
