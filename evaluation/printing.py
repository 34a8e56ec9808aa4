"""The figures as a Markdown table, and the misses as a list."""

from collections.abc import Iterator, Sequence

from compactaudit.text.masking import clean
from compactaudit.text.plain import one_line
from evaluation.labels import HELD_OUT
from evaluation.scores import Figure, Trial, share_of, wilson


def table(trials: Sequence[Trial]) -> str:
    """Each figure and its breakdown, for the tuning files and the held-out ones."""
    rows = [["Figure", "Target", "Tuning files", "Held-out files"]]
    for figure in Figure:
        own = [trial for trial in trials if trial.figure is figure]
        total = ["", ""] if figure.compares else _cells(own)
        rows.append([figure.title, f"{figure.target:.2f}" if figure.target else "", *total])
        for part in sorted({trial.part for trial in own} - {""}):
            rows.append([f"- {part}", "", *_cells([trial for trial in own if trial.part == part])])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows)


def _cells(trials: Sequence[Trial]) -> Iterator[str]:
    for held_out in (False, True):
        share = share_of(trial for trial in trials if (trial.file in HELD_OUT) == held_out)
        low, high = wilson(share)
        yield f"{share.fraction:.2f} ({share.part}/{share.whole}; {low:.2f}-{high:.2f})" if share.whole else "-"


def misses(trials: Sequence[Trial]) -> Iterator[str]:
    """The failed trials under a heading for each figure."""
    for figure in Figure:
        if figure.compares:
            continue
        if failed := [trial for trial in trials if trial.figure is figure and not trial.passed]:
            yield f"\n## {figure.title}: {len(failed)} missed\n"
        for trial in failed:
            yield " ".join(filter(None, [f"{trial.file}:{trial.line}", trial.part, one_line(clean(trial.text), 200)]))
            if trial.detail:
                yield f"    {one_line(trial.detail, 200)}"
