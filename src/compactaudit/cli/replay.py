"""`compactaudit replay`: what a keep-or-drop pass would have left."""

from collections.abc import Sequence
from math import isfinite
from pathlib import Path
from typing import Annotated

import typer

from compactaudit.agents.sessions import find_session, stored_in
from compactaudit.cli.options import (
    CompactionOption,
    ForceOption,
    NotesOption,
    OutputOption,
    RepoOption,
    ScopeOption,
    SessionArgument,
    SummaryOption,
    build_options,
)
from compactaudit.cli.terminal import emit, progress_bar, say, warn
from compactaudit.errors import CompactAuditError
from compactaudit.model import Scope
from compactaudit.render.formats import Format, pick_format
from compactaudit.replay.costs import WRITE_PREMIUM, Prices
from compactaudit.replay.policies import Policy, Rules
from compactaudit.replay.pruning import Replay, replay_file
from compactaudit.replay.report import render_json, render_text
from compactaudit.system.files import write_whole

_PRICES = Prices()


def command(
    session: SessionArgument = None,
    policy: Annotated[Policy | None, typer.Option(help="Whose rules to follow. Default: both, side by side.")] = None,
    goal: Annotated[str | None, typer.Option(metavar="TEXT", help="What the session is to do next.")] = None,
    threshold: Annotated[float, typer.Option(min=0, max=1, help="The score that a row needs.")] = 0.5,
    pin_first: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Never touch the first N rows. Default: the policy's.")
    ] = None,
    pin_newest: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Never touch the newest N rows. Default: the policy's.")
    ] = None,
    rows: Annotated[bool, typer.Option("--rows", help="Give each row's verdict and its reason.")] = False,
    write: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the first policy's pruned text to this new file.")
    ] = None,
    price_input: Annotated[float, typer.Option(min=0, help="Dollars per million input tokens.")] = _PRICES.input,
    price_output: Annotated[float, typer.Option(min=0, help="The same, for output tokens.")] = _PRICES.output,
    price_cached: Annotated[float, typer.Option(min=0, help="The same, for cached input.")] = _PRICES.cached,
    price_cache_write: Annotated[
        float | None, typer.Option(min=0, help="The same, for writing to the cache. Default: 1.25 times the input.")
    ] = None,
    price_scorer: Annotated[float, typer.Option(min=0, help="The same, for the scorer's input.")] = _PRICES.scorer,
    compaction: CompactionOption = "last",
    summary: SummaryOption = None,
    repo: RepoOption = None,
    notes: NotesOption = None,
    scope: ScopeOption = Scope.CONVERSATION,
    format: Annotated[Format | None, typer.Option(metavar="text|json", case_sensitive=False, help="The form.")] = None,
    output: OutputOption = None,
    force: ForceOption = False,
) -> None:
    """Show what a keep-or-drop plugin would have left, and cost, beside the real summary.

    The rules are the plugins' published ones, and the scores only approximate their hosted model's.

    Example: compactaudit replay --policy five-question --rows --write pruned.txt
    """
    prices = Prices(
        input=price_input,
        output=price_output,
        cached=price_cached,
        scorer=price_scorer,
        cache_write=price_input * WRITE_PREMIUM if price_cache_write is None else price_cache_write,
    )
    if not all(map(isfinite, (*prices, threshold))):
        raise CompactAuditError("Prices and --threshold must be ordinary numbers.")
    if prices.cached > min(prices.input, prices.cache_write):
        raise CompactAuditError(
            "--price-cached is above --price-input or --price-cache-write, so a miss would be a saving."
        )
    if (format := pick_format(format, output)) not in (Format.TEXT, Format.JSON):
        raise CompactAuditError(f"A replay has no {format} form. Use text or json.")
    if write and write.exists():
        raise CompactAuditError(f"{write} exists, and is never written over. Give --write a new file.")
    options = build_options(compaction, summary, repo, notes, scope)
    policies = [Rules(each, threshold, goal, pin_first, pin_newest) for each in ([policy] if policy else Policy)]
    path = find_session(session, compacted=summary is None)
    with progress_bar() as progress:
        replays = replay_file(path, options, policies, progress)
    if write:
        _write_pruned(replays, write)
    warn(warning for replay in replays for warning in replay.real.warnings)
    report = (render_json if format is Format.JSON else render_text)(replays, prices, rows)
    emit(report, output, protect=filter(None, (stored_in(path), summary, write)), force=force)


def _write_pruned(replays: Sequence[Replay], file: Path) -> None:
    pruned = [(replay.real.compaction.number, replay.passes[0][0]) for replay in replays if replay.passes]
    if not pruned:
        raise CompactAuditError("The file holds nothing from before the compaction, so there is nothing to write.")
    text = "\n".join(
        f"compactaudit replay: what {pruning.rules.policy} leaves at compaction {number}\n\n{pruning.text()}\n"
        for number, pruning in pruned
    )
    try:
        write_whole(file, text.encode())
    except OSError as error:
        raise CompactAuditError(f"Cannot write {file}: {error.strerror}. Give --write another file.") from error
    say(f"Wrote what {pruned[0][1].rules.policy} leaves to {file}")
