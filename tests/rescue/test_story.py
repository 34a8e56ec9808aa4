"""Audit, label, rescue and lint on the sample, through the command line."""

import json

import pytest

from compactaudit.demo.sample import unpack
from tests.builders import Chat, Repo


@pytest.fixture
def sample(tmp_path):
    return unpack(tmp_path / "sample")


@pytest.fixture
def on_sample(run, sample):
    transcript, options = sample
    return lambda command, *more: run(
        command, transcript, "--repo", options.repos[0], "--notes", options.notes[0], *more
    )


def items_of(result):
    return {item["id"]: item for item in json.loads(result.out)["audits"][-1]["items"]}


@pytest.mark.parametrize("versioned", [False, True])
def test_audit_label_rescue_lint(run, on_sample, sample, tmp_path, versioned):
    folder = sample.options.notes[0] if versioned else tmp_path / "rescued"
    before = items_of(on_sample("audit", "--format", "json"))
    residue = [item for item in before.values() if item["fate"] == "nowhere" and "superseded_by" not in item]
    rule, rejected, name = (
        next(item for item in residue if item["kind"] == kind) for kind in ("rule", "rejected", "identifier")
    )
    noise = next(item for item in residue if item["family"] == "statement" and item not in (rule, rejected))
    assert "Nothing to write" in on_sample("rescue", "--to", folder).err

    labels = {"instruction": [rule], "deliberation": [rejected, name], "noise": [noise]}
    sets = [f"--set={item['id']}={label}" for label, items in labels.items() for item in items]
    assert on_sample("label", *sets).code == 0
    assert all(item["text"] in on_sample("rescue").out for item in (rule, rejected, name))

    assert on_sample("rescue", "--to", folder, "--dry-run").out.count("would write") == 3
    assert not (folder / "memory").exists()
    assert on_sample("rescue", "--to", folder).out.count("wrote") == 3
    notes = {path: path.read_text(encoding="utf-8") for path in sorted((folder / "memory").iterdir())}
    assert [path.name.partition("_")[0] for path in notes] == ["decision", "decision", "feedback"]
    assert on_sample("rescue", "--to", folder).out == ""
    assert {path: path.read_text(encoding="utf-8") for path in (folder / "memory").iterdir()} == notes
    assert run("lint", folder) == (0, "", "Checked 3 notes: 0 findings.\n")
    if versioned:
        assert Repo(folder).git("status", "--porcelain") == "?? memory/"

    after = items_of(on_sample("audit", "--format", "json", "--notes", folder))
    assert {key: item["fate"] for key, item in after.items()} == {key: item["fate"] for key, item in before.items()}
    assert [after[item["id"]].get("later", {}).get("source") for item in (rule, rejected, name)] == ["notes"] * 3

    path, text = list(notes.items())[-1]
    word = max(rule["text"].split()[:6], key=len)
    path.write_text(text.replace(f" {word}", " something else"), encoding="utf-8")
    tampered = run("lint", folder)
    assert tampered.code == 1
    assert {line.split()[1] for line in tampered.out.splitlines()} == {"wrong-quote"}
    assert tampered.out.startswith(f"{path}:")

    sample.transcript.unlink()
    expired = run("lint", folder)
    assert (expired.code, expired.out.count("cannot-check")) == (0, 3)


def test_every_unlabelled_note_passes_lint(run, on_sample, tmp_path):
    written = on_sample("rescue", "--compaction", "all", "--unlabelled", "--to", tmp_path / "all")
    n_notes = written.out.count("wrote")
    assert (n_notes > 3, "warning" in written.err) == (True, False)
    assert run("lint", tmp_path / "all") == (0, "", f"Checked {n_notes} notes: 0 findings.\n")


def test_the_sample_shows_what_its_losses_cost(on_sample):
    consequences = json.loads(on_sample("audit", "--format", "json").out)["audits"][0]["consequences"]
    assert {"breach", "repeated", "reread"} <= {each["kind"] for each in consequences}


def test_nothing_lost_prints_no_brief(run, home):
    chat = Chat(home)
    chat.user("Hello.")
    chat.compact()
    result = run("rescue", chat.save(home / "s.jsonl"))
    assert (result.code, result.out, "Nothing to paste" in result.err) == (0, "", True)


def test_bad_usage_is_one_line(on_sample, sample):
    for arguments in (["--dry-run"], ["--to", sample.transcript], ["--to", sample.transcript / "below"]):
        result = on_sample("rescue", *arguments)
        assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)
