"""The brief: what a compaction lost, in the user's voice, to paste into the running session."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from compactaudit.model import LABELLABLE, Audit, Family, Item, Kind, Speaker
from compactaudit.render.phrases import counted, line_numbers
from compactaudit.rescue.quotes import inert
from compactaudit.rescue.selection import Loss, losses
from compactaudit.text.plain import one_line

LIMIT = 10_000
"""A brief has fewer characters than this."""

_OPENING = """\
# What compaction dropped from our conversation

These are quotes from before the compaction that your summary dropped or weakened.
Follow the rules, and ask me before reopening a decision. Anything I have said since overrides them."""
_LABELLED = "I marked these as important"
_HEADINGS = {
    Kind.RULE: "My rules",
    Kind.DECISION: "Decisions",
    Kind.REJECTED: "Options we rejected",
    Kind.OPEN: "Work that was open then (check before doing it)",
}
_WHO = {Speaker.USER: "me", Speaker.ASSISTANT: "you", Speaker.SUMMARY: "an earlier summary"}
_RELOADED = re.compile(r"(?:^|[/\\])(?:CLAUDE(?:\.local)?\.md|MEMORY\.md|\.claude[/\\]rules[/\\].*)$")
_LIST_MARK = re.compile(r"^(?:[-*+#>]+|\d+[.)]) +")
_LONGEST_QUOTE = 600
_MOST_PLACES = 5
_MOST_LINES = 3


def write_brief(audits: Iterable[Audit]) -> str:
    """The brief, or an empty text when nothing worth saying was lost. What does not fit is counted at its end."""
    lost = [loss for loss in losses(audits) if loss.item.label or not _is_reloaded(loss.item)]
    quoted = [loss for loss in lost if loss.item.label or loss.is_rule or loss.item.fate in LABELLABLE]
    places = Counter(_place(loss.item) for loss in lost if loss not in quoted)
    if not lost:
        return ""
    n_fitting = 0
    while n_fitting < len(quoted) and len(_brief(quoted, n_fitting + 1, places)) < LIMIT:
        n_fitting += 1
    return _brief(quoted, n_fitting, places)


def _brief(quoted: Sequence[Loss], n_shown: int, places: Counter[str]) -> str:
    shown = quoted[:n_shown]
    sections: dict[str, list[str]] = {heading: [] for heading in (_LABELLED, *_HEADINGS.values())}
    for item, _ in shown:
        sections[_LABELLED if item.label else _HEADINGS[item.kind]].append(_entry(item))
    sections["More is written down here (read it if you need it)"] = [
        f"- {place}: {counted(n, 'statement')}" for place, n in places.most_common(_MOST_PLACES)
    ]
    rules = [loss.item for loss in shown if loss.is_rule]
    sections["The rules as lines for CLAUDE.md"] = list(dict.fromkeys(map(_standing_line, rules)))
    parts = [_OPENING, *(f"## {heading}\n\n" + "\n".join(lines) for heading, lines in sections.items() if lines)]
    if n_left := len(quoted) - n_shown:
        parts.append(f"({n_left:,} more did not fit. `compactaudit audit` lists them.)")
    return "\n\n".join(parts) + "\n"


def _entry(item: Item) -> str:
    line = f", {line_numbers(item.lines, _MOST_LINES)}" if item.lines else ""
    name = f"{_short(item.text, 120)}: " if item.family is Family.NAME else ""
    entry = [f'- {name}"{_short(_words(item))}" ({_WHO.get(item.speaker, "a tool")}{line})']
    if item.answers:
        entry.append(f'  In answer to: "{_short(item.answers, 300)}"')
    if item.comment:
        entry.append(f"  My comment: {_short(item.comment)}")
    return "\n".join(entry)


def _standing_line(item: Item) -> str:
    question = f' (in answer to "{_short(item.answers, 300)}")' if item.answers else ""
    return f"- {_short(_words(item))}{question}"


def _words(item: Item) -> str:
    return _LIST_MARK.sub("", item.quote if item.family is Family.NAME else item.text)


def _short(text: str, limit: int = _LONGEST_QUOTE) -> str:
    return inert(one_line(text, limit))


def _is_reloaded(item: Item) -> bool:
    """Whether Claude Code puts the file that holds an item back into the context by itself."""
    return any(each.source == "notes" and _RELOADED.search(each.path or "") for each in item.evidence)


def _place(item: Item) -> str:
    for evidence in item.evidence:
        if evidence.path or evidence.commit:
            return _short(evidence.path or f"commit {(evidence.commit or '')[:10]}", 200)
    return item.fate.value
