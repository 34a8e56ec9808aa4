"""Tells what a user pasted into a message from what they wrote around it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from compactaudit.text.markdown import Span, code_spans

LONG_PASTE = 1500
"""From this many characters, a paste is one item and its inside is not searched."""

_HEAD = 240
"""How much of a line is looked at."""
_MAX_GAP = 15
"""This many lines of plain words in a row end a run of output."""
_ODD_LINES = 3
"""This many lines that are hardly prose make a run of output, though none is plainly a program's."""

_LOG_LINE = r"""
        [⏺⎿❯✓✗✔✘×●➜▐▝▘] | [=~_]{3}[=\ ] | ---\ [A-Z]{4}
      | \[?\d{4}[-/]\d\d[-/]\d\d[T\ ]\d | \[?\d\d:\d\d:\d\d | [A-Z][a-z]{2}\ {1,2}\d{1,2}\ \d\d:\d\d
      | \[?(?:ERROR|WARN|INFO|DEBUG|TRACE|FATAL|FAIL(?:ED)?|PASS(?:ED)?)(?![\w'])
      | npm\ (?:ERR!|WARN|warn|error|notice) | [\w.]{1,80}(?:Error|Exception|Warning): | Traceback\ \( | File\ "
      | (?:[Ee]rror|warning|fatal|panic|hint|remote|help)(?:\[\w{1,12}\]|\ [A-Z]{1,4}\d{1,6})?:
      | at\ \S{1,200}(?:\ \(|:\d|\() | E\ {3} | ok\s{2} | [\w.-]{1,40}@[\w.-]{1,40}[:\ ]\S{0,80}\ ?[$%\#]
      | [\w.-]{1,80}\.[cm]?js:\d{1,7}\  | [a-z]{2,8}\ {1,12}[a-z]{1,20}_\w{0,30}:\  | time=["\d] | \{"(?:time|ts|level)
"""
_CODE_LINE = r"""
        <[\w:-]{1,40}\ [\w:-]{1,40}=["'{] | </?(?:html|head|body|div|span|ul|li|table|tr|td|script|svg|path|\?xml)\b
      | [{}│├└┌] | @@ | \$\ | \+{3}\ | ---\ \S | //\ | /\* | "[\w.-]{1,60}": | \d{1,6}\s{1,9}[|+→]
      | [\w./\\-]{1,160}\.\w{1,6}(?::\d{1,6}:|\(\d) | [+-]\s{3} | diff\ --git | [*|\ ]{0,6}commit\ [0-9a-f]{40}
      | (?:def|func|fn|class|const|var)\ \w{1,60}\ ?[(=:{<] | (?:import|from)\ [\w.]{1,80}(?:$|\ import)
"""
_LOG = re.compile(rf"\s{{0,40}}(?:{_LOG_LINE}|\[[\w:@/ .-]{{1,40}}\]\ \S)", re.VERBOSE)
_OUTPUT = re.compile(rf"\s{{0,40}}(?:{_LOG_LINE}|{_CODE_LINE})", re.VERBOSE)
_ODD = re.compile(r"\s{0,40}(?:\[[^\]]{1,40}\](?!\()|WARNING|Warning:|[0-9a-f]{7,40} |\| )")
_LISTED = re.compile(r"\s{0,40}(?:[-*•]|\d{1,2}[.)]) ")
_FIELD = re.compile(r"\w=[^\s=]|\":|\t")
_PLAIN_WORD = re.compile(r"(?<!\S)[*_(\"']{0,2}(?:[^\W\d_]|['’-]){1,24}[*_)\"'.,;:!?…]{0,4}(?!\S)|[\u2e80-\ud7ff]")
_INLINE_OUTPUT = re.compile(r": {1,3}(?=[{❯⏺]|\[[{\"\d]|\d{4}-\d\d-\d\d[T ]\d|Traceback \()")
_FOREIGN_TEXT = re.compile(
    r"\b(?:review|reviewer|feedback|comments?|logs?|output|trace(?:back)?|transcript|e-?mail|message|thread|ticket"
    r"|issue|report|article|readme|docs?|documentation|document|changelog|notes|spec|rfc|guide|skill|page|post|reply"
    r"|response|findings|error|contents?|excerpt|policy|analysis)\b"
)
_SURELY_FOREIGN = re.compile(
    r"\b(?:review(?:er)?|logs?|output|transcript|e-?mail|article|readme|skill|paste?(?:d|ing)|copied)\b"
    r"|\bgot\b|\b(?:feedback|comments?|message|notes|reply|response) from\b"
)
_HANDING_OVER = re.compile(
    r"\b(?:here(?:'s|’s|s| is| are)|this is|below|following|got|from|pasted?|pasting|copied|see|read|look at|fyi"
    r"|for (?:reference|context)|(?:address|fix|summari[sz]e) th(?:is|ese)|another|more)\b"
    r"|^(?:the |pr |code )?[\w-]{1,20}(?: \w{1,20})?:$"
)
_REPORTED = re.compile(r"\b(?:says?|said|wrote|writes|sent(?: me)?|reports?|replied|posted|found|left)(?: this)?:$")
_OWN_TEXT = re.compile(
    r"\b(?:my|our) (?:\w{1,20} )?(?:feedback|comments|notes|review|reply|response|spec|thoughts|answers)\b"
    r"|\b(?:rules|constraints|conventions|requirements|instructions|from me|from now)\b"
)
_HANDS_OVER_CHAT = re.compile(
    r"(?i)\b(?:here(?:'s|’s|s| is)|below is|following|past(?:ed|ing)|take into account|read|look at|consider)"
    r" (?:\w{1,12} ){0,3}(?:conversation|chat|transcript|discussion)\b[^.?!:\n]{0,160}[.?!:\n]\s*"
)
_FOREIGN_TITLE = re.compile(
    r"(?:#{1,4} |\*\*)[^\n]{0,60}?\b(?:review|report|findings|changelog|release notes|postmortem|skill|overview)\b"
    r"|---\nname:|(?:from|subject): |in \S{1,200}:\n+> |comment on lines? |\S{1,40} (?:commented|reviewed) ",
    re.IGNORECASE,
)
_AFTERWORD = re.compile(
    r"[a-z']{1,20}[ ,]|[^?]{0,200}\?$|(?:I|We|Can|Could|Please|What|Why|How|Any|Anyway|So|OK|Ok|Okay"
    r"|Let['’]?s|Thoughts|Also|Now|But|My|From now"
    r"|Fix|Address|Ignore|Summari[sz]e|Don['’]t|Only|Go|Btw|BTW)\b"
)
_ORDER = re.compile(r"(?:Never|Always|Do not|Leave|Keep|Use|Make sure|Remember|And|One more|No|Stop|This|That|It)\b")


class _Line(NamedTuple):
    start: int
    end: int
    head: str


def split_pastes(text: str) -> list[tuple[str, bool]]:
    """A user's message in parts, each with whether it is a long paste. The parts add up to the message."""
    parts, position = [], 0
    for start, end in pasted_spans(text) if len(text) >= LONG_PASTE else ():
        if end - start >= LONG_PASTE:
            parts += [(text[position:start], False), (text[start:end], True)]
            position = end
    return [part for part in [*parts, (text[position:], False)] if part[0]]


def pasted_spans(text: str) -> list[Span]:
    """Where a message holds output, code or someone else's writing, however short. In order, and apart."""
    if "\n" not in text.strip() and ": " not in text and text[:1].isalpha() and len(text) < LONG_PASTE:
        return []
    lines, position = [], 0
    for line in text.split("\n"):
        if line.strip():
            lines.append(_Line(position, position + len(line), line[:_HEAD].rstrip()))
        position += len(line) + 1
    merged: list[Span] = []
    for start, end in sorted(
        [*code_spans(text), *_triple_quoted(lines), *_output_runs(lines), *_document(text, lines), *_chat(text, lines)]
    ):
        if merged and (start <= merged[-1][1] or text[merged[-1][1] : start].isspace()):
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


def is_log(text: str) -> bool:
    """Whether a paste or a fenced block is mostly what a program printed, and not code or writing."""
    heads = [line[:_HEAD] for line in text.split("\n", _MAX_GAP)[:_MAX_GAP] if line.strip()]
    return 3 * sum(map(bool, map(_LOG.match, heads))) >= len(heads) > 0


def _triple_quoted(lines: list[_Line]) -> Iterator[Span]:
    marks = [line for line in lines if line.head.strip() == '"""']
    for opening, closing in zip(marks[::2], [*marks[1::2], *lines[-1:]], strict=False):
        yield opening.start, closing.end


def _oddness(head: str) -> int:
    """How far a line goes towards making a run of output."""
    if _OUTPUT.match(head):
        return _ODD_LINES
    if _LISTED.match(head):
        return 0
    if _ODD.match(head) or head.endswith(("{", "}", ");", "},")) or len(_FIELD.findall(head)) > 2:
        return 1
    return int(len(head) > 24 and sum(map(len, _PLAIN_WORD.findall(head))) * 6 < len(head.strip()))


def _output_runs(lines: list[_Line]) -> Iterator[Span]:
    """Runs of lines that a program wrote. Plain lines count inside a run, unless they stand apart like a remark."""
    start = end = odd = gap = previous_end = 0
    for line in lines:
        inline = None if _OUTPUT.match(line.head) else _INLINE_OUTPUT.search(line.head)
        long_data = line.end - line.start > LONG_PASTE
        if oddness := _ODD_LINES if inline else _oddness(line.head) * (_ODD_LINES if long_data else 1):
            start = start if odd else line.start + (inline.end() if inline else 0)
            end, odd, gap = line.end, odd + oddness, 0
        elif odd and gap <= (odd >= _ODD_LINES) and line.head.startswith(("  ", "\t")):
            # An error often ends with advice, indented under a line of its own.
            end, gap = line.end, 0
        elif odd:
            gap += 1
            remark = line.start > previous_end + 1 and (_AFTERWORD.match(line.head) or _ORDER.match(line.head))
            if remark or gap > (_MAX_GAP if odd >= _ODD_LINES else 1):
                yield from [(start, end)] if odd >= _ODD_LINES else []
                odd = 0
        previous_end = line.end
    if odd >= _ODD_LINES:
        yield start, end


def _document(text: str, lines: list[_Line]) -> Iterator[Span]:
    """Someone else's writing: from the words that hand it over, or its title, to the user's closing remark."""
    for number, line in enumerate(lines[:-1][:12]):
        if _FOREIGN_TITLE.match(text, line.start, line.start + _HEAD):
            first, least = number, _HEAD
        elif least := _handed_over(text[max(line.start, line.end - _HEAD) : line.end]):
            first = number + 1
        else:
            continue
        start, end = lines[first].start, _document_end(lines[first:])
        if end - start >= least and "```" not in lines[first].head and not _OUTPUT.match(lines[first].head):
            yield start, end
        return


def _chat(text: str, lines: list[_Line]) -> Iterator[Span]:
    """Another conversation. It reads like the user's own prose, so only the words that hand it over can tell."""
    if found := _HANDS_OVER_CHAT.search(text, 0, 2 * LONG_PASTE):
        rest = [line for line in lines if line.end > found.end()]
        is_own = _OWN_TEXT.search(found[0].lower())
        if rest and not is_own and (end := _document_end(rest)) - found.end() >= 2 * LONG_PASTE:
            yield found.end(), end


def _handed_over(line: str) -> int:
    """The least length at which what follows a line is taken for someone else's, or 0 if it never is."""
    words = line.strip().lower().rpartition(". ")[2]
    if not words.endswith(":") or _OWN_TEXT.search(words):
        return 0
    if _REPORTED.search(words):
        return 1
    if _FOREIGN_TEXT.search(words) and _HANDING_OVER.search(words):
        return 1 if _SURELY_FOREIGN.search(words) else LONG_PASTE
    return 0


def _document_end(lines: list[_Line]) -> int:
    """The end of a document whose last paragraphs may be the user's again."""
    end = lines[-1].end
    for number in range(len(lines) - 1, max(len(lines) - 6, 0), -1):
        line, previous = lines[number], lines[number - 1]
        if line.start > previous.end + 1:
            if previous.head.strip() == "---" != lines[0].head:
                return previous.end
            if not _AFTERWORD.match(line.head):
                break
            end = previous.end
    return end
