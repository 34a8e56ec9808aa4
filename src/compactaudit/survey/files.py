"""Finds the transcripts that a survey should read."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from compactaudit.errors import TranscriptError


def transcripts_under(paths: Sequence[Path]) -> tuple[list[Path], list[str]]:
    """Each file given and each main transcript below each folder, once; and a complaint for each unreadable folder."""
    complaints: list[str] = []
    found: dict[str, Path] = {}
    for path in (Path(os.path.expanduser(path)) for path in paths):
        if not os.path.exists(path):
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
