"""A survey's figures, and what its reports give away."""

import csv
import io
import json

import pytest

FORMATS = ["text", "markdown", "csv", "json", "html"]


def shares(report, by, name, family="name"):
    return next(each for each in report["figures"][by] if (each["name"], each["family"]) == (name, family))["shares"]


def test_pooled_shares_weigh_items_and_medians_weigh_compactions(survey, chat, folder):
    for n_lost in (0, 1, 7):
        chat(n_lost).save(folder / f"{n_lost}.jsonl")
    report = survey(folder)
    git = shares(report, "overall", "all")["git"]
    assert (git["part"], git["whole"]) == (3, 11)
    assert git["spread"] == {
        "compactions": 3,
        "least": 0.125,
        "lower_quartile": 0.3125,
        "median": 0.5,
        "upper_quartile": 0.75,
        "most": 1.0,
    }
    assert shares(report, "kind", "identifier")["git"] == git
    assert report["study"] == {"git": 50, "notes": 29, "neither": 20}


def test_groups_by_project_trigger_and_generation(survey, chat, folder, tmp_path):
    (blog := tmp_path / "blog").mkdir()
    chat(3, cwd=blog, trigger="manual").save(folder / "blog.jsonl")
    twice = chat(1)
    twice.compact()
    twice.save(folder / "shop.jsonl")
    report = survey(folder)
    nowhere = {
        (by, each["name"]): each["shares"]["nowhere"]["part"]
        for by in ("project", "trigger", "generation")
        for each in report["figures"][by]
        if each["family"] == "name"
    }
    assert nowhere == {
        ("project", "blog"): 4,
        ("project", "shop"): 2,
        ("trigger", "manual"): 4,
        ("trigger", "auto"): 2,
        ("generation", "1"): 5,
        ("generation", "2"): 1,
    }


def test_versions_are_compared_on_the_summary_alone(run, survey, chat, folder):
    for version in ("2.1.9", "2.1.200"):
        made = chat()
        if version == "2.1.200":
            file = {"filePath": "/srv/a.py", "content": "lost_name_a = 1"}
            made.add("attachment", attachment={"type": "file", "filename": "/srv/a.py", "content": {"file": file}})
        made.records = [record | {"version": version} for record in made.records]
        made.save(folder / f"{version}.jsonl")
    cut_off = chat()
    cut_off.records.pop()
    cut_off.save(folder / "no-summary.jsonl")
    report = survey(folder)
    assert [each["name"] for each in report["figures"]["version"] if each["family"] == "name"] == ["2.1.9", "2.1.200"]
    assert shares(report, "version", "2.1.200")["kept"]["part"] == 2
    table = run("survey", folder, "--format", "markdown").out.partition("## By version")[2]
    assert "| 2.1.9 | 1 | 3 | 1 (33%) | 33% |\n| 2.1.200 | 1 | 3 | 1 (33%) | 33% |" in table


def test_unchecked_items_are_never_lost(run, survey, chat, folder):
    chat(1).save(folder / "checked.jsonl")
    for number in range(2):
        chat(3, cwd="/gone/project").save(folder / f"{number}.jsonl")
    report = survey(folder)
    overall = shares(report, "overall", "all")
    assert [overall[measure]["part"] for measure in ("git", "neither", "nowhere", "unchecked")] == [1, 1, 1, 8]
    assert (overall["neither"]["spread"]["compactions"], overall["neither"]["spread"]["median"]) == (1, 0.5)
    assert report["gone_for_good"]["all"]["least"] == 0
    assert "0 statements, 0 names, 4 unchecked" in run("survey", folder).out
    assert "items could not be checked; none of those counts as lost." in run("survey", folder).out


def test_labels_are_counted_where_they_exist(run, survey, chat, folder):
    path = chat(2).save(folder / "one.jsonl")
    assert "Labels" not in run("survey", folder).out
    items = json.loads(run("audit", path, "--format", "json").out)["audits"][0]["items"]
    lost = [item["id"] for item in items if (item["family"], item["fate"]) == ("name", "nowhere")]
    run("label", path, "--set", f"{lost[0]}=deliberation", "--set", f"{lost[1]}=noise")
    assert survey(folder, "--jobs", 2)["gone_for_good"]["name"] == {"least": 1, "most": 1}
    assert "| deliberation | 1 of 2 (50%) |" in run("survey", folder, "--format", "markdown").out


def test_the_text_fits_80_columns_and_sets_the_study_beside_the_figures(run, chat, folder):
    for n_lost in (1, 3):
        chat(n_lost).save(folder / f"{n_lost}.jsonl")
    lines = run("survey", folder, "--verbose").out.splitlines()
    assert max(map(len, lines)) <= 80
    assert " ".join(next(line for line in lines if line.startswith("git")).split()) == (
        "git 2 of 6 33% 38% 31-44% 25-50% 50%"
    )
    assert lines[:2] == [
        "compactaudit survey: 2 compactions in 2 sessions of 1 project",
        "Claude Code · 2026-03-02 to 2026-03-03",
    ]


def test_the_default_text_leads_with_what_to_do_and_fits_70_lines(run, chat, folder):
    for number in range(20):
        chat(number % 8).save(folder / f"s{number:02}.jsonl")
    report = run("survey", folder, "--quotes").out
    titles = ["What you keep telling it", "Names (", "Sessions that lose most", "Kinds that lose most"]
    assert sorted(titles, key=report.index) == titles
    assert len(report.splitlines()) <= 70
    assert "s07  0 statements, 7 names" in report.partition(titles[2])[2].splitlines()[1]
    assert "median" not in report


def test_a_session_that_lost_nothing_is_not_among_those_that_lose_most(run, chat, folder):
    chat(n_lost=0).save(folder / "clean.jsonl")
    chat(n_lost=1).save(folder / "lossy.jsonl")
    report = run("survey", folder).out
    assert ("0 statements, 1 name" in report, "0 names" in report) == (True, False)


def test_a_candidate_counts_once_it_is_labelled_as_mattering(run, chat, folder):
    path = chat().save(folder / "one.jsonl")
    items = json.loads(run("audit", path, "--format", "json").out)["audits"][0]["items"]
    candidate = next(item for item in items if item["basis"] == "candidate")
    assert "Statements (" not in run("survey", folder).out
    run("label", path, "--set", f"{candidate['id']}=deliberation")
    assert "context items): 1 of 1 (100%) dropped" in run("survey", folder).out


def test_reviewed_points_are_counted_apart(run, survey, chat, folder, tmp_path):
    path = chat().save(folder / "one.jsonl")
    point = {"quotes": [{"line": 2, "text": "We have `kept_name`, `held_in_git`"}], "kind": "finding"}
    (answer := tmp_path / "answer.json").write_text(
        json.dumps([point | {"status": "stands", "survival": "dropped", "worth": 2}])
    )
    assert run("review", path, "--import", answer).code == 0
    report = survey(folder)
    assert (report["reviewed"]["total"], report["known"]["statement"]["total"]) == (1, 0)
    assert [group["name"] for group in report["figures"]["reviewed"]] == ["all", "finding"]
    assert "Reviewed points (model-labelled, 1 compaction): 1 of 1 (100%) dropped" in run("survey", folder).out


def test_csv_has_one_row_for_each_compaction(run, chat, folder):
    for n_lost in (1, 3):
        chat(n_lost).save(folder / f"s{n_lost}.jsonl")
    rows = csv.DictReader(io.StringIO(run("survey", folder, "--format", "csv").out.removeprefix("\ufeff")))
    assert [(row["session"], row["name_git"], row["name_nowhere"]) for row in rows] == [
        ("s1", "1", "1"),
        ("s3", "1", "3"),
    ]


@pytest.mark.parametrize("format", FORMATS)
def test_by_default_no_words_or_paths_are_given_away(run, chat, folder, tmp_path, format):
    chat().save(folder / "one.jsonl")
    for home in ("/home/priya", "/Users/priya", "C:\\Users\\priya", "/home/priya/secret-client/app"):
        chat(cwd=home).save(folder / f"{len(home)}{home[1]}.jsonl".replace(":", ""))
    plain = run("survey", folder, "--format", format).out.replace("\\", "")
    private = ("walrus", "lost_name", "kept_name", "held_in_git", "priya", "secret-client", tmp_path.name)
    assert "shop" in plain
    assert [word for word in private if word in plain] == []
    quoting = run("survey", folder, "--format", format, "--quotes").out.replace("\\", "")
    assert "walrus" in quoting
    assert "lost_name_a" in quoting


@pytest.mark.parametrize("format", FORMATS)
def test_a_compaction_with_nothing_before_it_has_a_row_and_no_figures(run, chat, folder, format):
    made = chat()
    made.records = made.records[2:]
    made.save(folder / "resumed.jsonl")
    result = run("survey", folder, "--format", format, "--verbose")
    assert (result.code, "resumed" in result.out) == (0, True)
