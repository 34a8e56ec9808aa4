"""Finds Codex's folder and its rollout files."""

import re
from pathlib import Path

from compactaudit.agents.common.agent import configured_folder
from compactaudit.agents.values import Json, as_dict

FILE_NAME = re.compile(r"rollout-\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-(?P<thread>[^_.]+)(?:_(?P<rollout>[^_.]+))?\.jsonl")
"""A thread that was wound back goes on in a new file, which has an id of its own after the thread's."""

_STORES = ("sessions", "archived_sessions")


def own_folder() -> Path:
    """Where Codex keeps everything."""
    return configured_folder("CODEX_HOME", ".codex")


def rollouts(home: Path) -> list[Path]:
    """Every rollout in a Codex folder, archived ones too, the oldest first."""
    files = [file for store in _STORES for file in (home / store).rglob("rollout-*.jsonl")]
    return sorted(files, key=lambda file: file.name)


def find_rollout(rollout_id: str, near: Path) -> Path | None:
    """The rollout with an id: beside another file, in that file's store, or in this machine's."""
    homes = [above.parent for above in near.absolute().parents if above.name in _STORES][:1]
    files = [*near.parent.glob("rollout-*.jsonl"), *rollouts(homes[0] if homes else own_folder())]
    return next((file for file in files if file.name.endswith(f"{rollout_id}.jsonl")), None)


def is_subagent(meta: Json) -> bool:
    """Whether a `session_meta` payload is of a thread that another agent started."""
    return "subagent" in as_dict(meta.get("source"))
