"""The account of one name or sentence: where it was said, what each compaction made of it, and where it is held."""

from collections.abc import Sequence

from compactaudit.model import Audit, Item
from compactaudit.render.entries import dotted, write_full, write_sources
from compactaudit.render.outline import heading
from compactaudit.render.page import Document, Page
from compactaudit.render.phrases import Wording, joined, line_numbers, marks, quoted, verdict


def render_trace(text: str, audits: Sequence[Audit]) -> Document:
    """Each audit holds only the traced items, or none where the text was not in the context before its compaction."""

    def fill(page: Page) -> None:
        page.title("trace", quoted(text))
        found = [(audit, audit.items[0]) for audit in audits if audit.items]
        if not found:
            page.gap()
            page.write(_not_found(audits))
            return
        page.write(_outcome(found))
        absent: list[Audit] = []
        for audit in audits:
            if audit.items:
                _write_absent(page, absent)
                absent = []
                _write_compaction(page, audit)
            else:
                absent.append(audit)
        _write_absent(page, absent)
        write_sources(page, [audit for audit, _ in found])

    return Document(fill)


def _not_found(audits: Sequence[Audit]) -> str:
    known = [audit for audit in audits if audit.size]
    if not known:
        return "The file holds nothing from before the compaction, so there is nowhere to look."
    return (
        f"It is not in the conversation before {_which(known)}. "
        "Try fewer words, or --scope all to look in thinking, commands and tool output too."
    )


def _outcome(found: Sequence[tuple[Audit, Item]]) -> str:
    audit, item = found[-1]
    wording = Wording.of(audit)
    first = line_numbers(sorted(found[0][1].lines)[:1], unit=wording.unit)
    result = "; ".join([verdict(item, wording), *marks(item, audit.compaction, wording.unit)])
    if audit.compaction.is_live:
        return f"First said at {first}. It is in the live conversation, and not lost yet: {result}."
    return f"First said at {first}. At compaction {audit.compaction.number}: {result}."


def _write_compaction(page: Page, audit: Audit) -> None:
    title, *details = heading(audit)
    page.gap()
    page.write(*dotted([(title, "bold"), *((part, "dim") for part in details)]))
    for item in audit.items:
        write_full(page, item, audit)


def _write_absent(page: Page, audits: Sequence[Audit]) -> None:
    if known := [audit for audit in audits if audit.size]:
        page.gap()
        page.write((f"Not in the context before {_which(known)}.", "dim"))
    if unknown := [audit for audit in audits if not audit.size]:
        page.gap()
        page.write((f"The file holds nothing from before {_which(unknown)}.", "dim"))


def _which(audits: Sequence[Audit]) -> str:
    if all(audit.compaction.is_live for audit in audits):
        return "the next compaction"
    numbers = [audit.compaction.number for audit in audits]
    if len(numbers) > 2 and numbers[-1] - numbers[0] == len(numbers) - 1:
        return f"compactions {numbers[0]} to {numbers[-1]}"
    return f"compaction{'s' if numbers[1:] else ''} {joined(map(str, numbers))}"
