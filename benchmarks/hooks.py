"""Calls the hooks as Claude Code does."""

import sys
from pathlib import Path

import orjson

from benchmarks.measure import Home, Run
from compactaudit.hooks.events import EventName
from compactaudit.hooks.setup.settings import HOOK_ARGUMENTS


def compaction(home: Home, transcript: Path, summary: str) -> Run:
    """The three hooks of one compaction, added up. The last must give a brief."""
    runs = [
        _send(home, transcript, EventName.PRE_COMPACT, trigger="auto"),
        _send(home, transcript, EventName.SUBAGENT_STOP, last_assistant_message=f"<summary>{summary}</summary>"),
        _send(home, transcript, EventName.SESSION_START, source="compact"),
    ]
    home.expect("additionalContext")
    # A brief is given once for each compaction, so the next run needs a new session.
    _send(home, transcript, EventName.SESSION_END)
    return Run(
        seconds=sum(run.seconds for run in runs),
        cpu_seconds=sum(run.cpu_seconds or 0 for run in runs),
        mebibytes=max(run.mebibytes or 0 for run in runs),
    )


def idle_prompt(home: Home, transcript: Path) -> Run:
    """The hook of a prompt, when no brief is owed."""
    return _send(home, transcript, EventName.PROMPT, prompt="carry on")


def _send(home: Home, transcript: Path, name: EventName, **fields: str) -> Run:
    event = {"hook_event_name": name, "session_id": "timed", "transcript_path": str(transcript), **fields}
    return home.run([sys.executable, *HOOK_ARGUMENTS], given=orjson.dumps(event))
