"""JSON, CSV and Markdown."""

import csv
import io
import json
from html.parser import HTMLParser
from pathlib import Path

import jsonschema
import pytest
from markdown_it import MarkdownIt

from compactaudit.errors import CompactAuditError
from compactaudit.model import Fate
from compactaudit.render.formats import Format, pick_format
from compactaudit.render.tables import csv_cell
from compactaudit.report import render
from tests.report.made import COMMIT, HOSTILE, RULE, audit, candidate, full_audit, hostile_audit, item

ROOT = Path(__file__).parents[2]


def closed(schema):
    """The schema with no room for fields that it does not describe."""
    if not isinstance(schema, dict):
        return schema
    strict = {key: closed(value) for key, value in schema.items()}
    return strict | {"additionalProperties": False} if "required" in schema else strict


def validate(document):
    jsonschema.validate(document, closed(json.loads((ROOT / "docs/report.schema.json").read_bytes())))


def rows_of(*audits):
    return list(csv.DictReader(io.StringIO(render(audits, Format.CSV).removeprefix("\ufeff"), newline="")))


class Rendered(HTMLParser):
    """The tags and the text of Markdown, rendered with raw HTML allowed."""

    def __init__(self, markdown):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


def test_the_schema_describes_every_field():
    validate(json.loads(render([full_audit(), hostile_audit(), audit([], size=None)], Format.JSON)))


def test_json_has_the_tally_and_every_item():
    (found,) = json.loads(render([full_audit()], Format.JSON))["audits"]
    assert found["compaction"]["time"] == "2026-03-02T09:00:00Z"
    assert found["tally"]["name"] == {
        "total": 9,
        "kept": 2,
        "git": 1,
        "notes": 1,
        "unchecked": 1,
        "disk": 1,
        "nowhere": 3,
    }
    assert found["gone_for_good"]["all"] == {"least": 1, "most": 6}
    items = {each["text"]: each for each in found["items"]}
    assert len(items) == 13
    assert items["max_delay"]["evidence"][0]["commit"] == items["retry_budget"]["later"]["commit"] == COMMIT
    assert items["retry_budget"]["evidence"] == []


def test_csv_has_one_row_for_each_item():
    rows = rows_of(full_audit(), audit([item("später_ü")], 2))
    assert [row["id"] for row in rows[:-1]] == [each.id for each in full_audit().items]
    by_text = {row["text"]: row for row in rows}
    assert by_text["später_ü"]["compaction"] == "2"
    assert (by_text["jitter_ms"]["label"], by_text["jitter_ms"]["comment"]) == ("deliberation", "Weighed and dropped")
    assert by_text[RULE]["consequences"] == "Possible breach at line 120: Edit db/migrations/004.sql"


def test_csv_gives_the_range_the_work_done_again_and_each_history():
    rows = rows_of(full_audit())
    gone = [row["gone_for_good"] for row in rows]
    assert (gone.count("yes"), gone.count("yes") + gone.count("maybe")) == full_audit().tally.gone_for_good
    assert ["Read again at line" in row["work_redone"] for row in rows] == [True] + [False] * 12
    both = [audit([item("tax_id", fate=Fate.KEPT)], 1, 2), audit([item("tax_id")], 2, 2)]
    history = "kept by compaction 1, dropped at compaction 2"
    assert [row["history"] for row in rows_of(*both)] == [history] * 2
    assert render(both, Format.HTML).count(history) == 2


def test_a_candidate_is_a_passage_in_csv_and_counts_only_in_the_json_tally():
    made = audit([candidate()])
    (row,) = rows_of(made)
    assert (row["kind"], row["basis"], row["gone_for_good"]) == ("passage", "candidate", "")
    (found,) = json.loads(render([made], Format.JSON))["audits"]
    assert (found["tally"]["statement"]["total"], found["known"]["statement"]["total"]) == (1, 0)
    assert "shard" not in render([made], Format.MARKDOWN)


def test_no_csv_cell_is_a_formula():
    cells = [cell for row in rows_of(hostile_audit()) for cell in row.values()]
    assert f"'{HOSTILE}" in cells
    assert not any(cell.lstrip().startswith(("=", "+", "-", "@")) for cell in cells)


@pytest.mark.parametrize(
    ("given", "expected"),
    [("@SUM(1)", "'@SUM(1)"), ("\t=1", "'\t'=1"), ("a;=cmd()", "a;'=cmd()"), ("a = b", "a = b"), (-1, "-1")],
)
def test_csv_cells(given, expected):
    assert csv_cell(given) == expected


def test_markdown_renders_as_a_report():
    page = Rendered(render([full_audit()], Format.MARKDOWN, [Fate.NOTES]))
    for expected in (
        "dropped or weakened 3 of your 4 rules and facts",
        RULE,
        "Gone for good: 1 to 6",
        "Possible breach",
        "Try --dry-run",
    ):
        assert expected in page.text
    assert page.tags.count("table") == 4


def test_hostile_text_adds_nothing_to_markdown():
    page = Rendered(render([hostile_audit(1), hostile_audit(2)], Format.MARKDOWN, Fate))
    ours = {"h1", "h2", "p", "strong", "em", "code", "blockquote", "ul", "li"}
    assert set(page.tags) == ours | {"table", "thead", "tbody", "tr", "th", "td"}
    assert page.tags.count("h1") == 1
    assert page.text.count("=cmd()") == page.text.count(" ".join(HOSTILE.split())) > 20


@pytest.mark.parametrize("format", [Format.JSON, Format.CSV, Format.MARKDOWN, Format.HTML])
def test_an_audit_with_nothing_before_it_renders(format):
    assert render([audit([], 1, 2, size=None, summary=""), audit([], 2, 2)], format).endswith("\n")


@pytest.mark.parametrize(
    ("asked", "name", "expected"),
    [(None, "a.HTML", Format.HTML), (None, "a.md", Format.MARKDOWN), (Format.CSV, "a.json", Format.CSV)],
)
def test_the_ending_picks_the_format(asked, name, expected):
    assert pick_format(asked, Path(name)) is expected


def test_an_unknown_ending_is_refused():
    with pytest.raises(CompactAuditError, match=r"\.pdf"):
        pick_format(None, Path("a.pdf"))
