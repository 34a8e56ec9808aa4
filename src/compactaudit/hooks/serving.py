"""`compactaudit hook`: one event in, at most one answer out, and never an error.

An exit code of 2 would block a compaction or erase a prompt, and stray output would reach the model.
"""

import sys
from contextlib import redirect_stdout, suppress

from compactaudit.hooks import log, restoring
from compactaudit.hooks.events import Event, EventName, Reply, parse_event
from compactaudit.hooks.log import Outcome
from compactaudit.hooks.state import State, state_folder, sweep
from compactaudit.system.folders import private_file

READY = "compactaudit is ready."
"""The answer to a check."""

_MAX_INPUT_BYTES = 32 << 20


def serve() -> None:
    """Answer the event on standard input. A failure goes to the log."""
    event = None
    try:
        event = _read_event()
        with redirect_stdout(sys.stderr):
            reply = _answer(event) if event else None
        if event and reply:
            # Closed here, so that a reader who has gone cannot change the exit code later.
            with open(sys.stdout.fileno(), "wb", closefd=False) as output:
                output.write(reply.encoded(event.name))
    except BaseException as error:
        with suppress(BaseException):
            log.record_failure(event.session if event else "", error)


def _read_event() -> Event | None:
    if sys.stdin.isatty():
        print("Claude Code runs this command. Run `compactaudit install` to set that up.", file=sys.stderr)
        return None
    data = sys.stdin.buffer.read(_MAX_INPUT_BYTES + 1)
    if len(data) > _MAX_INPUT_BYTES:
        raise ValueError(f"the input is over {_MAX_INPUT_BYTES >> 20} MiB")
    return parse_event(data)


def _answer(event: Event) -> Reply | None:
    state = State(event.session, event.transcript)
    match event.name:
        case EventName.PRE_COMPACT:
            sweep()
            restoring.note_compaction(event, state)
        case EventName.SUBAGENT_STOP:
            restoring.note_summary(event, state)
        case EventName.SESSION_START if event.source == "compact":
            return restoring.restore_now(event, state)
        case EventName.SESSION_START:
            _archive(event, every_session=True)
        case EventName.POST_COMPACT:
            _archive(event)
        case EventName.PROMPT:
            return restoring.restore_late(event, state)
        case EventName.SESSION_END:
            state.close()
            sweep()
            _archive(event)
            _forget_deleted_sessions()
        case EventName.CHECK:
            return _check()
    return None


def _archive(event: Event, every_session: bool = False) -> None:
    from compactaudit.agents.sessions import session_files
    from compactaudit.search import archive

    if archive.is_on():
        for warning in archive.keep_sessions(session_files() if every_session else [event.transcript]):
            log.record(Outcome.FAILED, event.session, warning)


def _forget_deleted_sessions() -> None:
    from compactaudit.search.cache import forget_deleted

    forget_deleted()


def _check() -> Reply:
    """Load what a restore needs, and write where it writes."""
    try:
        from compactaudit.rescue import restore  # noqa: F401

        private_file(state_folder() / "check").unlink(missing_ok=True)
    except (ImportError, OSError) as error:
        return Reply(str(error))
    return Reply(READY)
