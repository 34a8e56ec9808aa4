"""The figures as a Markdown table, and the misses as a list."""

from collections.abc import Iterator, Sequence

from compactaudit.text.masking import clean
from compactaudit.text.plain import one_line
from evaluation.scores import Figure, Trial, share_of, wilson


def table(trials: Sequence[Trial]) -> str:
    """Each figure that has trials, and its breakdown."""
    rows = [["Figure", "Target", "Result", "95% interval"]]
    for figure in Figure:
        if own := [trial for trial in trials if trial.figure is figure]:
            total = ["", ""] if figure.compares else _cells(own)
            rows.append([figure.title, f"{figure.target:.0%}" if figure.target else "", *total])
        for part in sorted({trial.part for trial in own} - {""}):
            rows.append([f"- {part}", "", *_cells([trial for trial in own if trial.part == part])])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows)


def _cells(trials: Sequence[Trial]) -> list[str]:
    share = share_of(trials)
    return [str(share), "{:.0%} to {:.0%}".format(*wilson(share))]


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
