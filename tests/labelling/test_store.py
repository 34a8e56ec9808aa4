import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from compactaudit.labelling import audit_judged
from compactaudit.labelling.store import Change, Field, Store, StoreError, Subject, store_path
from compactaudit.model import Fate, Label, Options
from tests.report.made import audit, item

BUDGET = item("retry_budget")
SUBJECT = Subject.of(audit([BUDGET]), BUDGET)
WRITER = f"""
import sys
from compactaudit.labelling.store import Change, Field, Store, Subject
subject = {SUBJECT!r}
name, n_steps, n_each = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
with Store() as store:
    for step in range(n_steps):
        ids = [f"{{name}}-{{step}}-{{n}}" for n in range(n_each)]
        store.save([Change(subject._replace(id=id), Field.LABEL, "noise") for id in ids])
        print(step, flush=True)
"""


def writer(name, n_steps, n_each=1):
    return subprocess.Popen([sys.executable, "-c", WRITER, name, str(n_steps), str(n_each)], stdout=subprocess.PIPE)


def save(*changes):
    with Store() as store:
        return store.save(changes)


def judged(audits):
    return audit_judged(lambda extractor: audits, Options())


def stored():
    with Store() as store:
        return store.records()


def test_reading_creates_nothing(home):
    assert stored() == []
    assert list(home.iterdir()) == []


def test_a_label_keeps_its_quote_and_is_private():
    save(Change(SUBJECT, Field.LABEL, Label.DELIBERATION))
    [record] = stored()
    assert (record.label, record.subject.quote) == (Label.DELIBERATION, "We could use `retry_budget` here.")
    if os.name == "posix":
        assert store_path().stat().st_mode & 0o777 == 0o600


def test_a_change_is_flushed_past_the_drives_cache():
    with Store() as store:
        store.save([Change(SUBJECT, Field.LABEL, "noise")])
        assert store._open().execute("PRAGMA fullfsync").fetchone() == (1,)


def test_a_comment_is_masked_before_it_reaches_the_file():
    save(Change(SUBJECT, Field.COMMENT, "key sk-ant-api03-abcdefghijklmnop \x1b]0;title\x07"))
    assert stored()[0].comment == "key [masked] ␛]0;title␇"
    assert b"abcdefghijklmnop" not in store_path().read_bytes()


def test_clearing_the_last_field_removes_the_record():
    save(Change(SUBJECT, Field.LABEL, "noise"), Change(SUBJECT, Field.COMMENT, "why"))
    save(Change(SUBJECT, Field.LABEL, None))
    assert [(record.label, record.comment) for record in stored()] == [(None, "why")]
    save(Change(SUBJECT, Field.COMMENT, ""))
    assert stored() == []


def test_undo_leaves_what_another_labeller_changed_since():
    other = SUBJECT._replace(id="kother")
    with Store() as store:
        done = store.save([Change(SUBJECT, Field.LABEL, "noise"), Change(other, Field.LABEL, "noise")])
        save(Change(other, Field.LABEL, "instruction"))
        store.undo(done)
    assert [(record.subject.id, record.label) for record in stored()] == [("kother", Label.INSTRUCTION)]


def test_a_killed_writer_loses_nothing_that_it_confirmed_and_leaves_no_half_step():
    with writer("a", 100_000, n_each=200) as process:
        confirmed = [process.stdout.readline() for _ in range(5)]
        process.kill()
        confirmed += process.stdout.readlines()
    n_steps, n_over = divmod(len(stored()), 200)
    assert n_over == 0
    assert n_steps - len(confirmed) in (0, 1)
    assert save(Change(SUBJECT, Field.LABEL, "noise"))


def test_labellers_that_start_together_on_a_new_store_lose_nothing():
    processes = [writer(name, 25) for name in "abc"]
    for process in processes:
        process.communicate()
    assert [process.returncode for process in processes] == [0, 0, 0]
    assert len(stored()) == 75


def test_a_full_disk_refuses_the_whole_step_and_keeps_the_rest():
    save(Change(SUBJECT, Field.LABEL, "noise"))
    many = [Change(SUBJECT._replace(id=f"k{n}"), Field.LABEL, "noise") for n in range(500)]
    with Store() as store:
        # At this limit SQLite gives the error that it gives when the disk is full.
        store._open().execute("PRAGMA max_page_count = 1")
        with pytest.raises(StoreError, match=r"disk is full\. Nothing was changed"):
            store.save(many)
        assert len(store.records()) == 1
        store._open().execute("PRAGMA max_page_count = 100000")
        assert len(store.save(many)) == 500


def test_a_write_that_the_system_cuts_short_keeps_the_rest():
    pytest.importorskip("resource")
    save(Change(SUBJECT, Field.LABEL, "noise"))
    limit = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({store_path().stat().st_size + 9000},) * 2)\n"
    result = subprocess.run([sys.executable, "-B", "-c", limit + WRITER, "a", "1", "900"], capture_output=True)
    assert b"Cannot save labels" in result.stderr
    assert [record.subject for record in stored()] == [SUBJECT]


def test_a_newer_format_is_refused_and_left_alone():
    save(Change(SUBJECT, Field.LABEL, "noise"))
    with closing(sqlite3.connect(store_path())) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = store_path().read_bytes()
    with pytest.raises(StoreError, match=r"format 99.*Upgrade"):
        save(Change(SUBJECT, Field.LABEL, "artefact"))
    assert store_path().read_bytes() == before


def test_a_damaged_store_is_left_alone_and_an_audit_only_warns():
    store_path().parent.mkdir(parents=True)
    store_path().write_bytes(b"not a database" * 100)
    with pytest.raises(StoreError, match="move it aside"):
        save(Change(SUBJECT, Field.LABEL, "noise"))
    [result] = judged([audit([BUDGET])])
    assert "Your labels are left out" in result.warnings[0]
    assert store_path().read_bytes() == b"not a database" * 100


def test_a_label_belongs_to_one_compaction():
    save(Change(SUBJECT, Field.LABEL, "noise"))
    first, second = judged([audit([BUDGET], 1, of=2), audit([BUDGET], 2, of=2)])
    assert (first.items[0].label, second.items[0].label) == (Label.NOISE, None)


def test_a_label_outlasts_its_items_time_out_of_the_residue():
    save(Change(SUBJECT, Field.LABEL, "deliberation"))
    held, absent, back = judged([audit([item("retry_budget", fate=Fate.GIT)]), audit([]), audit([BUDGET])])
    assert held.tally.gone_for_good == absent.tally.gone_for_good == (0, 0)
    assert back.tally.gone_for_good == (1, 1)
