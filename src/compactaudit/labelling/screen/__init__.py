"""The full-screen labelling interface."""

import os
import sys
from collections.abc import Sequence

from compactaudit.errors import CompactAuditError
from compactaudit.labelling.screen.app import LabelApp
from compactaudit.labelling.screen.frame import losses, progress
from compactaudit.labelling.store import Store
from compactaudit.labelling.worklist import Worklist
from compactaudit.model import Audit, Options


def require_terminal() -> None:
    """Refuse to start where the screen could not be seen or answered."""
    if (
        not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty() and sys.stderr.isatty())
        or os.environ.get("TERM") == "dumb"
    ):
        raise CompactAuditError(
            "The labelling screen needs a terminal. Without one, use `compactaudit label --set ID=LABEL`, "
            "or edit `compactaudit audit --output FILE.csv` and use `compactaudit label --import FILE.csv`."
        )


def run_screen(audits: Sequence[Audit], options: Options | None = None) -> str:
    """Let the user label the audits' items, and return a line on where that leaves them.

    The transcripts are read again for the conversation. `options` says where to look for an item that the user adds.
    """
    require_terminal()
    with Store() as store:
        worklist = Worklist(audits, store, options)
        app = LabelApp(worklist)
        app.run()
    if app.return_code:
        raise CompactAuditError("The labelling screen failed. Every label given so far is saved.")
    if not worklist.items:
        return "Nothing to label: every item was kept, or git or the notes held it.\n"
    return f"{progress(worklist.tally)}. Gone for good: {losses(worklist.known) or 'nothing known'}.\n"
