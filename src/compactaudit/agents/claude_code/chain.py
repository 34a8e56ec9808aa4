"""Picks, from the records between two compactions, the ones that were really in the model's context."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from compactaudit.agents.claude_code.records import Record


class Chain(NamedTuple):
    """The live branch of the conversation."""

    records: list[Record]
    """In line order."""
    n_bridged: int
    """How many broken links were bridged by line order."""


def live_chain(records: Sequence[Record], ends: Sequence[str], roots: Collection[str]) -> Chain:
    """Walk back from the first of `ends` that names a record, else from the last message, as far as `roots`.

    Rewound branches are left out. Parallel tool calls, which fork the tree, are put back.
    """
    position = {record.uuid: index for index, record in enumerate(records) if record.uuid}
    index = next((position[end] for end in ends if end in position), None)
    if index is None:
        index = _message_before(records, len(records))
    live: set[int] = set()
    n_bridged = 0
    lowest = len(records)
    while index is not None:
        live.add(index)
        lowest = min(lowest, index)
        record = records[index]
        parent = position.get(record.parent or "")
        if parent is not None and _is_written_late(records, index, parent):
            index = _message_before(records, lowest)
        elif parent is not None and parent not in live:
            index = parent
        elif record.parent in roots or (not roots and _starts_afresh(records, index)):
            break
        else:
            index = _message_before(records, lowest)
            n_bridged += index is not None and record.parent is not None
    return Chain(_with_side_records(records, live), n_bridged)


def _message_before(records: Sequence[Record], index: int) -> int | None:
    return next((earlier for earlier in range(index - 1, -1, -1) if records[earlier].is_message), None)


def _is_written_late(records: Sequence[Record], index: int, parent: int) -> bool:
    """Whether a notice, such as an API error's, was written after its turn had gone on without it.

    The next prompt follows the notice, so the rest of that turn looks rewound. But a rewind starts at a prompt.
    """
    if records[index].type != "system":
        return False
    skipped = next((records[each] for each in range(parent + 1, index) if records[each].is_message), None)
    return skipped is not None and (skipped.type == "assistant" or skipped.is_result)


def _starts_afresh(records: Sequence[Record], index: int) -> bool:
    """Whether a prompt with no parent is a rewind to the very start, in a file whose other links are sound."""
    record = records[index]
    if record.parent != "" or record.type != "user" or record.call_ids:
        return False
    earlier = _message_before(records, index)
    return earlier is not None and bool(records[earlier].parent)


def _with_side_records(records: Sequence[Record], live: set[int]) -> list[Record]:
    message_ids = {records[index].message_id for index in live} - {""}
    calls: set[str] = set()
    uuids: set[str | None] = set()
    chosen: list[Record] = []
    on_live_branch = True
    for index, record in enumerate(records):
        if record.type == "queue-operation":
            wanted = on_live_branch
        else:
            wanted = (
                index in live
                or record.message_id in message_ids
                or (record.type == "attachment" and (record.parent is None or record.parent in uuids))
                or (record.is_result and (record.parent in uuids or not calls.isdisjoint(record.call_ids)))
            )
            on_live_branch = wanted if record.is_message else on_live_branch
        if wanted:
            chosen.append(record)
            uuids.add(record.uuid)
            calls.update(record.call_ids if record.type == "assistant" else ())
    return chosen
