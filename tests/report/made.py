"""Audits with known contents, and a way to draw them."""

import io
from datetime import timedelta
from pathlib import Path

from rich.console import Console

from compactaudit.model import (
    Audit,
    Basis,
    Compaction,
    Consequence,
    Evidence,
    Fate,
    Item,
    KeptBy,
    Kind,
    Label,
    Place,
    Reply,
    Scope,
    Session,
    Size,
    Speaker,
    Survival,
)
from compactaudit.text.ids import item_id
from tests.builders import AFTER, BEFORE, START

COMMIT = "3f9a2c41d07be5566a1f0c9d8e7b6a5f4e3d2c1b"
RULE = "Leave db/migrations alone; schema changes go in db/schema.sql."
SUMMARY = "We built the RetryQueue.\nTake care with the database files.\nWe chose polling, as the proxy closes sockets."


def item(text, kind=Kind.IDENTIFIER, fate=Fate.NOWHERE, **fields):
    kept = fate is Fate.KEPT
    defaults = {
        "speaker": Speaker.USER if kind in (Kind.RULE, Kind.FACT) else Speaker.ASSISTANT,
        "lines": (12,),
        "weight": 0.5,
        "quote": f"We could use `{text}` here." if kind.family == "name" else text,
        "survival": Survival.VERBATIM if kept else Survival.DROPPED,
        "kept_by": KeptBy.SUMMARY if kept else None,
    }
    return Item(id=item_id(text), kind=kind, text=text, fate=fate, **defaults | fields)


def candidate(text="We could shard the queue by tenant.", kind=Kind.DECISION, **fields):
    return item(text, kind, basis=Basis.CANDIDATE, reply=Reply(14, "No, keep one queue."), **fields)


def compaction(number=1):
    time = START + timedelta(hours=3 * (number - 1))
    return Compaction(number, 100 * number, time, "auto", f"key{number}", "2.1.40", 150_000, 20_000)


def audit(items, number=1, of=1, **fields):
    compactions = tuple(compaction(n) for n in range(1, of + 1))
    defaults = {
        "session": Session("11111111-aaaa-4bbb", Path("chat.jsonl"), "Retry the webhooks", "/p", compactions),
        "size": Size(120, 400_000, 8_000, 9_500),
        "summary": SUMMARY,
        "looked": (Place("git", "relay", "40 commits"), Place("notes", "CLAUDE.md", "")),
    }
    return Audit(compaction=compaction(number), scope=Scope.CONVERSATION, items=tuple(items), **defaults | fields)


def full_audit(**fields):
    """Every fate, and every field of an item."""
    items = [
        item(
            RULE,
            Kind.RULE,
            speaker=Speaker.USER,
            lines=(3,),
            survival=Survival.WEAKENED,
            closest="Take care with the database files.",
            missing=("db/migrations", "db/schema.sql"),
        ),
        item("Use Redis for the queue.", Kind.RULE, superseded_by=40),
        item("yes", Kind.FACT, lines=(21,), answers="Shall I cap retries at five?"),
        item("We chose polling, as the proxy closes sockets.", Kind.FACT, Fate.KEPT),
        item("retry_budget", lines=(88, 91), later=Evidence("git", "retry_budget = 3", "a.py", COMMIT, time=AFTER)),
        item("jitter_ms", label=Label.DELIBERATION, comment="Weighed and dropped", spellings=("jitter_ms", "jitterMs")),
        item("foo_bar", label=Label.NOISE),
        item("RetryQueue", fate=Fate.KEPT),
        item("src/relay.py", Kind.PATH, Fate.KEPT, kept_by=KeptBy.ATTACHMENT),
        item("max_delay", fate=Fate.GIT, evidence=(Evidence("git", "max_delay = 9", "b.py", COMMIT, time=BEFORE),)),
        item("--dry-run", Kind.FLAG, Fate.NOTES, evidence=(Evidence("notes", "Try --dry-run", "CLAUDE.md"),)),
        item("scratch_total", fate=Fate.DISK, evidence=(Evidence("disk", "scratch_total = 0", "tmp.py", line=55),)),
        item("old_hook", fate=Fate.UNCHECKED, reason="The clone is shallow."),
    ]
    consequences = (
        Consequence("breach", "Edit db/migrations/004.sql", 3, 120, item=item_id(RULE)),
        Consequence("reread", "src/relay.py", 30, 110, 1_200),
        Consequence("rerun", "make test", 44, 115, 300),
    )
    return audit(items, **{"consequences": consequences, "warnings": ("Line 7 is damaged.",)} | fields)


def draw(report, width=80, encoding="utf-8", colour=False):
    """What a console with this width and encoding shows. Nothing is cropped, so a line too long is seen."""
    file = io.TextIOWrapper(io.BytesIO(), encoding=encoding, newline="")
    system = "standard" if colour else None
    Console(file=file, width=width, force_terminal=colour, color_system=system).print(report, crop=False)
    file.flush()
    return file.buffer.getvalue().decode(encoding)


HOSTILE = (
    "=cmd() </script><script>window.hit=1</script><img src=x onerror=window.hit=1> <!-- [/bold] [link](x) ![i](x) "
    "**b** `c` | @someone {{ 7 * 7 }}\n# Heading"
)


def hostile_audit(number=1):
    """Markup of every sort, in every field that holds a transcript's text."""
    evidence = Evidence("git", HOSTILE, HOSTILE, COMMIT)
    fields = dict.fromkeys(("quote", "answers", "closest", "comment", "reason"), HOSTILE)
    fields |= {"missing": (HOSTILE,), "spellings": (HOSTILE,), "evidence": (evidence,), "later": evidence}
    items = [item(HOSTILE, Kind.RULE, **fields), item(HOSTILE + "x", fate=Fate.UNCHECKED, **fields)]
    return audit(
        items,
        number,
        session=Session(HOSTILE, Path("<img src=x>.jsonl"), HOSTILE, HOSTILE, (compaction(1), compaction(2))),
        summary=HOSTILE,
        looked=(Place("git", HOSTILE, HOSTILE),),
        warnings=(HOSTILE,),
        untyped=(HOSTILE,),
        consequences=(Consequence("breach", HOSTILE, 1, 2, item=items[0].id), Consequence("rerun", HOSTILE, 1, 2, 9)),
    )
