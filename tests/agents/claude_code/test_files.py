"""Files as people save them, damaged files, and files that are something else."""

import json
import random

import pytest

from compactaudit.agents import lines
from compactaudit.agents.sessions import describe, open_transcript
from compactaudit.errors import TranscriptError
from tests.builders import Chat


def story():
    chat = Chat("/work/shop")
    chat.user("café\u2028one")
    chat.assistant("two")
    chat.user("three")
    chat.compact("gist")
    chat.user("four")
    return chat


RECORDS = story().records
LINES = [json.dumps(record, ensure_ascii=False).encode() for record in RECORDS]
SAID = ["café\u2028one", "two", "three"]


@pytest.fixture
def read(tmp_path):
    def read(data, name="s.jsonl"):
        path = tmp_path / name
        path.write_bytes(data if isinstance(data, bytes) else b"\n".join(data) + b"\n")
        transcript = open_transcript(path)
        all_sides = list(transcript.sides())
        assert len(describe(path).compactions) == len(all_sides)
        return all_sides[0], transcript.warnings

    return read


def said(sides):
    return [block.text for block in sides.before]


UNLINKED = [{key: value for key, value in record.items() if "uuid" not in key.lower()} for record in RECORDS]
SAVED = {
    "no last newline": b"\n".join(LINES),
    "BOM and CRLF": b"\xef\xbb\xbf" + b"\r\n".join(LINES),
    "CR": b"\r".join(LINES),
    "blank lines": b"\n \n".join(LINES),
    "sorted keys": "\n".join(json.dumps(record, sort_keys=True) for record in RECORDS).encode(),
    "array": json.dumps(RECORDS).encode(),
    "indented array": b"\xef\xbb\xbf" + json.dumps(RECORDS, indent=2).encode(),
    "indented array without links": json.dumps(UNLINKED, indent=2).encode(),
    "indented records": "\n".join(json.dumps(record, indent=2) for record in RECORDS).encode(),
    "NUL runs": b"\n\0\0\0".join(LINES),
}


@pytest.mark.parametrize("form", SAVED)
def test_every_way_of_saving_reads_the_same(read, form):
    sides, warnings = read(SAVED[form])
    assert (said(sides), sides.summary, warnings) == (SAID, "gist", [])
    assert sides.before[-1].line < sides.compaction.line < sides.following[0].line


def test_joined_records_are_both_read(read):
    sides, warnings = read([LINES[0] + LINES[1], *LINES[2:]])
    assert (said(sides), warnings) == (SAID, [])


@pytest.mark.parametrize("cut", [1, 30, -30, -3, -1])
@pytest.mark.parametrize("joint", [b"\n", b""])
def test_a_cut_record_costs_only_itself(read, cut, joint):
    sides, warnings = read([LINES[0], LINES[1][:cut] + joint + LINES[2], *LINES[3:]])
    assert said(sides) == [SAID[0], "three"]
    assert warnings == ["Skipped what could not be read on 1 damaged line(s): 2."]


def test_a_half_written_last_line_is_skipped(read):
    sides, warnings = read(b"\n".join(LINES)[:-9])
    assert said(sides) == SAID
    assert warnings[0].endswith(": 6.")


@pytest.mark.parametrize("bad", [rb"\ud83d", b"\xff"])
def test_a_broken_character_is_replaced_and_its_record_kept(read, bad):
    sides, warnings = read([line.replace(b"two", b"t" + bad + b"o") for line in LINES])
    assert (said(sides)[1], warnings) == ("t\ufffdo", [])


@pytest.mark.parametrize(
    "junk",
    [b"42", b"<html>", b'{"a":' * 50_000, b'{"a":' + b"[" * 50_000, b'{"cut":[' + b'{"a":1},' * 100_000],
    ids=["number", "markup", "deep objects", "deep arrays", "many inner objects"],
)
def test_a_line_of_junk_is_reported(read, junk):
    sides, warnings = read([LINES[0], junk, *LINES[1:]])
    assert said(sides) == SAID
    assert warnings[0].endswith(": 2.")


def test_a_50_mb_image_is_read_and_left_out(read):
    image = b'[{"type":"image","source":{"data":"' + b"A" * 50_000_000 + b'"}},{"type":"text","text":"three"}]'
    assert said(read([line.replace(b'"three"', image) for line in LINES])[0]) == SAID


@pytest.mark.parametrize("form", ["no last newline", "array"])
def test_the_limit_of_size_is_stated(read, monkeypatch, form):
    monkeypatch.setattr(lines, "MAX_LINE_BYTES", 1 << 20)
    with pytest.raises(TranscriptError, match="more than 1 MiB, which is the limit"):
        read(SAVED[form].replace(b"three", b"x" * (1 << 20)))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "holds no messages"),
        (b"# A page\n\nof prose\n", "is not a session of"),
        (b'{"name": "package"}\n', "is not a session of"),
        (random.Random(1).randbytes(5000), "is not a session of"),
        (b"\n".join(LINES).decode().encode("utf-16"), "UTF-16"),
    ],
    ids=["empty", "prose", "other JSON", "binary", "UTF-16"],
)
def test_other_files_are_refused_by_name(read, data, cause):
    with pytest.raises(TranscriptError, match=cause):
        read(data)


def test_the_summarisers_own_exchange_is_refused(read):
    with pytest.raises(TranscriptError, match="summariser"):
        read(LINES, "agent-acompact-1a2b.jsonl")


def busy_records():
    chat = story()
    chat.read("a.py", "x")
    chat.edit("a.py", "x", "y")
    chat.bash("git add a.py && git commit -m Go", "[main 1a2b3c4] Go")
    chat.tool("TodoWrite", {"todos": [{"content": "a", "status": "pending"}]})
    questions = [{"question": "q", "options": [{"label": "a"}]}]
    chat.tool("AskUserQuestion", {"questions": questions}, toolUseResult={"answers": {"q": "a"}})
    chat.records.append({"type": "queue-operation", "operation": "enqueue", "content": "x"})
    chat.add("system", subtype="microcompact_boundary", microcompactMetadata={"compactedToolIds": ["toolu_6"]})
    chat.compact(preservedMessages={"uuids": [chat.parent]}, preservedSegment={"headUuid": "a", "tailUuid": "b"})
    chat.add("attachment", attachment={"type": "file", "filename": "a", "content": {"file": {"content": "x"}}})
    return chat.records


def slots(value):
    for key, child in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(child, dict | list):
            yield from slots(child)


def test_any_field_can_hold_any_type(read):
    odd = [None, True, -1, 1e300, "", "\0", [], [[]], [None], {}, {"a": {}}, "0001-01-01T00:00:00+14:00", "11111111-7"]
    chance = random.Random(7)
    for _ in range(300):
        records = busy_records()
        for holder, key in chance.sample([*slots(records[6:])][1:], 8):
            holder[key] = chance.choice(odd)
        assert said(read([json.dumps(record).encode() for record in records])[0]) == SAID
