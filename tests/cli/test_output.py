"""What `--output` may replace, and streams that cannot be written."""

import csv
import os
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from compactaudit.system.folders import cache_folder

ENDINGS = ["txt", "md", "json", "html", "csv"]
posix_only = pytest.mark.skipif(os.name == "nt", reason="needs POSIX pipes, links and limits")
needs_full_device = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")


@pytest.fixture
def transcript(scene):
    scene.say("retry_budget", "lease_owner")
    return scene.save()


def program(*arguments, **streams):
    """Run the program. Under a limit on file sizes, Python would store truncated bytecode but for -B."""
    return subprocess.run([sys.executable, "-B", "-m", "compactaudit", *arguments], **streams)


def edit_sheet(sheet, change):
    rows = list(csv.reader(sheet.read_text(encoding="utf-8-sig").splitlines()))
    change(rows)
    with sheet.open("w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file).writerows(rows)


def type_a_label(rows):
    rows[1][2:4] = ["deliberation", "typed by hand"]


def test_a_file_that_is_not_ours_is_replaced_only_by_force(transcript, run):
    note = Path("notes.md")
    note.write_text("Mine. Made by compactaudit. Every fate is in here.\n")
    refused = run("audit", transcript, "--output", note)
    assert (refused.code, "--force" in refused.err, note.read_text()[:5]) == (2, True, "Mine.")
    assert run("audit", transcript, "--output", note, "--force").code == 0
    assert "retry_budget" in note.read_text().replace("\\", "")


def test_force_never_replaces_an_input(transcript, run):
    before = transcript.read_bytes()
    assert run("audit", transcript, "--format", "json", "--output", transcript, "--force").code == 2
    assert transcript.read_bytes() == before


@pytest.mark.parametrize("ending", ENDINGS)
def test_an_untouched_report_is_replaced_and_an_annotated_one_is_not(transcript, run, ending):
    report = Path(f"report.{ending}")
    assert run("demo", "--output", report).code == 0
    assert run("audit", transcript, "--output", report).code == 0
    annotated = report.read_bytes().replace(b"retry", b"ask about retry")
    report.write_bytes(annotated)
    assert (run("audit", transcript, "--output", report).code, report.read_bytes()) == (2, annotated)


@pytest.mark.parametrize(("ending", "code"), [("json", 0), ("html", 0), ("csv", 0), ("md", 2)])
def test_without_a_digest_only_data_formats_are_known_as_ours(transcript, run, ending, code):
    run("demo", "--output", f"report.{ending}")
    shutil.rmtree(cache_folder() / "written")
    assert run("audit", transcript, "--output", f"report.{ending}").code == code


@pytest.mark.parametrize("remembered", [True, False])
def test_a_sheet_is_kept_until_its_labels_are_imported(transcript, run, remembered):
    sheet = Path("losses.csv")
    run("audit", transcript, "--output", sheet)
    if not remembered:
        shutil.rmtree(cache_folder() / "written")
    edit_sheet(sheet, type_a_label)
    assert run("audit", transcript, "--output", sheet).code == 2
    assert run("label", transcript, "--import", sheet).code == 0
    edit_sheet(sheet, lambda rows: rows[0].append("owner"))
    assert run("audit", transcript, "--output", sheet).code == 2
    edit_sheet(sheet, lambda rows: rows[0].pop())
    assert run("audit", transcript, "--output", sheet).code == 0
    assert b"typed by hand" in sheet.read_bytes()


@pytest.mark.parametrize("name", ["labels.csv", "labels.json"])
def test_an_export_is_replaced_only_by_one_that_holds_its_labels(transcript, run, name):
    run("audit", transcript, "--output", "losses.csv")
    edit_sheet(Path("losses.csv"), type_a_label)
    run("label", transcript, "--import", "losses.csv")
    assert run("label", "--export", name).code == 0
    assert run("demo", "--output", name).code == 2
    assert run("label", "--export", name).code == 0


@posix_only
def test_links_and_modes_are_as_the_shell_would_leave_them(transcript, run):
    report, link, plain = Path("report.json"), Path("latest.json"), Path("plain")
    plain.touch()
    link.symlink_to(report)
    run("demo", "--output", link)
    assert report.stat().st_mode == plain.stat().st_mode
    report.chmod(0o640)
    assert run("audit", transcript, "--output", link).code == 0
    assert (link.is_symlink(), stat.S_IMODE(report.stat().st_mode)) == (True, 0o640)


@posix_only
def test_a_named_pipe_is_written_to(transcript, run):
    os.mkfifo("pipe")
    with subprocess.Popen(["cat", "pipe"], stdout=subprocess.PIPE) as reader:
        assert run("audit", transcript, "--format", "json", "--output", "pipe").code == 0
        assert b"retry_budget" in reader.stdout.read()
    assert Path("pipe").is_fifo()


@posix_only
def test_dev_stdout_appends_where_the_shell_appends(transcript):
    log = Path("log")
    log.write_text("earlier\n")
    with log.open("ab") as appended:
        assert (
            program("audit", transcript, "--format", "json", "--output", "/dev/stdout", stdout=appended).returncode == 0
        )
    assert log.read_text().startswith("earlier\n{")


@posix_only
def test_a_failed_write_leaves_the_earlier_report_whole(scene, transcript, run):
    import resource

    folder = Path("out")
    folder.mkdir()
    report = folder / "report.html"
    run("demo", "--output", report)
    before = report.read_bytes()

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    (elsewhere := Path("no-repository")).mkdir()
    transcript.write_text(transcript.read_text().replace(scene.repo.path.as_posix(), elsewhere.resolve().as_posix()))
    done = program("audit", transcript, "--output", report, preexec_fn=fill_the_disk, stderr=subprocess.PIPE)
    assert (done.returncode, b"Cannot write" in done.stderr) == (2, True)
    assert (report.read_bytes(), list(folder.iterdir())) == (before, [report])


@needs_full_device
@pytest.mark.parametrize("format", ["text", "json"])
def test_a_full_standard_output_is_one_line_and_exit_2(transcript, format):
    with open("/dev/full", "wb") as full:
        done = program("audit", transcript, "--format", format, stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr.count(b"\n")) == (2, 1)


@needs_full_device
def test_a_full_standard_error_changes_no_exit_code(transcript):
    with open("/dev/full", "wb") as full:
        assert program("audit", transcript, "--output", "report.json", stderr=full).returncode == 0
        assert program("audit", "missing.jsonl", stderr=full).returncode == 2
