"""Writes CSV and Markdown in which hostile text stays text."""

import re
from collections.abc import Iterable, Sequence

from compactaudit.text.masking import clean

MARKDOWN_FOOTER = "Made by compactaudit. Every fate is as of the time of the compaction."
"""It also marks the document as a report of ours."""

# Where the list separator is a semicolon or a tab, a spreadsheet starts a new cell at one, and a new row at a newline.
_FORMULA = re.compile(r"""^(?=\s*[=+\-@＝＋－＠])|(?<=[;\t\n])(?=[ "]{0,40}(?:=|[+\-@][^\s(|]{0,200}[(|]))""")
# Besides the syntax: `@name` and `#12` notify people and link issues on GitHub, and addresses become links.
_SYNTAX = re.compile(r"[\\`*\[\]<>|~&$#]|(?<![^\W_])_|_(?![^\W_])|^[-+=]|(?<=^\d)[.)](?= |$)|(?<=^\d\d)[.)](?= |$)")
_LINKED = re.compile(r"((?:\b(?:https?|ftp)://|\bwww\.|(?<!\w)[@#](?=\w))[^\s`]*[\w/])")


def csv_cell(value: object) -> str:
    """A value as a cell's text, with an apostrophe before anything that a spreadsheet would run as a formula."""
    if isinstance(value, str):
        return _FORMULA.sub("'", value)
    return "" if value is None else str(value)


def csv_document(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A CSV file of already clean values. It starts with the byte order mark that Excel needs to read UTF-8."""
    import pandas as pd

    frame = pd.DataFrame(([csv_cell(value) for value in row] for row in rows), columns=list(columns), dtype=object)
    return "\ufeff" + frame.to_csv(index=False, lineterminator="\r\n")


def markdown_text(text: str) -> str:
    """Text on one line that Markdown shows as it is: no emphasis, HTML, image, link or mention."""
    pieces = _LINKED.split(_flat(text))
    return "".join(
        markdown_code(piece) if odd % 2 else _SYNTAX.sub(r"\\\g<0>", piece) for odd, piece in enumerate(pieces)
    )


def markdown_code(text: str) -> str:
    """Text on one line as a code span, fenced by more backticks than it holds."""
    flat = _flat(text)
    if "|" in flat or "<" in flat:
        # Renderers disagree on whether a bar ends a table cell inside a span, and a broken span would free any HTML.
        return "<code>" + _SYNTAX.sub(r"\\\g<0>", flat) + "</code>"
    fence = "`" * (max(map(len, re.findall("`+", flat)), default=0) + 1)
    padding = " " if "`" in flat else ""
    return f"{fence}{padding}{flat}{padding}{fence}" if flat else ""


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[object]], numeric: Iterable[int] = ()) -> str:
    """A table of cells that are already Markdown. The columns numbered in `numeric`, from 0, are aligned right."""
    right = set(numeric)
    rule = ["---:" if column in right else "---" for column in range(len(header))]
    return "\n".join("| " + " | ".join(map(str, row)) + " |" for row in (header, rule, *rows))


def _flat(text: str) -> str:
    return " ".join(clean(text).split())
