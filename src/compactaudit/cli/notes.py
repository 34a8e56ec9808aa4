"""`compactaudit rescue --to`: write losses down as notes."""

from collections import Counter
from pathlib import Path

from compactaudit.cli.terminal import emit, say, warn
from compactaudit.model import Audit
from compactaudit.render.phrases import counted
from compactaudit.rescue.losses import for_notes
from compactaudit.text.masking import clean
from compactaudit.text.plain import one_line


def write_to(audits: list[Audit], folder: Path, unlabelled: bool, dry_run: bool) -> None:
    """Write the notes, and say what was written."""
    from compactaudit.rescue.writing import Outcome, write_notes

    lost = for_notes(audits, unlabelled)
    outcomes: Counter[Outcome] = Counter()
    for loss, outcome, path in write_notes(lost, folder, dry_run=dry_run):
        outcomes[outcome] += 1
        if outcome is Outcome.NEW:
            emit(clean(f"{'would write' if dry_run else 'wrote'} {path}\n"))
        elif outcome is Outcome.UNQUOTABLE:
            warn([f"No note for '{one_line(loss.item.text, 60)}': its words are not on its transcript lines."])
    if lost:
        there = f", {n:,} already there" if (n := outcomes[Outcome.ALREADY_THERE]) else ""
        ending = "Nothing was written." if dry_run else "Nothing was committed."
        say(f"{counted(outcomes[Outcome.NEW], 'new note')}{there}. {ending}")
    elif all(audit.reviewed for audit in audits):
        say("Nothing to write: the review has no standing point that the summary, git and the notes all lack.")
    else:
        say(
            "Nothing to write: no item is labelled deliberation or instruction. "
            "Run `compactaudit label` or `compactaudit review`."
        )
    if n_more := len(for_notes(audits, unlabelled=True)) - len(lost):
        say(f"--unlabelled would also write {counted(n_more, 'lost statement')} that nobody has confirmed.")
