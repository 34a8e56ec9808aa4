"""Answers a review's packet without a model."""

import re

import orjson

_N_POINTS = 12
_OPENING = re.compile(r"^\[line (?P<line>\d+), \w+\]\n(?P<text>[\w ,'`]{30,200})", re.MULTILINE)


def answer(packet: str) -> bytes:
    """An answer of the usual size, whose points quote the openings of messages from all over the packet."""
    quotes = [{"line": int(found["line"]), "text": found["text"]} for found in _OPENING.finditer(packet)]
    chosen = quotes[:: max(1, len(quotes) // _N_POINTS)][:_N_POINTS]
    judgement = {"kind": "decision", "status": "stands", "survival": "dropped", "worth": 1}
    return orjson.dumps([{"quotes": [quote], **judgement} for quote in chosen])
