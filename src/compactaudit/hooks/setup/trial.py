"""Runs the hook's command as Claude Code would, to see that it works."""

import json
import subprocess

from compactaudit.hooks.events import EventName
from compactaudit.hooks.serving import READY
from compactaudit.hooks.setup.settings import HOOK_ARGUMENTS

_TIMEOUT_SECONDS = 30


def fault_of(python: str) -> str | None:
    """Why hooks that run this interpreter would not work, if they would not."""
    event = json.dumps({"hook_event_name": EventName.CHECK}).encode()
    try:
        done = subprocess.run([python, *HOOK_ARGUMENTS], input=event, capture_output=True, timeout=_TIMEOUT_SECONDS)
    except OSError as error:
        return f"{python} cannot be run ({error.strerror})"
    except subprocess.TimeoutExpired:
        return f"{python} gave no answer in {_TIMEOUT_SECONDS} seconds"
    try:
        answer = json.loads(done.stdout)["systemMessage"]
    except (ValueError, TypeError, KeyError):
        answer = done.stderr.decode(errors="replace").strip().rpartition("\n")[2] or "no answer"
    return None if answer == READY else f"{python} cannot run the hook ({answer})"
