"""Hits as text, for a person or an agent, and as JSON."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import orjson

from compactaudit.search.excerpts import Excerpt
from compactaudit.search.finder import Hit, Results
from compactaudit.search.terms import search_terms
from compactaudit.text.masking import clean
from compactaudit.text.plain import one_line

if TYPE_CHECKING:
    from rich.console import RenderableType

JSON_FORMAT = 1

_INDENT = 3
_UUID = re.compile(r"(?<= )([0-9a-f]{8}-[0-9a-f]{4})(?:-[0-9a-f]{4}){2}-[0-9a-f]{12}(?=,)")
_WORD = re.compile(r"\w+")


class _Paragraph(NamedTuple):
    """Our own words, then any that are quoted. Quotes are indented, so none can pass for a hit's heading."""

    label: str
    quote: str = ""

    @property
    def indent(self) -> int:
        return _INDENT if self.quote else 0


def render_text(results: Results, show_projects: bool) -> str:
    """One line to a paragraph, for a program to read."""
    return "".join(f"{' ' * each.indent}{each.label}{each.quote}\n" for each in _paragraphs(results, show_projects))


def render_styled(results: Results, show_projects: bool) -> "RenderableType":
    """The same words for a terminal: wrapped, with short session ids and the query's terms in bold."""
    from rich.console import Group
    from rich.padding import Padding
    from rich.text import Text

    weights = results.query.weights
    drawn = []
    for paragraph in _paragraphs(results, show_projects):
        quote = Text(paragraph.quote)
        for word in _WORD.finditer(paragraph.quote):
            if word[0].isascii() and weights.keys() & search_terms(word[0]).split():
                quote.stylize("bold", *word.span())
        for term in weights:
            if not term.isascii():
                quote.highlight_words([term], "bold", case_sensitive=False)
        text = Text.assemble((_UUID.sub(r"\1", paragraph.label), "cyan"), quote)
        drawn.append(Padding.indent(text, paragraph.indent) if paragraph.indent else text)
    return Group(*drawn)


def render_json(results: Results) -> str:
    """Every hit, with its exact words."""
    document = {
        "format": JSON_FORMAT,
        "hits": [_hit_fields(hit) for hit in results.hits],
        "sessions": results.n_sessions,
        "missing": results.query.missing,
        "warnings": [clean(warning) for warning in results.warnings],
    }
    return orjson.dumps(document, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE).decode()


def _hit_fields(hit: Hit) -> dict[str, object]:
    message = hit.passage.message
    return {
        "session": hit.origin.session,
        "line": message.line,
        "speaker": message.speaker,
        "time": message.time,
        "text": hit.passage.text,
        "whole": hit.passage.is_whole,
        "pasted": hit.passage.is_pasted,
        "picked": message.picked,
        "reply": hit.reply.text if hit.reply else None,
        "reply_line": hit.reply.message.line if hit.reply else None,
        "messages_between": hit.n_between if hit.reply else None,
        "answers": hit.answers.text if hit.answers else None,
        "agent": hit.origin.agent,
        "line_unit": hit.origin.line_unit,
        "project": hit.origin.project,
        "path": clean(str(hit.path)),
        "archived": hit.origin.archived,
    }


def _paragraphs(results: Results, show_projects: bool) -> Iterator[_Paragraph]:
    sessions = f"{results.n_sessions} session{'' if results.n_sessions == 1 else 's'}"
    if not results.hits:
        yield _Paragraph(f"No match in what the user and the assistant said in {sessions}.")
        return
    yield _Paragraph(f"Best matches in {sessions}. This is a record: later words may overrule it.")
    if missing := results.query.missing:
        yield _Paragraph(f"No message has: {one_line(', '.join(missing), 200)}")
    for number, hit in enumerate(results.hits, 1):
        yield _Paragraph("")
        yield _Paragraph(f"{number}. {_heading(hit, show_projects)}")
        yield _Paragraph("", _quoted(hit.passage))
        if hit.reply:
            yield _Paragraph(_reply_label(hit, hit.reply), _quoted(hit.reply))
        if hit.answers:
            label = f"after the assistant said ({hit.origin.line_unit} {hit.answers.message.line}): "
            yield _Paragraph(label, _quoted(hit.answers))


def _heading(hit: Hit, show_projects: bool) -> str:
    origin, message = hit.origin, hit.passage.message
    parts = [
        _speaker(hit.passage),
        message.time[:10] if message.time else "undated",
        f"{origin.agent} {origin.session}",
        f"{origin.line_unit} {message.line}",
    ]
    if origin.archived:
        parts.append("archived")
    if show_projects and origin.project:
        parts.append(f"in {origin.project}")
    return one_line(", ".join(parts), 300)


def _speaker(excerpt: Excerpt) -> str:
    if excerpt.message.picked:
        return "user (picked an option)"
    return "user (pasted text)" if excerpt.is_pasted else excerpt.message.speaker.value


def _reply_label(hit: Hit, reply: Excerpt) -> str:
    where = f"{hit.origin.line_unit} {reply.message.line}"
    if hit.n_between:
        return f"{_speaker(reply)}, {hit.n_between + 1} messages later ({where}): "
    return f"{_speaker(reply)} replied ({where}): "


def _quoted(excerpt: Excerpt) -> str:
    before = "… " if excerpt.start else ""
    after = " …" if excerpt.end < len(excerpt.message.text) else ""
    return before + " ".join(excerpt.text.split()) + after
