import csv
import io
import json
import shutil
from pathlib import Path

import pytest

from compactaudit.labelling.store import store_path

FORMAT_1 = Path(__file__).parent / "format1"


@pytest.fixture
def ids(transcript, items):
    return {text: item["id"] for text, item in items(transcript).items()}


@pytest.fixture
def rows(run, transcript):
    """The CSV report, with two labels and a comment filled in."""
    rows = list(csv.reader(io.StringIO(run("audit", transcript, "--format", "csv").out.removeprefix("\ufeff"))))
    for row in rows:
        if "retry_budget" in row:
            row[2:4] = "deliberation", 'Too "clever"; dropped, déjà vu'
        elif "lease_owner" in row:
            row[2] = "noise"
    return rows


def sheet(rows, separator=",", encoding="utf-8"):
    with open("sheet.csv", "w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=separator).writerows(rows)
    return "sheet.csv"


def test_with_no_terminal_it_names_the_ways_that_need_none(run, transcript):
    code, out, err = run("label", transcript)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert "--set" in err and "--import" in err


def test_set_labels_replaces_and_clears(run, transcript, ids, labels):
    budget, lease = ids["retry_budget"], ids["lease_owner"]
    result = run("label", transcript, "--set", f"{budget}=noise", "--set", f"{lease.upper()}=Artifact")
    assert result.out == "Changed 2 labels.\n"
    assert labels(transcript) == {"retry_budget": "noise", "lease_owner": "artefact"}
    run("label", transcript, "--set", f"{budget}=instruction", "--set", f"{lease}=none")
    assert labels(transcript) == {"retry_budget": "instruction"}


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ("kzzzzzzz=noise", "no item has the id"),
        ("{}=vital", "is not a label"),
        ("{}", "ID=LABEL"),
        ("{}=artefact", "another label"),
    ],
)
def test_one_bad_set_changes_nothing(run, transcript, ids, bad, message):
    budget = ids["retry_budget"]
    code, _, err = run("label", transcript, "--set", f"{budget}=noise", "--set", bad.format(budget))
    assert code == 2
    assert message in err
    assert not store_path().exists()


def test_a_label_on_a_kept_item_is_said_not_to_count(run, transcript, ids):
    assert "not counted" in run("label", transcript, "--set", f"{ids['RetryQueue']}=noise").err


def test_labels_follow_a_moved_and_grown_transcript(run, chat, transcript, ids, labels, tmp_path):
    run("label", transcript, "--set", f"{ids['retry_budget']}=noise")
    transcript.unlink()
    chat.assistant("Again, `retry_budget` would help.")
    chat.compact()
    moved = chat.save(tmp_path / "elsewhere" / "renamed.jsonl")
    assert labels(moved, "--compaction", "1") == {"retry_budget": "noise"}
    assert labels(moved, "--compaction", "2") == {}


TRIPS = {
    "as written": lambda rows: sheet(rows),
    "byte order mark and semicolons": lambda rows: sheet(rows, ";", "utf-8-sig"),
    "tabs": lambda rows: sheet(rows, "\t"),
    "title and empty rows": lambda rows: sheet([["Losses, March"], [], rows[0], [""] * 22, *rows[1:], []], ";"),
    "separator hint": lambda rows: sheet([["sep=", ""], *rows], ";"),
    "letter case and spaces": lambda rows: sheet([[f" {cell.upper()} " for cell in row[:3]] + row[3:] for row in rows]),
    "numbers with decimals": lambda rows: sheet([rows[0], *([row[0], "1,00", *row[2:]] for row in rows[1:])]),
    "columns moved and dropped": lambda rows: sheet([[row[3], "x", row[2], row[0]] for row in rows]),
}


@pytest.mark.parametrize("trip", TRIPS)
def test_import_after_a_spreadsheet(run, transcript, rows, items, labels, trip):
    assert run("label", transcript, "--import", TRIPS[trip](rows)).out == "Changed 2 labels and 1 comment.\n"
    assert labels(transcript) == {"retry_budget": "deliberation", "lease_owner": "noise"}
    assert items(transcript)["retry_budget"]["comment"] == 'Too "clever"; dropped, déjà vu'


@pytest.mark.parametrize(("column", "cell"), [(0, "kzzzzzzz"), (0, ""), (1, "7"), (1, "1-Jan"), (1, ""), (2, "vital")])
def test_a_bad_row_is_named_and_nothing_changes(run, transcript, rows, column, cell):
    bad = [*rows[1][:2], "noise", *rows[1][3:]]
    bad[column] = cell
    code, _, err = run("label", transcript, "--import", sheet([["Title"], [], rows[0], *rows[2:], bad]))
    assert code == 2
    assert f"sheet.csv row {len(rows) + 2}:" in err
    assert not store_path().exists()


@pytest.mark.parametrize(("encoding", "message"), [("cp1252", "comment is not UTF-8"), ("utf-16", "CSV UTF-8")])
def test_another_encoding_is_never_misread(run, transcript, rows, encoding, message):
    assert message in run("label", transcript, "--import", sheet(rows, encoding=encoding)).err
    assert not store_path().exists()


def test_an_unclosed_quote_does_not_swallow_rows(run, transcript, ids):
    Path("sheet.csv").write_text(f'id,label,comment\n{ids["retry_budget"]},noise,"oops\n{ids["lease_owner"]},noise,\n')
    assert "row 2: it is not valid CSV" in run("label", transcript, "--import", "sheet.csv").err


def test_an_empty_cell_keeps_the_stored_label(run, transcript, rows, ids, labels):
    run("label", transcript, "--set", f"{ids['jitter_window']}=instruction")
    run("label", transcript, "--import", sheet(rows))
    assert labels(transcript)["jitter_window"] == "instruction"


def test_a_comment_like_a_formula_is_guarded_and_comes_back_the_same(run, transcript, ids, items):
    run("label", transcript, "--import", sheet([["id", "label", "comment"], [ids["lease_owner"], "", "=cmd();=1"]]))
    for command in (["label", "--export", "out.csv"], ["audit", transcript, "--output", "out.csv"]):
        run(*command)
        assert "'=cmd();'=1" in Path("out.csv").read_text("utf-8")
        assert run("label", transcript, "--import", "out.csv").out.startswith("Nothing changed")
    assert items(transcript)["lease_owner"]["comment"] == "=cmd();=1"


def test_import_finds_the_session_that_the_sheet_names(run, home, transcript, rows, labels):
    assert "which was not found" in run("label", "--import", sheet(rows)).err
    (home / ".claude/projects/p").mkdir(parents=True)
    shutil.copy(transcript, home / ".claude/projects/p")
    assert run("label", "--import", "sheet.csv").code == 0
    assert len(labels(transcript)) == 2


def test_labels_are_exported_after_the_transcript_is_deleted(run, transcript, ids):
    run("label", transcript, "--set", f"{ids['retry_budget']}=deliberation")
    transcript.unlink()
    for session in ([], [transcript], ["ch"]):
        [row] = csv.DictReader(io.StringIO(run("label", *session, "--export", "-").out))
        assert (row["label"], row["quote"]) == ("deliberation", "It might have `retry_budget` in it.")
    assert run("label", "other", "--export", "-").code == 2


def test_an_empty_store_does_not_write_over_an_earlier_export(run):
    Path("out.csv").write_text("earlier")
    assert run("label", "--export", "out.csv").code == 2
    assert Path("out.csv").read_text() == "earlier"


def test_a_store_of_format_1_still_labels_its_transcript(run, items, labels):
    """The files in format1/ are never remade: they stand for labels that users already have."""
    store_path().parent.mkdir(parents=True)
    shutil.copy(FORMAT_1 / "labels.sqlite3", store_path())
    expected = json.loads((FORMAT_1 / "labels.json").read_text("utf-8"))["labels"]
    run("label", "--export", "out.json")
    assert json.loads(Path("out.json").read_text("utf-8"))["labels"] == expected
    assert labels(FORMAT_1 / "chat.jsonl") == {row["text"]: row["label"] for row in expected}
    assert run("label", FORMAT_1 / "chat.jsonl", "--set", f"{expected[0]['id']}=none").code == 0
