"""Traces the names that a summary carried back to whoever first said them."""

from collections.abc import Iterable, Sequence

from ahocorasick_rs import AhoCorasick, Implementation

from compactaudit.conversation.types import Block
from compactaudit.names.mentions import Mention, Setting
from compactaudit.text.haystack import Haystack
from compactaudit.text.masking import clean_message


def first_said(spellings: Iterable[str], earlier: Sequence[Block]) -> dict[str, Mention]:
    """For each spelling, the first message of the user's or the assistant's that holds it whole."""
    wanted = sorted(set(spellings))
    origins: dict[str, Mention] = {}
    if not wanted or not earlier:
        return origins
    scanner = AhoCorasick(wanted, implementation=Implementation.DFA)
    for block in earlier:
        if seen := set(scanner.find_matches_as_strings(block.text, overlapping=True)) - origins.keys():
            message = Haystack(clean_message(block.text))
            mention = Mention(Setting.PROSE, block.line, block.speaker, message.text)
            origins |= {each: mention for each in seen if next(message.wholes(each, joiners="-"), None) is not None}
    return origins
