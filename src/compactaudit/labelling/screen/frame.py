"""Draws what surrounds the item: the tally, the list, the keys and the help."""

from collections.abc import Sequence

from rich.text import Text

from compactaudit.labelling.screen.lines import fitted, flowed, hanging, spread, wrapped
from compactaudit.labelling.worklist import Entry, Filter, Worklist
from compactaudit.model import Basis, Fate, Item, Kind, Label, Survival, Tally
from compactaudit.render.breakdown import families
from compactaudit.render.outline import gone_for_good, heading, session_title
from compactaudit.render.page import TONES
from compactaudit.render.phrases import FATE_WORDS, counted, out_of
from compactaudit.text.plain import one_line

LABEL_TONES = {
    Label.DELIBERATION: "red",
    Label.INSTRUCTION: "magenta",
    Label.RECOVERABLE: "green",
    Label.ARTEFACT: "cyan",
    Label.NOISE: "blue",
    Label.OUTDATED: "yellow",
}
LABEL_OF_KEY = {key: label for number, label in enumerate(Label, 1) for key in (label[0], str(number))}
LIST_KEYS = (
    ("?", "help"),
    ("q", "quit"),
    ("space", "skip"),
    ("u", "undo"),
    ("s", "summary"),
    ("v", "view"),
    ("w", "kept items"),
    ("/", "search"),
    ("f", "filter"),
    ("c", "comment"),
    ("b", "back"),
    ("x", "clear"),
    ("*", "label all"),
    ("+", "add"),
    ("tab", "mention"),
)
"""A narrow screen shows only the first of these, and the help has them all."""

_WIDE_LIST = 36
_LEAST_TITLE = 20
_MEANINGS = {
    Label.DELIBERATION: "Reasoning that lived only here, such as a rejected option.",
    Label.INSTRUCTION: "Something the user asked for that still holds.",
    Label.RECOVERABLE: "Can be had again elsewhere: a version, a hash, an API.",
    Label.ARTEFACT: "Another item under a different spelling.",
    Label.NOISE: "Not a real thing.",
    Label.OUTDATED: "True once, and since overruled or done.",
}
_ABOUT = (
    "Deliberation and instruction count as gone for good, which is a range while anything is unlabelled or unchecked. "
    "A suggestion counts only once you accept it. Every label is saved at once."
)
_HELP = (
    ("enter", "Accept the suggested label."),
    ("space  b", "Skip, go back. Also arrows, j, k, page keys, home and end."),
    ("u  x", "Undo the last step. Clear this item's label."),
    ("c", "Comment on this item."),
    ("/  f  esc", "Search. Filter by kind or fate. Show everything again."),
    ("w", "Show what was judged kept, or go back. d or i overrules a wrong one."),
    ("*", "Give one label to everything unlabelled in the filter."),
    ("+", "Add a name or sentence that the audit missed."),
    ("s  v", "Read the summary. View this item and its messages in full."),
    ("tab", "Show this item's next mention."),
    ("q", "Quit. The next run resumes here."),
)


def losses(tally: Tally) -> str:
    """What is gone for good, for each family that has something to label."""
    parts = families(tally).items()
    return ", ".join(
        f"{gone_for_good(part)} {family}{'' if part.gone_for_good[1] == 1 else 's'}" for family, part in parts
    )


def progress(tally: Tally) -> str:
    """How much is labelled."""
    return f"{out_of(tally.labelled(*Label))} labelled"


def draw_header(worklist: Worklist, width: int) -> list[Text]:
    """The session, and the live count of what is gone for good."""
    audit = worklist.current.audit if worklist.current else worklist.audits[-1]
    tally = Text.assemble(("gone for good: ", "dim"), (losses(worklist.known) or "nothing known", "bold"))
    title = Text.assemble((heading(audit)[0], "bold"))
    if width - title.cell_len - tally.cell_len > _LEAST_TITLE:
        title.append(f" · {one_line(session_title(audit.session), 200)}", "dim")
    return [spread(title, tally, width)]


def first_row(worklist: Worklist, height: int) -> int:
    """The position of the entry at the top of the list. The cursor stays a third of the way down."""
    return max(min(worklist.position - height // 3, len(worklist.shown) - height), 0)


def draw_list(worklist: Worklist, width: int, height: int) -> list[Text]:
    """The entries around the cursor."""
    if not worklist.shown:
        return wrapped(Text("Nothing matches. Esc shows everything." if worklist.items else "Nothing to label."), width)
    top = first_row(worklist, height)
    return [_row(entry, entry is worklist.current, width) for entry in worklist.shown[top : top + height]]


def _row(entry: Entry, is_current: bool, width: int) -> Text:
    item = entry.item
    mark = (item.label[0], f"bold {LABEL_TONES[item.label]}") if item.label else ("·", "dim")
    text = Text(one_line(item.text, 300), "dim" if item.label and not is_current else "")
    kind = f" {_kind(item):>10}" if width >= _WIDE_LIST else ""
    room = width - 4 - len(kind)
    if item.kind is Kind.PATH and text.cell_len > room:
        text = Text("…" + text.plain[1 - room :], text.style)
    text = Text.assemble(fitted(text, room), (kind, "dim"))
    if is_current:
        text = Text(text.plain, "reverse")
    return Text.assemble((">" if is_current else " ", "bold"), mark, ("'" if item.comment else " ", "yellow"), text)


def _kind(item: Item) -> str:
    """A candidate's kind is a guess, so it is not shown."""
    return "passage" if item.basis is Basis.CANDIDATE else item.kind.value


def item_title(entry: Entry | None) -> Text:
    """An item's kind and fate."""
    if entry is None:
        return Text()
    item = entry.item
    weakened = ", weakened" if item.survival is Survival.WEAKENED else ""
    reviewed = ", model-labelled" if item.basis is Basis.REVIEW else ""
    return Text.assemble((_kind(item), "bold"), f"{reviewed}{weakened} · ", (FATE_WORDS[item.fate], TONES[item.fate]))


def draw_filter(choice: Filter, tally: Tally) -> Text:
    """One row of the list of filters."""
    count = counted(tally.total, "item") if choice.topic is Fate.KEPT else progress(tally)
    return Text(f"{choice.title:<16}{count:>26}")


def draw_label_keys(tally: Tally, width: int) -> list[Text]:
    """Each label's key, with its count if one line has room for them all."""
    keys = {
        label: Text.assemble((label[0], f"bold reverse {tone}"), (f" {label}", tone))
        for label, tone in LABEL_TONES.items()
    }
    with_counts = flowed((Text.assemble(key, f" {tally.labelled(label).part:,}") for label, key in keys.items()), width)
    return flowed(keys.values(), width) if with_counts[1:] else with_counts


def draw_keys(keys: Sequence[tuple[str, str]], width: int) -> list[Text]:
    """As many keys as one line holds, with what they do."""
    return flowed((Text.assemble((key, "bold"), (f" {action}", "dim")) for key, action in keys), width)[:1]


def draw_help(width: int) -> list[Text]:
    """What the labels mean and what each key does."""
    lines = []
    for label, tone in LABEL_TONES.items():
        lines += hanging(Text(f"{label[0]} {label}".ljust(15), f"bold {tone}"), Text(_MEANINGS[label]), width)
    lines += [*wrapped(Text(_ABOUT, "dim"), width), Text()]
    for keys, action in _HELP:
        lines += hanging(Text(keys.ljust(15), "bold"), Text(action), width)
    return lines
