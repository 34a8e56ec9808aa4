"""What must hold of any audit, tried on seeded random sessions."""

import json
from dataclasses import replace
from datetime import timedelta
from random import Random

import pytest

from compactaudit import audit_session
from compactaudit.audit import parallel
from compactaudit.audit.pipeline import audit_file
from compactaudit.model import Family, Fate, KeptBy, Kind, Options, Scope
from tests.builders import AFTER, BEFORE, Repo

WORDS = ["cart", "retry", "budget", "ledger", "quota", "shard", "lease", "tenant"]
SENTENCES = [
    "We could add `{0}_{1}` for this.",
    "It is called {0}{Second} in src/{0}/{1}.py.",
    "Pass --{0}-{1} to it.",
    "Never edit the {0} {1} by hand.",
    "We tried a {0} {1} and dropped it.",
    "Let's go with the {0} {1} for the nightly export.",
]

pytestmark = pytest.mark.parametrize("seed", range(4))


def text(random, n_sentences=3):
    pairs = [random.sample(WORDS, 2) for _ in range(n_sentences)]
    return "\n".join(random.choice(SENTENCES).format(*pair, Second=pair[1].title()) for pair in pairs)


@pytest.fixture
def random(scene, seed):
    """Fill the scene with three compactions, some commits and some notes."""
    random, chat = Random(seed), scene.chat
    for number in range(3):
        said = [text(random) for _ in range(6)]
        for each in said:
            random.choice([chat.user, chat.assistant])(each)
            random.choice([chat.read, chat.write])(f"docs/{random.choice(WORDS)}.md", text(random, 1))
        scene.repo.commit({f"{number}.md": random.choice(said), "CLAUDE.md": text(random)}, when=chat.now)
        chat.compact("\n".join(random.sample(said, 2)))
    return random


def fates(scene, **options):
    audits = audit_file(scene.save(), Options("all", **options))
    return {(audit.compaction.number, item.id): item.fate for audit in audits for item in audit.items}


def residue(scene, **options):
    return {key for key, fate in fates(scene, **options).items() if fate is Fate.NOWHERE}


@pytest.mark.parametrize("scope", Scope)
def test_tallies_add_up(scene, random, scope):
    audit = scene.audit(scope=scope)
    tally = audit.tally
    assert tally.total == len({item.id for item in audit.items}) == len(audit.items) > 10
    assert sum(tally.only(kind).total for kind in Kind) == sum(tally.only(each).total for each in Family) == tally.total
    for part in map(tally.only, [*Family, *Kind]):
        assert sum(map(part.count, Fate)) == part.kept.part + part.dropped.part == part.total
        assert part.count(Fate.GIT, Fate.NOTES, Fate.UNCHECKED) + part.neither.part == part.dropped.part
        assert part.kept_by(*KeptBy) == part.kept


def test_evidence_is_never_from_after_the_compaction(scene, random):
    for audit in audit_file(scene.save(), Options("all")):
        times = [each.time for item in audit.items for each in item.evidence if each.time]
        assert all(time <= audit.compaction.time for time in times)
        assert all(
            bool(item.evidence) == (item.fate is not Fate.NOWHERE) for item in audit.items if item.reason is None
        )


def test_an_earlier_note_or_commit_never_grows_the_residue(scene, random):
    notes = (scene.note("notes/a.md", "").parent,)
    first = before = residue(scene, notes=notes)
    for number in range(2):
        scene.note(f"notes/{number}.md", text(random, 20))
        scene.repo.commit({f"new{number}.md": text(random, 20)}, text(random), when=BEFORE)
        before, earlier = residue(scene, notes=notes), before
        assert before <= earlier
    assert before < first


def test_a_later_commit_or_versioned_note_changes_no_fate(scene, random):
    notes = Repo(scene.folder / "notes")
    notes.commit({"a.md": text(random, 10)})
    before = fates(scene, notes=(notes.path,))
    for days in range(2):
        when = AFTER + timedelta(days=days)
        scene.repo.commit({"0.md": text(random, 30), "CLAUDE.md": text(random, 30)}, text(random), when=when)
        notes.commit({"a.md": text(random, 30), f"{days}.md": text(random, 30)}, when=when)
    assert fates(scene, notes=(notes.path,)) == before


def test_a_compaction_audits_the_same_alone_as_with_the_others(scene, random):
    together = audit_file(scene.save(), Options("all"))
    alone = [scene.audit(compaction=number) for number in (1, 2, 3)]
    assert [replace(audit, looked=()) for audit in together] == [replace(audit, looked=()) for audit in alone]


def test_sharing_the_compactions_among_processes_changes_nothing(scene, random, seed, monkeypatch):
    monkeypatch.setattr(parallel, "_BYTES_PER_PROCESS", 1)
    monkeypatch.setattr(parallel, "n_cores", lambda: 1 + seed)
    path, options = scene.save(), Options("all")
    assert audit_session(path, options, parallel=True) == audit_session(path, options)


def test_key_order_and_spacing_change_nothing(scene, random, run):
    def shuffled(value):
        if isinstance(value, dict):
            return {key: shuffled(value[key]) for key in random.sample(list(value), len(value))}
        return list(map(shuffled, value)) if isinstance(value, list) else value

    path = scene.save()
    expected = run("audit", path, "--compaction", "all", "--format", "json")
    lines = [json.dumps(shuffled(record), separators=(" ,  ", " : ")) for record in scene.chat.records]
    path.write_text("\n".join(lines))
    assert run("audit", path, "--compaction", "all", "--format", "json") == expected
    assert expected.code == 0
