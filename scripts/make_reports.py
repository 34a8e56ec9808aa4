"""Writes the sample's report in each format to `reports/`, and the README's pictures of the text and the page."""

import io
import shutil
import subprocess
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory

from rich.cells import cell_len
from rich.console import Console, RenderableType
from rich.segment import Segment

from compactaudit.cli.terminal import WIDTH
from compactaudit.demo.sample import audit_sample
from compactaudit.render.formats import Format
from compactaudit.report import render

ROOT = Path(__file__).resolve().parent.parent

_ENDINGS = {Format.JSON: "json", Format.MARKDOWN: "md", Format.CSV: "csv", Format.HTML: "html"}
_BROWSERS = ("chromium", "chromium-browser", "google-chrome")
_FIRST_SCREEN = "1200,860"
_COLOURS = {
    "red": "#ff8080",
    "green": "#4cc79c",
    "yellow": "#e5b04c",
    "blue": "#6ea8fe",
    "magenta": "#b899f5",
    "cyan": "#5fc9d6",
}
_INK, _CELL, _LINE, _MARGIN = "#e7e9ec", 9, 20, 20


def build() -> dict[str, bytes]:
    """Each generated file, by its path from the top of the repository."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        audits = audit_sample(Path(folder))
    files = {f"reports/sample.{ending}": str(render(audits, format)) for format, ending in _ENDINGS.items()}
    last = _lines(render(audits[-1:], Format.TEXT))
    files["reports/sample.txt"] = _plain(last)
    files["reports/sample-all.txt"] = _plain(_lines(render(audits, Format.TEXT, verbose=True)))
    files["docs/images/report.svg"] = _picture([[Segment("$ compactaudit audit")], *last])
    return {name: text.encode() for name, text in files.items()}


def _lines(report: RenderableType) -> list[list[Segment]]:
    console = Console(file=io.StringIO(), width=WIDTH, color_system="standard", legacy_windows=False)
    return console.render_lines(report, pad=False)


def _plain(lines: list[list[Segment]]) -> str:
    return "".join("".join(segment.text for segment in line) + "\n" for line in lines)


def _picture(lines: list[list[Segment]]) -> str:
    """A terminal as SVG. Unlike Rich's own export it loads no font, and is the same under every release of Rich."""
    width, height = WIDTH * _CELL + 2 * _MARGIN, len(lines) * _LINE + 2 * _MARGIN
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" role="img" '
        'font-family="ui-monospace, Menlo, Consolas, monospace" font-size="15">',
        "<title>The text report on the sample session</title>",
        f'<rect width="{width}" height="{height}" rx="8" fill="#16191d"/>',
    ]
    for row, line in enumerate(lines):
        column = 0
        for segment in line:
            if segment.text.strip():
                parts.append(_shape(segment, column, row))
            column += cell_len(segment.text)
    return "\n".join([*parts, "</svg>\n"])


def _shape(segment: Segment, column: int, row: int) -> str:
    text, style = segment.text.strip(), segment.style
    x, y = _MARGIN + _CELL * (column + segment.text.index(text)), _MARGIN + _LINE * row
    fill = f'fill="{_COLOURS.get(style.color.name, _INK) if style and style.color else _INK}"'
    if not text.strip("█░"):
        track, filled = (
            f'<rect x="{x}" y="{y + 4}" height="12" width="{_CELL * n}"' for n in (len(text), text.count("█"))
        )
        return f'{track} fill="#2c313a"/>{filled} {fill}/>'
    fill += ' font-weight="bold"' if style and style.bold else ' opacity=".62"' if style and style.dim else ""
    spaced = escape(text).replace(" ", "\xa0")
    return f'<text x="{x}" y="{y + 15}" textLength="{_CELL * cell_len(text)}" {fill}>{spaced}</text>'


def photograph(page: Path, picture: Path) -> None:
    """Save a page's first screen. Its bytes depend on the browser and the fonts, so no test compares them."""
    browser = next(filter(None, map(shutil.which, _BROWSERS)), None)
    if browser is None:
        raise SystemExit(f"Install Chromium to make {picture.name}.")
    with TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        options = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"]
        options += ["--hide-scrollbars", f"--window-size={_FIRST_SCREEN}", f"--user-data-dir={profile}"]
        subprocess.run([browser, *options, f"--screenshot={picture}", page.as_uri()], check=True, capture_output=True)


def main() -> None:
    """Write the files."""
    for name, content in build().items():
        (ROOT / name).parent.mkdir(parents=True, exist_ok=True)
        (ROOT / name).write_bytes(content)
        print(f"Wrote {name}")
    photograph(ROOT / "reports/sample.html", ROOT / "docs/images/page.png")
    print("Wrote docs/images/page.png")


if __name__ == "__main__":
    main()
