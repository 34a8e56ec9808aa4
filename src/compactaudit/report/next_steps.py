"""The commands that the text report suggests, written so that they can be pasted."""

import os
import re
import shlex
from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len

from compactaudit.model import LABELLABLE, Audit, Fate, Speaker
from compactaudit.render import losses
from compactaudit.render.page import Page

_CONTINUATION = "`" if os.name == "nt" else "\\"
_ARGUMENT = re.compile(r"""(--[a-z]+ )?((?:'[^']*'|"[^"]*"|\S)+)""")


class _Step(NamedTuple):
    name: str
    options: str
    purpose: str
    takes_arguments: bool = True

    def command(self, arguments: str) -> str:
        return " ".join(
            filter(None, ("compactaudit", self.name, arguments if self.takes_arguments else "", self.options))
        )


def _next_steps(audits: Sequence[Audit]) -> list[_Step]:
    """The commands worth running, the most useful first."""
    items = losses.known_items(audits)
    fates = {item.fate for item in items}
    steps = []
    typed = (item for audit in audits for item in audit.items if item.speaker is Speaker.USER)
    if any(item.fate is not Fate.KEPT for item in (*items, *typed)):
        steps.append(_Step("rescue", "", "a brief to paste into the session"))
    if any(audit.compaction.is_live for audit in audits):
        steps.append(_Step("install", "", "restore losses after each compaction", takes_arguments=False))
    if not all(audit.reviewed or audit.compaction.is_live or not audit.size for audit in audits):
        steps.append(_Step("review", "", "have a model judge the reasoning"))
    if any(item.label is None and item.fate in LABELLABLE for item in items):
        steps.append(_Step("label", "", "say what matters"))
    if worst := next((fate for fate in reversed(Fate) if fate in fates), None):
        steps.append(_Step("audit", f"--show {worst}", "the full list, with evidence"))
    return [*steps, _Step("audit", "-o report.html", "a page to explore and share")]


def write_next_step(page: Page, audits: Sequence[Audit], arguments: str, may_continue: bool) -> None:
    """The one command to run next. Unless it `may_continue` over several lines, long arguments are left out."""
    step = _next_steps(audits)[0]
    command, lead = step.command(arguments), ("Next: ", "bold")
    if cell_len(lead[0] + command) <= page.width:
        page.write((command, "bold"), (f" ({step.purpose})", "dim"), lead=lead)
    elif may_continue:
        page.write((f"{step.purpose}:", "dim"), lead=lead)
        _write_command(page, command)
    else:
        page.write((step.command(""), "bold"), (", with the same arguments", "dim"), lead=lead)


def write_next_steps(page: Page, audits: Sequence[Audit], arguments: str) -> None:
    """Every command worth running after these audits, each with the same `arguments`."""
    steps = _next_steps(audits)
    widest = max(cell_len(step.command(arguments)) for step in steps) + max(len(step.purpose) for step in steps)
    fits = widest + 4 <= page.width
    page.heading("Next")
    page.table([[step.command(arguments if fits else ""), (step.purpose, "dim")] for step in steps], "<<")
    if arguments and not fits:
        page.write(("Give each the same arguments, as in:", "dim"), indent=2)
        _write_command(page, steps[0].command(arguments))


def _write_command(page: Page, command: str) -> None:
    """A command that can be pasted, continued over as many lines as it needs."""
    line = " "
    for option, word in _ARGUMENT.findall(command):
        first, *rest = _pieces(word, page.width - 6 - len(option))
        for joiner, piece in [(" ", option + first), *(("", each) for each in rest)]:
            if cell_len(line + joiner + piece) + 2 > page.width:
                page.table([[line + joiner + _CONTINUATION]], "<", indent=0)
                line = "   " if joiner else ""
            line += joiner + piece
    page.table([[line]], "<", indent=0)


def _pieces(word: str, room: int) -> list[str]:
    """An argument, cut to fit. A POSIX shell joins pieces that are quoted one by one."""
    if cell_len(word) <= room or os.name == "nt":
        return [word]
    pieces = [""]
    for character in "".join(shlex.split(word)):
        if cell_len(shlex.quote(pieces[-1] + character)) > room:
            pieces.append("")
        pieces[-1] += character
    return [shlex.quote(piece) for piece in pieces]
