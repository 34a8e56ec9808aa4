"""Plants the loss of a rule in a real summary. It shares no code with the matching that it tests."""

import re

_SHARE_THAT_RESTATES = 0.4
_QUOTED_RUN = 5


def _roots(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"\w{4,}", text.lower())}


def _runs(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"\w+", text.lower())
    return {tuple(words[start : start + _QUOTED_RUN]) for start in range(len(words) - _QUOTED_RUN + 1)}


def _states(line: str, rule: str) -> bool:
    """Whether a line quotes part of the rule, or has enough of its longer words to be a restatement."""
    roots = _roots(rule)
    shared = len(roots & _roots(line))
    return (
        rule.lower() in line.lower()
        or bool(_runs(rule) & _runs(line))
        or shared >= max(2, _SHARE_THAT_RESTATES * len(roots))
    )


def planted(summary: str, rule: str) -> dict[str, str]:
    """The summary with the rule `removed`, and with it `blunted` to its topic. Empty when no line states it."""
    lines = summary.split("\n")
    parts = [rule, *(part for part in re.split(r"[.;?!]\s+|\n", rule) if len(_roots(part)) > 2)]
    stating = [number for number, line in enumerate(lines) if any(_states(line, part) for part in parts)]
    if not stating:
        return {}
    rest = [line for number, line in enumerate(lines) if number not in stating]
    words = list(dict.fromkeys(re.findall(r"\w[\w/.-]*\w", rule)))
    topic = sorted(sorted(words, key=len, reverse=True)[:3], key=words.index)
    blunted = [*rest[: stating[0]], f"   - Take care with {', '.join(topic)}.", *rest[stating[0] :]]
    return {"removed": "\n".join(rest), "blunted": "\n".join(blunted)}
