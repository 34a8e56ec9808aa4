"""Pairs the lines of a numbered reply with the numbered questions that they answer."""

import re
from collections.abc import Sequence
from itertools import takewhile

from compactaudit.text.sentences import Cut

_NUMBER = re.compile(r"[#*]{0,4} ?(\d{1,2})[.)]\**(?:\s|$)")


def paired(asked: str, asked_cuts: Sequence[Cut], reply: str, reply_cuts: Sequence[Cut]) -> dict[Cut, list[Cut]]:
    """The first sentence of each answer, and its question to the end of the first line that asks.

    It is empty unless most numbers have a question, since a list of new requests may follow any other list.
    """
    answers = _entries(reply, reply_cuts)
    entries = _entries(asked, asked_cuts) if len(answers) > 1 else {}
    questions = {number: _question(entries[number]) for number in answers if number in entries}
    if len(questions) < len(answers) or 2 * sum(map(bool, questions.values())) < len(answers):
        return {}
    return {answers[number][0]: question or entries[number][:1] for number, question in questions.items()}


def _entries(text: str, cuts: Sequence[Cut]) -> dict[int, list[Cut]]:
    """The sentences under each number. Of two lists, the later counts."""
    entries: dict[int, list[Cut]] = {}
    entry: list[Cut] = []
    for cut in cuts:
        if cut.opens_line and (number := _NUMBER.match(text, text.rfind("\n", 0, cut.start) + 1)):
            entry = entries[int(number[1])] = []
        entry.append(cut)
    return entries


def _question(entry: list[Cut]) -> list[Cut]:
    """The line may go on with "Or must it…?" or a recommendation, and the answer may mean that."""
    for at, cut in enumerate(entry, 1):
        if "?" in cut.text or "？" in cut.text:
            return [*entry[:at], *takewhile(lambda each: not each.opens_line, entry[at:])]
    return []
