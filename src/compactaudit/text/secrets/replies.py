"""Secrets known only by the question that they answer, which is in another message."""

import re

from compactaudit.text.secrets.values import is_location, is_stand_in, is_words

_ASKS_FOR_SECRET = re.compile(
    r"(?i)\b(?:pass(?:word|phrase|code)|(?:api|access|private|licen[cs]e)[ _-]key|token|secret)\b"
)
_ONE_WORD = re.compile(r"[!-~]{6,300}")
_SHORT_COMMIT = re.compile(r"[0-9a-f]{7,12}")
_QUESTION_LENGTH = 200


def is_secret_reply(question: str, reply: str) -> bool:
    """Whether a reply is a single odd word, after a message that ends by speaking of a secret."""
    if not _ONE_WORD.fullmatch(reply) or not _ASKS_FOR_SECRET.search(question[-_QUESTION_LENGTH:]):
        return False
    value = reply.strip("`\"'")
    return not (is_stand_in(value) or is_location(value) or _SHORT_COMMIT.fullmatch(value) or is_words(value))
