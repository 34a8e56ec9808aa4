"""A replay as text or JSON."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from compactaudit.model import Fate, Share, Tally
from compactaudit.render import outline
from compactaudit.render.entries import dotted, write_sources
from compactaudit.render.json import json_document
from compactaudit.render.page import Document, Page, Span, in_column
from compactaudit.render.verdict import answer
from compactaudit.replay.costs import Bill, Cost, Prices
from compactaudit.replay.policies import Action, Verdict
from compactaudit.replay.pruning import Pruning, Replay
from compactaudit.text.masking import clean
from compactaudit.text.plain import one_line

APPROXIMATE = (
    "The rules are the plugins' published ones. The scores come from compactaudit's own offline detector, "
    "which only approximates their hosted scorer: a real plugin would choose other rows."
)
_NO_STATEMENTS = "Statements kept are not compared: the detector that picked the rows would be marking its own work."
_TONES = {Action.KEEP: "green", Action.CUT: "yellow", Action.STUB: "yellow", Action.DROP: "red"}
_EXCERPT = 120


class _Way(NamedTuple):
    """One column of the comparison."""

    title: str
    characters: Share
    names: Tally
    cost: Cost
    pruning: Pruning | None = None


def _ways(replay: Replay, bill: Bill) -> list[_Way]:
    size = bill.size
    title = "summary" if size.summary_characters else "as recorded"
    ways = [_Way(title, Share(size.after_characters, size.characters), replay.real.tally, bill.by_summary())]
    for pruning, audit in replay.passes:
        left = Share(pruning.characters.part, size.characters)
        ways.append(_Way(pruning.rules.policy, left, audit.tally, bill.by_pruning(left.part), pruning))
    return ways


def render_text(replays: Sequence[Replay], prices: Prices, with_rows: bool) -> Document:
    """Each compaction's real summary beside each pass."""

    def fill(page: Page) -> None:
        page.write("compactaudit replay: ", (outline.session_title(replays[0].real.session), "bold"), most=1)
        page.write((APPROXIMATE, "yellow"))
        for replay in replays:
            real = replay.real
            page.gap()
            page.write(*dotted((part, "bold") for part in outline.heading(real)))
            if real.size is None:
                page.write(*answer(real))
                continue
            bill = Bill(real.compaction, real.size, prices)
            _write_comparison(page, _ways(replay, bill), bill)
            for notice in outline.notices([real]):
                page.notice(notice)
            for pruning, _ in replay.passes:
                _write_pass(page, pruning, with_rows)
        flags = (f"--price-{name.replace('_', '-')} {price:g}" for name, price in prices._asdict().items())
        page.heading("Prices", "dollars per million tokens")
        page.write(", ".join(flags), indent=2)
        write_sources(page, [replay.real for replay in replays])

    return Document(fill)


def _write_comparison(page: Page, ways: Sequence[_Way], bill: Bill) -> None:
    def row(title: str, cell: Callable[[_Way], object]) -> list[Span]:
        return [f"  {title}", *(str(cell(way)) for way in ways)]

    def section(title: str) -> list[Span]:
        return [(title, "bold"), *[""] * len(ways)]

    def names(title: str, fate: Fate) -> list[Span]:
        return row(title, lambda way: in_column(Share(way.names.count(fate), way.names.total)))

    unchecked = any(way.names.count(Fate.UNCHECKED) for way in ways)
    rows: list[list[Span]] = [
        ["", *((way.title, "bold") for way in ways)],
        section("Size afterwards"),
        row(f"characters, of {bill.size.characters:,}", lambda way: in_column(way.characters)),
        row(f"tokens, of {bill.tokens_before}", lambda way: way.cost.tokens_after),
        section(f"Names, of {ways[0].names.total:,}"),
        names("kept", Fate.KEPT),
        names("in git", Fate.GIT),
        names("in notes", Fate.NOTES),
        *([names("unchecked", Fate.UNCHECKED)] if unchecked else []),
        names("only on disk", Fate.DISK),
        names("nowhere (residue)", Fate.NOWHERE),
        section("Cost"),
        row("compacting", lambda way: dollars(way.cost.compacting)),
        row("one cache miss", lambda way: dollars(way.cost.cache_miss)),
        row("total", lambda way: dollars(way.cost.total)),
        row("each later request", lambda way: dollars(way.cost.later_request)),
    ]
    page.gap()
    page.table(rows, "<" + ">" * len(ways), indent=0)
    page.gap()
    whole_miss = dollars(bill.prices.cache_miss(bill.tokens_before.n))
    note = (
        f"~ marks an estimate. The summary is priced at {bill.summary_tokens} tokens out, reading from a warm "
        f"cache; from a cold one it would cost {dollars(bill.cold_summary)}. The cache miss is on the "
        f"rewritten context; on all {bill.tokens_before} tokens it would be {whole_miss}. {_NO_STATEMENTS}"
    )
    page.write((note, "dim"))


def _write_pass(page: Page, pruning: Pruning, with_rows: bool) -> None:
    rules, actions = pruning.rules, pruning.actions
    first, newest = rules.pins
    page.heading(rules.policy, f"threshold {rules.threshold:g}, first {first} and newest {newest} pinned")
    counts = ", ".join(f"{action} {actions[action]:,}" for action in Action if actions[action])
    page.write(
        f"Of {len(pruning.verdicts):,} rows: {counts}.", "" if with_rows else (" --rows says why.", "dim"), indent=2
    )
    if pruning.refusable:
        page.write("The cut is under 25%, so fast-jev-compaction would refuse it and use the summary.", indent=2)
    for verdict in pruning.verdicts if with_rows else ():
        score = "" if verdict.score is None else f" ({verdict.score:.2f})"
        lead = f"{verdict.row.number:>4} {verdict.action:<5}", _TONES[verdict.action]
        page.write(verdict.reason + score, (f" · {verdict.row.role}, line {verdict.row.line}", "dim"), lead=lead)
        page.write((_excerpt(verdict), "dim"), indent=10, most=1)


def _excerpt(verdict: Verdict) -> str:
    row = verdict.row
    text = f"{row.call.tool} {row.call.path or row.blocks[0].text}" if row.call else row.text
    return one_line(clean(text[: 40 * _EXCERPT]), _EXCERPT)


def dollars(amount: float) -> str:
    """An amount, to a tenth of a cent, or to a hundredth when it is under one cent."""
    return f"${amount:,.{3 if abs(amount) >= 0.01 else 4}f}"


def render_json(replays: Sequence[Replay], prices: Prices, with_rows: bool) -> str:
    """The same figures for scripts."""
    described = [_replay(replay, prices, with_rows) for replay in replays]
    return json_document({"note": APPROXIMATE, "prices": prices._asdict(), "replays": described})


def _replay(replay: Replay, prices: Prices, with_rows: bool) -> dict[str, Any]:
    real = replay.real
    bill = real.size and Bill(real.compaction, real.size, prices)
    return {
        "compaction": real.compaction._asdict(),
        "characters": bill and bill.size.characters,
        "tokens": bill and bill.tokens_before._asdict(),
        "cold_summary": bill and round(bill.cold_summary, 6),
        "cache_miss_on_all_tokens": bill and round(prices.cache_miss(bill.tokens_before.n), 6),
        "ways": [_way(way, with_rows) for way in _ways(replay, bill)] if bill else [],
        "warnings": real.warnings,
    }


def _way(way: _Way, with_rows: bool) -> dict[str, Any]:
    cost = way.cost
    fields: dict[str, Any] = {
        "way": way.title,
        "characters": way.characters.part,
        "tokens": cost.tokens_after._asdict(),
        "names": way.names.counts(),
        "cost": {
            name: round(getattr(cost, name), 6) for name in ("compacting", "cache_miss", "total", "later_request")
        },
    }
    if pruning := way.pruning:
        first, newest = pruning.rules.pins
        fields |= {"threshold": pruning.rules.threshold, "pin_first": first, "pin_newest": newest}
        fields |= {"refusable": pruning.refusable, "actions": {each.value: pruning.actions[each] for each in Action}}
        fields |= {"rows": list(map(_row, pruning.verdicts))} if with_rows else {}
    return fields


def _row(verdict: Verdict) -> dict[str, Any]:
    row = verdict.row
    return {
        "row": row.number,
        "line": row.line,
        "role": row.role,
        "action": verdict.action,
        "reason": verdict.reason,
        "score": verdict.score and round(verdict.score, 3),
        "excerpt": _excerpt(verdict),
    }
