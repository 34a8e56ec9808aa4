"""The commands that the text report suggests, written so that they can be pasted."""

import os
import re
import shlex
from collections.abc import Sequence

from rich.cells import cell_len

from compactaudit.model import LABELLABLE, Audit, Fate
from compactaudit.render import outline
from compactaudit.render.page import Page

_CONTINUATION = "`" if os.name == "nt" else "\\"
_ARGUMENT = re.compile(r"""(--[a-z]+ )?((?:'[^']*'|"[^"]*"|\S)+)""")


def _next_steps(audits: Sequence[Audit]) -> list[tuple[str, str, str]]:
    """Each command's name, its own options, and what it is for."""
    last = audits[-1]
    tally = last.tally
    fate = next((fate for fate in reversed(outline.DROPPED_FATES) if tally.count(fate)), Fate.KEPT)
    lost = any(outline.lost_statements(audit).items for audit in audits)
    unlabelled = any(item.label is None for audit in audits for item in audit.having(*LABELLABLE))
    steps = [
        (len(audits) > 1, "audit", f"--compaction {last.compaction.number}", "one compaction in full"),
        (lost, "rescue", "", "a brief to paste into the session"),
        (unlabelled, "label", "", "say which losses matter"),
        (len(audits) == 1 and tally.total > 0, "audit", f"--show {fate}", "the full list, with evidence"),
        (True, "audit", "-o report.html", "a page to explore and share"),
    ]
    return [(name, options, purpose) for wanted, name, options, purpose in steps if wanted]


def write_next_steps(page: Page, audits: Sequence[Audit], arguments: str) -> None:
    """The commands worth running after these audits, each with the same `arguments`."""
    steps = _next_steps(audits)

    def rows(given: str) -> list[tuple[str, str]]:
        lines = [(" ".join(filter(None, ("compactaudit", name, given, own))), why) for name, own, why in steps]
        return [
            (line.replace("--compaction all ", "") if line.count("--compaction ") > 1 else line, why)
            for line, why in lines
        ]

    fits = sum(max(map(len, column)) for column in zip(*rows(arguments), strict=True)) + 4 <= page.width
    page.heading("Next")
    page.table([[line, (why, "dim")] for line, why in rows(arguments if fits else "")], "<<")
    if arguments and not fits:
        page.write(("Give each the same arguments, as in:", "dim"), indent=2)
        _write_command(page, rows(arguments)[0][0])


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
