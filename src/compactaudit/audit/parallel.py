"""Shares the compactions of one long transcript among several processes."""

from dataclasses import replace
from functools import partial
from itertools import cycle
from pathlib import Path

from compactaudit.agents.sessions import describe, open_transcript, size_of
from compactaudit.audit.items import Extractor, extract
from compactaudit.audit.pipeline import audit_file, audit_sides
from compactaudit.audit.selection import check_inputs, selected_sides
from compactaudit.model import Audit, Options, Progress, no_progress
from compactaudit.system.workers import Workers, n_cores

_BYTES_PER_PROCESS = 16 << 20
_MOST_PROCESSES = 4
"""Each reads the whole file, so more of them would cost memory and gain little."""


def audit_in_parallel(path: Path, options: Options, progress: Progress, extractor: Extractor = extract) -> list[Audit]:
    """What `audit_file` gives. This process takes the first share, and reports its progress."""
    check_inputs(options)
    n_shares = max(min(n_cores(), _MOST_PROCESSES, size_of(path) // _BYTES_PER_PROCESS), 1)
    if n_shares == 1:
        return audit_file(path, options, progress, extractor=extractor)
    audit_share = partial(_audit_share, path, options, extractor, _shares(len(describe(path).compactions), n_shares))
    with Workers(n_shares - 1) as workers:
        others = workers.map(audit_share, range(1, n_shares))
        shares = [audit_share(0, progress), *others]
    audits = sorted((audit for share in shares for audit in share), key=lambda audit: audit.compaction.number)
    # A file that is still being written may have gained a compaction that only some of the processes saw.
    whole = [audit for number, audit in enumerate(audits, 1) if audit.compaction.number == number]
    return [replace(audit, session=whole[-1].session) for audit in whole]


def _shares(n_compactions: int, n_shares: int) -> list[int]:
    """The share that each compaction falls to.

    Neighbours ask about the same names and files, and later ones ask more. So a share is an early run and a late one.
    """
    there_and_back = [*range(n_shares), *reversed(range(n_shares))]
    return [there_and_back[index * 2 * n_shares // n_compactions] for index in range(n_compactions)] or [0]


def _audit_share(
    path: Path, options: Options, extractor: Extractor, shares: list[int], share: int, progress: Progress = no_progress
) -> list[Audit]:
    transcript = open_transcript(path, progress)
    all_sides = (sides for sides, own in zip(selected_sides(transcript, options), cycle(shares)) if own == share)
    return audit_sides(all_sides, transcript, options, progress, extractor=extractor)
