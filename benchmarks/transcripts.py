"""Writes Claude Code transcripts of work on the invented project."""

from datetime import timedelta
from itertools import count
from pathlib import Path
from random import Random
from typing import Any, BinaryIO
from uuid import UUID

import orjson

from benchmarks.project import IN_NOTES, SESSIONS_START, UNWRITTEN, file_of, function, name, words

FOLLOWING_SHARE = 0.3
"""The work after the last compaction, as a share of that between two."""

# The weights are set so that 2 MB holds about as many names and statements as it does in real sessions.
_REQUESTS = {
    "can you look at why `{old}` is slow when the {a} is empty? it started after we changed {path}": 2,
    "the {a} {b} looks wrong to me. check what the {c} does with it": 6,
    "ok, now add a test for the {a} case and run the {b} suite": 6,
    "Never edit {path} by hand, the {a} {b} is generated.": 1,
    "Let's go with the {a} {b} instead of a {c}, it is easier to test.": 1,
    "yes": 1,
}
_REPLIES = {
    "Let me read how the {a} reaches the {b}, and then look at what the {c} does when it is called twice.": 19,
    "Now I will update the {c} and run the tests again. The {a} is read by the {b} each time that it starts.": 19,
    "The {a} is built in `{old}`, which {path} calls once for each {b}. That explains the {c} that we saw.": 3,
    "I considered a separate `{new}` but dropped it, because the {a} would have to know about the {b}.": 1,
    "We could add `{new}` next to `{old}`. It would hold the {a} until the {c} is ready.": 3,
    "The tests pass. The {a} still needs a check for an empty {b}, which I have not done yet.": 1,
}


class _Writer:
    """One session. As in real ones, about 1% of the bytes are prose, and most are tool output and copies of files."""

    def __init__(self, file: BinaryIO, cwd: Path, seed: int, n_committed: int) -> None:
        self.file, self._cwd, self._rng = file, cwd.as_posix(), Random(seed)
        self._committed = (number % n_committed for number in count(seed * 397))
        self._fresh = count(UNWRITTEN + seed * 1_000_000)
        self._noted = count(IN_NOTES)
        self._session, self._parent = self._uuid(), None
        self._now = SESSIONS_START + timedelta(hours=seed)
        self._said: list[str] = []

    def _uuid(self) -> str:
        return str(UUID(int=self._rng.getrandbits(128), version=4))

    def add(self, kind: str, **fields: Any) -> None:
        self._now += timedelta(seconds=4)
        record = {"parentUuid": self._parent, "isSidechain": False, "userType": "external", "cwd": self._cwd}
        record |= {"sessionId": self._session, "version": "2.1.40", "gitBranch": "main", "type": kind, **fields}
        self._parent = record["uuid"] = self._uuid()
        record["timestamp"] = self._now
        self.file.write(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE | orjson.OPT_UTC_Z))

    def user(self, content: object, **fields: Any) -> None:
        self.add("user", message={"role": "user", "content": content}, **fields)

    def assistant(self, **block: Any) -> None:
        usage = {"input_tokens": 3, "cache_read_input_tokens": 40_000, "output_tokens": 200, "service_tier": "standard"}
        message = {
            "model": "model",
            "id": f"msg_{self._uuid()}",
            "role": "assistant",
            "content": [block],
            "usage": usage,
        }
        self.add("assistant", message=message, requestId=f"req_{self._uuid()}")

    def _tool(self, tool: str, arguments: dict[str, str], output: str, extras: object, failed: bool = False) -> None:
        call = f"toolu_{self._uuid()}"
        self.assistant(type="tool_use", id=call, name=tool, input=arguments)
        self.add("progress", data={"type": "hook_progress", "output": output[:4000]}, toolUseID=call)
        self.user(
            [{"type": "tool_result", "tool_use_id": call, "content": output, "is_error": failed}], toolUseResult=extras
        )

    def _sentence(self, templates: dict[str, int]) -> str:
        a, b, c = self._rng.choices(words(), k=3)
        old, new = next(self._committed), next(self._noted if self._rng.random() < 0.2 else self._fresh)
        [template] = self._rng.choices(list(templates), list(templates.values()))
        text = template.format(a=a, b=b, c=c, old=name(old), new=name(new), path=file_of(old))
        self._said.append(text)
        return text

    def _passage(self, templates: dict[str, int], n_sentences: int) -> str:
        return " ".join(self._sentence(templates) for _ in range(n_sentences))

    def turn(self) -> None:
        """A request, and the reading, editing and testing that answer it."""
        rng = self._rng
        self.user(self._passage(_REQUESTS, rng.randint(1, 8)))
        for _ in range(3):
            thinking = " ".join(rng.choices(words(), k=130))
            self.assistant(type="thinking", thinking=thinking, signature=rng.randbytes(900).hex())
            self.assistant(type="text", text=self._passage(_REPLIES, 1))
            self._read_and_edit()
            self._test()
        self.assistant(type="text", text="\n\n".join(self._passage(_REPLIES, 3) for _ in range(4)))

    def _read_and_edit(self) -> None:
        first = next(self._committed)
        path = f"{self._cwd}/{file_of(first)}"
        text = "".join(map(function, range(first, first + self._rng.randint(6, 24))))
        numbered = "\n".join(f"{number:6}→{line}" for number, line in enumerate(text.split("\n"), 1))
        self._tool("Read", {"file_path": path}, numbered, {"type": "text", "file": {"filePath": path, "content": text}})
        edit = {"file_path": path, "old_string": function(first), "new_string": function(next(self._fresh))}
        whole_file = "".join(map(function, range(first, first + 120)))
        self._tool("Edit", edit, f"The file {path} has been updated.", {"filePath": path, "originalFile": whole_file})

    def _test(self) -> None:
        rng = self._rng
        tests = (f"tests/test_{word}.py::test_{name(next(self._fresh))}" for word in rng.sample(words(), 25))
        log = "".join(f"{test} PASSED\n" for test in tests)
        if failed := rng.random() < 0.15:
            log += f"FAILED tests/test_{rng.choice(words())}.py - KeyError: '{name(next(self._fresh))}'"
        self._tool("Bash", {"command": f"pytest -v -k {rng.choice(words())}"}, log, {"stdout": log}, failed)

    def compact(self) -> None:
        """A summary that keeps about half of what was said."""
        kept = [text for text in self._said if self._rng.random() < 0.5]
        self._said = kept[-len(kept) // 8 :]
        earlier, self._parent = self._parent, None
        metadata = {"trigger": "auto", "preTokens": 160_000}
        self.add("system", subtype="compact_boundary", logicalParentUuid=earlier, compactMetadata=metadata)
        opening = "This session is being continued from a previous conversation that ran out of context.\n\nSummary:\n"
        self.user(opening + "\n".join(f"- {text}" for text in kept), isCompactSummary=True)


def write_session(path: Path, cwd: Path, n_bytes: int, n_compactions: int, n_committed: int, seed: int = 0) -> None:
    """A session of about this size. Its compactions are evenly spaced, and a little work follows the last."""
    with path.open("wb") as file:
        writer = _Writer(file, cwd, seed, n_committed)
        for number in range(1, n_compactions + 2):
            while file.tell() < min(n_bytes * number / (n_compactions + FOLLOWING_SHARE), n_bytes):
                writer.turn()
            if number <= n_compactions:
                writer.compact()


def write_residue(path: Path, cwd: Path, n_names: int) -> None:
    """A session whose one compaction loses this many names that nothing holds."""
    with path.open("wb") as file:
        writer = _Writer(file, cwd, 0, 1)
        for first in range(UNWRITTEN, UNWRITTEN + n_names, 5):
            writer.user("what else is there?")
            writer.assistant(type="text", text=" ".join(f"There is `{name(first + n)}` too." for n in range(5)))
        writer.compact()
