"""Audits with chosen items, so that these tests do not depend on what the detector finds."""

from pathlib import Path

from compactaudit.model import Audit, Compaction, Fate, Item, Kind, Scope, Session, Size, Speaker, Survival
from compactaudit.text.ids import item_id


def item(text, kind=Kind.RULE, line=1, speaker=Speaker.USER, survival=Survival.DROPPED, **more):
    defaults = {"quote": text, "fate": Fate.NOWHERE if survival.lost else Fate.KEPT}
    return Item(item_id(text), kind, text, speaker, (line,), survival=survival, **(defaults | more))


def audit(*items, number=1, path=Path("s.jsonl"), summary="", consequences=(), **compaction):
    stats = Compaction(number, 100 * number, None, "auto", f"key{number}")._replace(**compaction)
    session = Session(path.stem, path, None, "/srv/shop", (stats,))
    return Audit(session, stats, Scope.CONVERSATION, Size(1, 1, 1, 1), summary, items, consequences=consequences)
