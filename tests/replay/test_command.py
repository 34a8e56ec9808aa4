import json

import pytest

RULE = "Never edit anything under db/migrations, and keep `legacy_total` as it is."


@pytest.fixture
def transcript(scene):
    scene.repo.commit({"cart.py": "held_in_git = 1\n"})
    scene.chat.user(RULE)
    scene.chat.assistant("Let me read `held_in_git`, `idle_name` and `summed_up`.")
    scene.chat.read("cart.py", "held_in_git = 1\n" * 50)
    scene.chat.compact("We talked about `summed_up`.")
    return scene.save()


def replay(run, *arguments):
    result = run("replay", *arguments, "--format", "json")
    assert result.code == 0, result.err
    return json.loads(result.out)


def test_the_summary_is_set_beside_each_policy(run, transcript):
    summary, questions, calls = replay(run, transcript, "--pin-newest", 0)["replays"][0]["ways"]
    audit = json.loads(run("audit", transcript, "--format", "json").out)["audits"][0]
    assert (summary["way"], questions["way"], calls["way"]) == ("summary", "five-question", "tool-calls")
    assert summary["names"] == audit["tally"]["name"]
    assert [(way["names"]["git"], way["names"]["nowhere"]) for way in (questions, calls)] == [(1, 2), (1, 0)]


def test_the_text_says_what_is_approximate_and_prints_the_prices(run, transcript):
    out = run("replay", transcript, "--price-input", 3, "--rows").out
    flat = " ".join(out.split())
    assert max(map(len, out.splitlines())) <= 80
    assert "only approximates their hosted scorer" in flat
    assert "Statements kept are not compared" in flat
    assert "--price-input 3, --price-output 20, --price-cached 0.2, --price-scorer 0.042" in flat
    assert "keep pinned" in flat


def test_each_row_has_a_verdict_and_a_reason_when_asked(run, transcript):
    arguments = transcript, "--policy", "five-question", "--pin-newest", 0
    assert "rows" not in replay(run, *arguments)["replays"][0]["ways"][1]
    rows = replay(run, *arguments, "--rows")["replays"][0]["ways"][1]["rows"]
    assert [(row["line"], row["action"], row["reason"]) for row in (rows[1], rows[3])] == [
        (2, "keep", "a user's constraint"),
        (4, "stub", "a rerun would print the same"),
    ]


def test_the_pruned_text_goes_to_a_new_file_and_the_transcript_never_changes(run, transcript, tmp_path):
    before = transcript.read_bytes(), transcript.stat().st_mtime_ns
    pruned = tmp_path / "pruned.txt"
    assert run("replay", transcript, "--pin-newest", 0, "--write", pruned).code == 0
    written = pruned.read_text()
    assert RULE in written and "idle_name" not in written
    for arguments in (["--write", pruned], ["--write", transcript], ["--format", "json", "--output", transcript]):
        assert run("replay", transcript, *arguments).code == 2
    assert (transcript.read_bytes(), transcript.stat().st_mtime_ns, pruned.read_text()) == (*before, written)


def test_every_compaction_is_replayed_even_beside_one_with_no_history(run, scene):
    scene.chat.records, scene.chat.parent = [], None
    scene.chat.compact()
    scene.say("second_name")
    scene.chat.compact()
    replays = replay(run, scene.save(), "--compaction", "all")["replays"]
    assert [len(each["ways"]) for each in replays] == [0, 3]
    assert "nothing from before" in run("replay", scene.save(), "--compaction", 1).out


@pytest.mark.parametrize(
    "arguments",
    [
        ["--threshold", "nan"],
        ["--price-input", "inf"],
        ["--price-cached", "9"],
        ["--format", "html"],
        ["--compaction", "9"],
        ["--write", "a/b"],
    ],
)
def test_bad_input_gets_one_line(run, transcript, arguments):
    code, out, err = run("replay", transcript, *arguments)
    assert (code, out, len(err.splitlines())) == (2, "", 1)
