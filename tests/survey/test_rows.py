"""Which compactions a survey counts, and that each row is the audit's."""

import copy
import json
import multiprocessing
import os
import subprocess
import sys

import pytest

from compactaudit.demo.sample import unpack
from compactaudit.survey import run as running


def names(row):
    return row["tally"]["name"]


def sessions(report):
    return [(row["session"], row["number"]) for row in report["compactions"]]


@pytest.mark.parametrize("jobs", [1, 2])
def test_the_rows_equal_the_single_audits(run, survey, chat, tmp_path, repo, jobs):
    sample, options = unpack(tmp_path / "sample")
    other = chat(3).save(tmp_path / "other.jsonl")
    where = ["--repo", options.repos[0], "--repo", repo.path, "--notes", options.notes[0]]
    audits = [
        audit
        for path in (sample, other)
        for audit in json.loads(run("audit", path, "--compaction", "all", "--format", "json", *where).out)["audits"]
    ]
    report = survey(sample, other, "--jobs", jobs, *where)
    fields = ("tally", "kinds", "kept_by", "labels", "gone_for_good", "size")
    assert report["format"] == 1
    assert len(audits) == 4
    assert {row["key"]: [row[field] for field in fields] for row in report["compactions"]} == {
        audit["compaction"]["key"]: [audit[field] for field in fields] for audit in audits
    }


def test_a_forked_copy_counts_once(survey, chat, folder):
    original = chat(2)
    original.save(folder / "original.jsonl")
    fork = copy.deepcopy(original)
    for record in fork.records:
        record |= {key: f"fork-{record[key]}" for key in ("uuid", "parentUuid", "logicalParentUuid") if record.get(key)}
    fork.save(folder / "fork.jsonl")
    report = survey(folder)
    assert (len(report["compactions"]), report["copies"], names(report)["nowhere"]) == (1, 1, 2)


@pytest.mark.parametrize("jobs", [1, 2])
def test_the_copy_with_the_history_stands_for_a_resumed_one(survey, chat, folder, jobs):
    made = chat(2)
    made.save(folder / "original.jsonl")
    made.records = made.records[2:]
    made.assistant("Now for `second_name`. " + "More words. " * 200)
    made.compact()
    made.save(folder / "resumed.jsonl")
    report = survey(folder, "--jobs", jobs)
    assert [number for _, number in sessions(report)] == [1, 2]
    assert (names(report["compactions"][0])["nowhere"], report["copies"]) == (2, 1)


def test_a_file_given_twice_counts_once(survey, chat, folder):
    path = chat().save(folder / "one.jsonl")
    report = survey(path, folder, folder / ".." / folder.name)
    assert (sessions(report), report["copies"]) == ([("one", 1)], 0)


def test_subagents_count_only_when_named(survey, chat, folder):
    chat().save(folder / "main.jsonl")
    agent = chat().save(folder / "main" / "subagents" / "agent-1.jsonl")
    assert sessions(survey(folder)) == [("main", 1)]
    assert sessions(survey(folder, agent)) == [("main", 1), ("agent-1", 1)]


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_bad_file_is_named_and_skipped(run, chat, folder, jobs):
    chat().save(folder / "good.jsonl")
    bad = {"binary": bytes(range(256)), "empty": b"", "other": b'{"type": "session_meta"}\n', "prose": b"Hello.\n"}
    for name, content in bad.items():
        (folder / f"{name}.jsonl").write_bytes(content)
    result = run("survey", folder, "--format", "json", "--jobs", jobs)
    assert (result.code, sessions(json.loads(result.out)), json.loads(result.out)["skipped"]) == (0, [("good", 1)], 4)
    skipped = [line for line in result.err.splitlines() if line.startswith("skipped: ")]
    assert [f"{name}.jsonl" in line for name, line in zip(bad, skipped, strict=True)] == [True] * 4


@pytest.mark.skipif(os.name != "posix", reason="needs named pipes and links")
def test_a_pipe_or_a_broken_link_is_skipped(survey, chat, folder):
    chat().save(folder / "good.jsonl")
    os.mkfifo(folder / "pipe.jsonl")
    (folder / "link.jsonl").symlink_to(folder / "gone")
    assert survey(folder)["skipped"] == 2


def test_a_file_that_trips_the_audit_costs_only_itself(run, chat, folder, monkeypatch):
    def audit_sides(all_sides, transcript, *rest, **named):
        if transcript.session.id == "odd":
            raise KeyError("surprise")
        return real(all_sides, transcript, *rest, **named)

    real = running.audit_sides
    monkeypatch.setattr(running, "audit_sides", audit_sides)
    chat().save(folder / "good.jsonl")
    chat().save(folder / "odd.jsonl")
    result = run("survey", folder, "--format", "json")
    assert sessions(json.loads(result.out)) == [("good", 1)]
    assert "odd.jsonl could not be audited" in result.err


@pytest.mark.parametrize(
    ("period", "expected"),
    [
        (["--since", "2026-03-03"], "bc"),
        (["--until", "2026-03-03"], "ab"),
        (["--since", "2026-03-03", "--until", "2026-03-03"], "b"),
        (["--since", "2026-03-03T10:00"], "c"),
        (["--since", "2026-03-03T10:00+02:00"], "bc"),
        (["--since", "9999w"], "abc"),
    ],
)
def test_the_period_picks_compactions(survey, chat, folder, period, expected):
    for name in "abc":
        chat().save(folder / f"{name}.jsonl")
    assert sessions(survey(folder, *period)) == [(name, 1) for name in expected]


def test_with_no_path_it_surveys_this_project_or_all(survey, chat, home, repo, tmp_path, monkeypatch):
    (elsewhere := tmp_path / "blog").mkdir()
    chat().save(home / ".claude/projects/shop/here.jsonl")
    chat(cwd=elsewhere).save(home / ".claude/projects/blog/there.jsonl")
    monkeypatch.chdir(repo.path)
    assert sessions(survey()) == [("here", 1)]
    assert [row["project"] for row in survey("--all-projects")["compactions"]] == ["shop", "blog"]


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_history_is_read_once_however_many_sessions_use_it(chat, folder, tmp_path, jobs):
    def n_logs(*paths, cache):
        trace = tmp_path / f"{cache}.trace"
        env = os.environ | {"GIT_TRACE": str(trace), "XDG_CACHE_HOME": str(tmp_path / cache)}
        command = [sys.executable, "-m", "compactaudit", "survey", *paths, "--jobs", jobs]
        subprocess.run(command, env=env, check=True, capture_output=True)
        return sum(" git log " in line or " git diff-tree " in line for line in trace.read_text().splitlines())

    paths = [chat().save(folder / f"{number}.jsonl") for number in range(4)]
    assert n_logs(*paths, cache="many") == n_logs(paths[0], cache="one") > 0


def test_workers_are_spawned_and_none_is_left(survey, chat, folder, monkeypatch):
    methods = []
    get_context = multiprocessing.get_context
    monkeypatch.setattr(multiprocessing, "get_context", lambda method: methods.append(method) or get_context(method))
    for number in range(3):
        chat(number).save(folder / f"{number}.jsonl")
    assert survey(folder, "--jobs", 2) == survey(folder, "--jobs", 1)
    assert (methods, multiprocessing.active_children()) == (["spawn"], [])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["missing"], "No such file or folder"),
        (["~nobody-here/x"], "No such file or folder"),
        (["--output", "missing/survey.html"], "no folder"),
        (["--since", "yesterday"], "--since takes a date"),
        (["--since", "2026-04-01", "--until", "2026-03-01"], "Swap them"),
        (["--since", "2030-01-01"], "Widen --since"),
        (["--all-projects"], "not both"),
        (["--repo", "missing"], "missing"),
        (["--compaction", "7"], "No compaction was found"),
        (["--output", "survey.pdf"], "No report format"),
    ],
)
def test_bad_input_gets_one_line(run, chat, folder, arguments, words):
    chat().save(folder / "one.jsonl")
    code, out, err = run("survey", folder, *arguments)
    assert (code, out, len(err.splitlines())) == (2, "", 1)
    assert words in err


def test_a_warning_that_files_share_is_given_once(run, chat, folder):
    for name in "abc":
        chat(cwd="/gone/project").save(folder / f"{name}.jsonl")
    (line,) = run("survey", folder).err.splitlines()
    assert line.startswith("warning: a.jsonl and 2 more: ")


def test_a_lone_bad_file_is_the_error(run, home):
    (home / "notes.jsonl").write_text("Hello.")
    code, _, err = run("survey", "notes.jsonl")
    assert (code, len(err.splitlines())) == (2, 1)
    assert "notes.jsonl is not a session of" in err


def test_a_transcript_is_never_the_output(run, chat, folder):
    path = chat().save(folder / "one.jsonl")
    before = path.read_bytes()
    assert run("survey", folder, "--format", "json", "--output", path).code == 2
    assert path.read_bytes() == before
