"""Passes over the records that can hold no prose, for a caller that wants nothing else. Most records are such."""

from collections.abc import Iterable, Iterator

from compactaudit.agents.claude_code.answers import is_refusal
from compactaudit.agents.claude_code.boundaries import is_boundary
from compactaudit.agents.claude_code.replies import is_narration
from compactaudit.agents.values import Json, as_dict, as_list, as_text, content_text

_PLAIN_TOOLS = ("Bash", "Read", "Edit", "Write", "Grep", "Glob", "TodoWrite", "TaskCreate", "TaskUpdate")
"""The commonest tools whose calls and results have no bearing on who said what."""


def skimmed(records: Iterable[tuple[int, Json]]) -> Iterator[tuple[int, Json]]:
    """The other records. A link to one that is left out is moved to its nearest ancestor that stays."""
    stand_ins: dict[str, str] = {}
    plain_calls: set[str] = set()
    is_opening = False
    for line, raw in records:
        uuid, named = as_text(raw.get("uuid")), as_text(raw.get("parentUuid"))
        if parent := stand_ins.get(named):
            if not is_opening and stand_ins.get(uuid) != uuid and _is_silent(raw, plain_calls):
                stand_ins[uuid] = parent
                continue
            raw["parentUuid"] = parent
        elif named:
            # The parent is missing or comes later. Both ends of the link stay, so that it is bridged as ever.
            stand_ins[named] = named
        if is_boundary(raw):
            _relink_boundary(raw, stand_ins)
        # What lies between a compaction and the next reply is told by its place, so that reply stays.
        is_opening = is_boundary(raw) or (is_opening and raw.get("type") != "assistant")
        if uuid:
            stand_ins.setdefault(uuid, uuid)
        yield line, raw


def _is_silent(raw: Json, plain_calls: set[str]) -> bool:
    """Whether a record surely holds no prose. Adds the id of a plain call to `plain_calls`."""
    kind = raw.get("type")
    if kind == "progress":
        return True
    if kind == "attachment":
        return as_dict(raw.get("attachment")).get("type") != "queued_command"
    parts = as_list(as_dict(raw.get("message")).get("content"))
    part = as_dict(parts[0]) if len(parts) == 1 else {}
    match part.get("type"):
        case "tool_use" if part.get("name") in _PLAIN_TOOLS:
            plain_calls.add(as_text(part.get("id")))
            return True
        case "tool_result" if as_text(part.get("tool_use_id")) in plain_calls:
            return not is_refusal(content_text(part.get("content")), failed=True)
        case "thinking":
            return not is_narration(part)
    return False


def _relink_boundary(raw: Json, stand_ins: dict[str, str]) -> None:
    metadata = as_dict(raw.get("compactMetadata"))
    segment, listed = as_dict(metadata.get("preservedSegment")), as_dict(metadata.get("preservedMessages"))
    for fields, name in ((raw, "logicalParentUuid"), (segment, "headUuid"), (segment, "tailUuid")):
        if stand_in := stand_ins.get(as_text(fields.get(name))):
            fields[name] = stand_in
    listed["uuids"] = [stand_ins.get(uuid, uuid) for uuid in map(as_text, as_list(listed.get("uuids")))]
