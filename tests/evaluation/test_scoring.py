"""The evaluation's own arithmetic, on cases whose answers are known."""

import json

import pytest

from compactaudit.model import Fate, Item, Kind, Share, Speaker, Survival
from evaluation.__main__ import main
from evaluation.labels import Labelled, is_same_name, is_same_statement, item_for
from evaluation.planting import planted
from evaluation.scores import wilson
from tests.builders import Chat

KEPT = "Never edit the generated client."
LOST = "We tried websockets and dropped them."
UNFOUND = "The quarterly numbers look odd."


def item(text, kind=Kind.RULE, survival=Survival.DROPPED):
    return Item("id", kind, text, Speaker.USER, (1,), text, survival, Fate.NOWHERE)


@pytest.mark.parametrize(
    ("label", "found", "same"),
    [
        ("one two three four five", item("one two three six seven eight"), True),
        ("one two three four five", item("one two six seven eight"), False),
        ("yes please", item("Yes, please do."), True),
        ("yes please", item("yes do that"), False),
        ("one two three", item("one two three", Kind.OPEN), False),
        ("one two three", item("one two three " * 50), False),
    ],
)
def test_statements_match_on_three_fifths_of_the_shorter(label, found, same):
    assert is_same_statement(label, found) is same


@pytest.mark.parametrize(
    ("label", "found", "same"),
    [
        ("commitSha", item("commit_sha", Kind.IDENTIFIER), True),
        ("Cart.total", item("shop.Cart.total", Kind.IDENTIFIER), True),
        ("committed_lines", item("total_committed_lines", Kind.IDENTIFIER), False),
        ("cart.py", item("src/cart.py", Kind.PATH), True),
        ("a/index.ts", item("b/index.ts", Kind.PATH), False),
    ],
)
def test_names_match_as_wholes(label, found, same):
    assert is_same_name(label, found) is same


def test_the_item_for_a_label_is_the_likest_whatever_its_survival():
    likest = item("never edit the client", survival=Survival.VERBATIM)
    label = Labelled("a.jsonl", 1, "rule", KEPT, "dropped", True)
    assert item_for(label, [item("never edit the server or the client"), likest]) is likest


@pytest.mark.parametrize(
    ("share", "interval"), [((8, 10), (0.490, 0.943)), ((0, 10), (0, 0.278)), ((10, 10), (0.722, 1)), ((0, 0), (0, 1))]
)
def test_wilson_interval(share, interval):
    assert wilson(Share(*share)) == pytest.approx(interval, abs=0.001)


def test_planting_removes_every_line_that_states_the_rule():
    summary = f'Fixed the cart.\n- "{KEPT}"\n- The generated client is not to be changed.'
    assert planted(summary, KEPT) == {
        "removed": "Fixed the cart.",
        "blunted": "Fixed the cart.\n   - Take care with Never, generated, client.",
    }
    assert planted("Fixed the cart.", KEPT) == {}


def test_the_table_and_the_misses(tmp_path, capsys):
    chat = Chat(tmp_path)
    for text in (KEPT, LOST, UNFOUND, "Always sign the tags."):
        chat.user(text)
    for number in range(8):
        chat.assistant(f"Step {number} passes.")
        chat.user("What is next?")
    chat.compact(f'The user said "{KEPT}"')
    rows = [(1, "rule", KEPT, "verbatim"), (2, "rejected", LOST, "dropped"), (3, "decision", UNFOUND, "dropped")]
    labels = []
    for file, own in (("mine.jsonl", rows), ("entire-02.jsonl", rows[2:])):
        chat.save(tmp_path / "real" / file)
        labels += [json.dumps(Labelled(file, *row, True)._asdict()) for row in own]
    (tmp_path / "labels").mkdir()
    (tmp_path / "labels" / "labels.jsonl").write_text("\n".join(labels))

    main([str(tmp_path)])
    out = capsys.readouterr().out
    cells = [[cell.strip() for cell in line.split("|")[1:-1]] for line in out.split("\n") if line.startswith("|")]
    table = {title: [each.split(";")[0] for each in figures] for title, _, *figures in cells}
    assert table["Statement recall"] == ["0.67 (2/3", "0.00 (0/1"]
    assert table["Statement precision"] == ["0.67 (2/3", "0.00 (0/3"]
    assert table["Lost caught"] == table["Kept confirmed"] == ["1.00 (1/1", "-"]
    assert table["Lost statements reported"][0] == "0.50 (1/2"
    assert table["Planted rule losses reported"][0] == "1.00 (2/2"
    assert table["- the real summary"][0] == "0.33 (1/3"
    assert table["- the five-question policy"][0] == "0.67 (2/3"
    assert table["- the tool-calls policy"][0] == "1.00 (3/3"
    assert f"mine.jsonl:3 decision {UNFOUND}" in out
    assert "entire-02" not in out


def test_a_folder_without_labels_is_bad_input(tmp_path, capsys):
    with pytest.raises(SystemExit, match="2"):
        main([str(tmp_path)])
    assert "labels/labels.jsonl" in capsys.readouterr().err
