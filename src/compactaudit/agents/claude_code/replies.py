"""What a reply's record says beside its text: the size of the request, and whether thinking is really prose."""

import binascii

from compactaudit.agents.values import Json, as_count, as_dict, as_list, as_text

_REQUEST_TOKENS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
_SIGNATURE_HEADER = 256


def request_sizes(usage: object) -> list[int]:
    """The tokens in each request that a reply took, cached ones included.

    A reply that used a server-side tool takes several, and its own figures are their sum. An advisor's do not count.
    """
    total = as_dict(usage)
    rounds = [as_dict(each) for each in as_list(total.get("iterations"))]
    sizes = [_size(each) for each in rounds if each.get("type", "message") == "message"]
    return [*filter(None, sizes)] or [*filter(None, [_size(total)])]


def _size(usage: Json) -> int:
    return sum(as_count(usage.get(key)) or 0 for key in _REQUEST_TOKENS)


def is_narration(thinking: Json) -> bool:
    """Whether a thinking block holds what was written between tool calls. Only its signature's header says so."""
    # https://github.com/anthropics/claude-code/issues/95764
    try:
        return b"narration" in binascii.a2b_base64(as_text(thinking.get("signature"))[:_SIGNATURE_HEADER])
    except ValueError:
        return False
