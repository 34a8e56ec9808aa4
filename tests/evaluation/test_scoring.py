"""The evaluation's own arithmetic, on cases whose answers are known."""

import json

import pytest

from compactaudit.model import Fate, Item, Kind, Share, Speaker, Survival
from evaluation.__main__ import main
from evaluation.briefs import point_trials
from evaluation.labels import Labelled, is_same_name
from evaluation.planting import planted
from evaluation.points import Point, Quote, read_labelled, runs_of
from evaluation.scores import wilson
from tests.builders import Chat, Repo

KEPT = "Never edit the generated client."
LOST = "We tried websockets and dropped them."


def item(text, kind=Kind.RULE, survival=Survival.DROPPED):
    return Item("id", kind, text, Speaker.USER, (1,), text, survival, Fate.NOWHERE)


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
    chat.user(KEPT)
    chat.assistant("I added `retry_budget`.")
    chat.compact(f'The user said "{KEPT}"')
    chat.save(tmp_path / "real" / "mine.jsonl")
    rows = [(1, "rule", KEPT, "verbatim"), (2, "name", "retry_budget", "dropped"), (2, "name", "unsaid_name", "kept")]
    (tmp_path / "labels").mkdir()
    labels = [json.dumps(Labelled("mine.jsonl", *row, True)._asdict()) for row in rows]
    (tmp_path / "labels" / "labels.jsonl").write_text("\n".join(labels))

    main([str(tmp_path), "--misses"])
    out = capsys.readouterr().out
    cells = [[cell.strip() for cell in line.split("|")[1:-1]] for line in out.split("\n") if line.startswith("|")]
    table = {title: result for title, _, result, _ in cells}
    assert table["Name recall"] == "1 of 2 (50%)"
    assert table["Name survival"] == "1 of 1 (100%)"
    assert table["Planted rule losses reported"] == "2 of 2 (100%)"
    assert "mine.jsonl:2 tuning files unsaid_name" in out


def test_points_are_read_from_git_and_held_against_the_brief(tmp_path):
    chat = Chat(tmp_path)
    chat.user(KEPT)
    chat.assistant(LOST)
    chat.compact(LOST)
    repo = Repo(tmp_path / "shop+cart")
    repo.commit({"chat.jsonl": chat.save(tmp_path / "chat.jsonl").read_bytes()})
    start = "\n".join(strings(chat.records[0])).index(KEPT)
    row = f"shop/cart\t{repo.git('rev-parse', 'HEAD:chat.jsonl')}\trule\tstands\tdropped\t1:{start}:{start + len(KEPT)}"
    (tmp_path / "points.tsv").write_text(f"repo\tblob\tkind\tstatus\tsurvival\tspans\n{row}\n")
    [labelled] = read_labelled([tmp_path / "points.tsv"], tmp_path)
    assert labelled.points[0].quotes == [(1, KEPT)]
    outcomes = {trial.figure.name: trial.passed for trial in point_trials(labelled)}
    assert outcomes == {"IN_BRIEF": True, "BASELINE": True, "TYPED": True, "LOST_CAUGHT": True}


def strings(record):
    return [
        text
        for value in record.values()
        for text in (strings(value) if type(value) is dict else [value])
        if type(text) is str
    ]


@pytest.mark.parametrize(
    ("text", "held"), [("one two three four", True), ("one two three", False), ("four one", False)]
)
def test_a_text_holds_a_point_with_half_of_its_runs(text, held):
    point = Point(Kind.RULE, True, False, [Quote(1, "One, two, three, four, five!")])
    assert point.is_in(runs_of(text)) is held


def test_a_folder_without_labels_is_bad_input(tmp_path, capsys):
    with pytest.raises(SystemExit, match="2"):
        main([str(tmp_path)])
    assert "labels/labels.jsonl" in capsys.readouterr().err
