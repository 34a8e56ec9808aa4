"""Gives the model the brief, once after each compaction.

A compaction fires `PreCompact`, then `SubagentStop` with the summary, then `SessionStart`, whose answer is in the very
next request. Its boundary reaches the transcript only after all three.
"""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from compactaudit.agents.claude_code.tail import last_boundary, may_be_subagents, size_of
from compactaudit.hooks import log
from compactaudit.hooks.events import Event, Reply
from compactaudit.hooks.log import Outcome
from compactaudit.hooks.state import Pending, State

if TYPE_CHECKING:
    from compactaudit.rescue.restore import Brief

_SUMMARY_TAG = "<summary>"


def note_compaction(event: Event, state: State) -> None:
    """A compaction begins."""
    if event.agent_id:
        state.subagent_began(event.agent_id)
    else:
        state.begin(_beginning(event))


def note_summary(event: Event, state: State) -> None:
    """A subagent has stopped. Keep its last message if that is the summary."""
    state.subagent_ended(event.agent_id)
    pending = state.pending()
    if not pending or not event.last_message or not _is_built_in(event, pending):
        return
    # Nothing says whose summary this is, and comparing with a subagent's could hide a loss.
    if state.subagent_is_compacting():
        return
    # A reply without the tag is asked for again. Other built-in helpers never have it.
    if _SUMMARY_TAG in event.last_message or _SUMMARY_TAG not in (state.summary() or ""):
        state.keep_summary(event.last_message)


def restore_now(event: Event, state: State) -> Reply | None:
    """A compaction has ended, and the next request is about to be made."""
    if event.agent_id:
        state.subagent_ended(event.agent_id)
        return None
    noted = state.pending()
    pending = noted or _beginning(event)
    if not size_of(event.transcript):
        state.finish()
        log.record(Outcome.FAILED, event.session, f"There is no transcript at {event.transcript}.")
        return None
    if not pending.manual and may_be_subagents(event.transcript, pending.time):
        message = "The compaction seems to be a subagent's. If it is not, the brief follows at the next prompt."
        log.record(Outcome.SKIPPED, event.session, message)
        return None

    from compactaudit.rescue import restore

    if _is_written(event, pending):
        return _give(event, state, pending, lambda: restore.last_brief(event.transcript))
    summary = state.summary() if noted else None
    remark = "" if summary else " The summary was not available to compare with."
    return _give(event, state, pending, lambda: restore.live_brief(event.transcript, summary), remark)


def restore_late(event: Event, state: State) -> Reply | None:
    """A prompt was sent. Give the brief if a compaction has ended without one."""
    pending = state.pending()
    if event.agent_id or not pending or not _is_written(event, pending):
        return None
    # One try is enough: a fault must not slow down every later prompt.
    state.finish()

    from compactaudit.rescue import restore

    return _give(event, state, pending, lambda: restore.last_brief(event.transcript))


def _beginning(event: Event) -> Pending:
    return Pending(
        time=time.time(), size=size_of(event.transcript), manual=event.trigger == "manual", agent_type=event.agent_type
    )


def _is_built_in(event: Event, pending: Pending) -> bool:
    """Whether a subagent is one of Claude Code's own. Those have the session's agent type, and no transcript."""
    if not event.agent_type:
        return True
    return event.agent_type == pending.agent_type and not os.path.exists(event.agent_transcript)


def _is_written(event: Event, pending: Pending) -> bool:
    return last_boundary(event.transcript, start=pending.size) is not None


def _give(event: Event, state: State, pending: Pending, write: "Callable[[], Brief]", remark: str = "") -> Reply | None:
    try:
        brief = write()
    except Exception as error:
        log.record_failure(event.session, error)
        return Reply("compactaudit could not restore what the compaction dropped. Run `compactaudit install --check`.")
    # The claim follows the work, so that a hook that is stopped midway leaves the brief owed.
    # Where no claim can be written, a brief that two installs both give is better than none.
    with suppress(OSError):
        is_first = state.claim(last_boundary(event.transcript, end=pending.size) or 0)
        state.finish()
        if not is_first:
            return None
    if not brief.text:
        log.record(Outcome.SKIPPED, event.session, f"Found nothing to restore.{remark}")
        return None
    passages = _passages(brief)
    log.record(Outcome.RESTORED, event.session, f"Restored {passages} at {event.name}.{remark}")
    return Reply(f"compactaudit restored {passages} from before the compaction.{remark}", brief.text)


def _passages(brief: "Brief") -> str:
    counts = {"yours": brief.n_user, "the assistant's": brief.n_assistant}
    parts = [f"{n} {'passage' if n == 1 else 'passages'} of {whose}" for whose, n in counts.items() if n]
    return " and ".join(parts) or "a record"
