"""A stand-in for the Messages API. It replies from a script, and remembers the requests in memory only."""

import json
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import Any

Json = dict[str, Any]

SUBAGENT_TASK = "Look around, and report back."

_LATENCY_SECONDS = 0.25
"""Claude Code writes its transcript while it waits for a reply, and a real model always leaves it time to."""


@dataclass(frozen=True)
class Request:
    """What the model was sent."""

    messages: list[Json]

    @property
    def texts(self) -> list[str]:
        """Each text in its messages."""
        return list(_strings(self.messages))

    @property
    def text(self) -> str:
        """All the text of its messages."""
        return "\n".join(self.texts)

    @property
    def newest(self) -> str:
        """The text that follows the model's last reply."""
        replies = [index for index, message in enumerate(self.messages) if message["role"] == "assistant"]
        return "\n".join(_strings(self.messages[replies[-1] + 1 if replies else 0 :]))

    @property
    def is_subagents(self) -> bool:
        """Whether it comes from a subagent, whose conversation opens with its task."""
        return any(SUBAGENT_TASK in text for text in _strings(self.messages[:1]))

    @property
    def asks_for_summary(self) -> bool:
        """Whether this is a compaction's request."""
        return "<summary> block" in self.newest


@dataclass(frozen=True)
class Reply:
    """One scripted reply: words, a call of a tool, or a refusal."""

    text: str = ""
    tool: str = ""
    arguments: Json = field(default_factory=dict)
    fills_context: bool = False
    """It reports so many tokens that an automatic compaction follows."""
    too_long: bool = False
    """The request is refused for its length, and so is each one after it until a compaction."""


Step = Reply | Callable[[Request], Reply]


class Model(ThreadingHTTPServer):
    """The server, on a free port of loopback."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script: deque[Step] = deque()
        self.subagent_script: deque[Step] = deque()
        self.summaries: deque[str] = deque()
        """The replies to compactions' requests. The last one is repeated."""
        self.requests: list[Request] = []
        """Those of conversations and compactions, without side requests such as for a title."""
        self._refusal: Reply | None = None
        Thread(target=self.serve_forever, daemon=True).start()

    def handle_error(self, request: object, client_address: object) -> None:
        """Claude Code drops its connections when it exits. Any other fault shows as a failed check."""

    def reply_to(self, body: Json) -> Reply:
        """The next reply of the script."""
        request = Request(body["messages"])
        if request.asks_for_summary:
            self.requests.append(request)
            self._refusal = None
            return Reply(self.summaries.popleft() if len(self.summaries) > 1 else self.summaries[0])
        if not body.get("tools"):
            return Reply('{"title": "A scripted session"}')
        self.requests.append(request)
        if self._refusal:
            return self._refusal
        script = self.subagent_script if request.is_subagents else self.script
        step = script.popleft() if script else Reply("Nothing more was scripted.")
        reply = step if isinstance(step, Reply) else step(request)
        self._refusal = reply if reply.too_long else None
        return reply


class _Handler(BaseHTTPRequestHandler):
    server: Model

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path.partition("?")[0] != "/v1/messages":
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        reply = self.server.reply_to(body)
        time.sleep(_LATENCY_SECONDS)
        if reply.too_long:
            error = {"type": "invalid_request_error", "message": "prompt is too long: 1000001 tokens > 1000000 maximum"}
            self._respond(HTTPStatus.BAD_REQUEST, "application/json", json.dumps({"type": "error", "error": error}))
            return
        events = _events(reply, body["model"])
        stream = "".join(f"event: {name}\ndata: {json.dumps({'type': name, **fields})}\n\n" for name, fields in events)
        self._respond(HTTPStatus.OK, "text/event-stream", stream)

    def log_message(self, format: str, *arguments: object) -> None:
        pass

    def _respond(self, status: HTTPStatus, content_type: str, content: str) -> None:
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.end_headers()
        self.wfile.write(content.encode())


def _events(reply: Reply, model: str) -> Iterator[tuple[str, Json]]:
    """A reply as the API streams it."""
    serial = time.monotonic_ns()
    usage = {"input_tokens": 995_000 if reply.fills_context else 3000, "output_tokens": 20}
    message = {"id": f"msg_{serial}", "type": "message", "role": "assistant", "model": model, "content": []}
    if reply.tool:
        block = {"type": "tool_use", "id": f"toolu_{serial}", "name": reply.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(reply.arguments)}
    else:
        block = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": reply.text}
    yield "message_start", {"message": {**message, "usage": usage}}
    yield "content_block_start", {"index": 0, "content_block": block}
    yield "content_block_delta", {"index": 0, "delta": delta}
    yield "content_block_stop", {"index": 0}
    yield "message_delta", {"delta": {"stop_reason": "tool_use" if reply.tool else "end_turn"}, "usage": usage}
    yield "message_stop", {}


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from _strings(member)
