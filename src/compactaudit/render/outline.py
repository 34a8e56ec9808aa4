"""What a report says about one audit, whichever format draws it."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from compactaudit.model import Audit, Family, Fate, Item, KeptBy, Kind, Label, Place, Session, Share, Survival, Tally
from compactaudit.render.phrases import counted, joined, moment, token_change
from compactaudit.text.masking import clean

FAMILIES = (Family.STATEMENT, Family.NAME)
"""Statements come first: they are what hurts."""
DROPPED_FATES = (Fate.GIT, Fate.NOTES, Fate.UNCHECKED, Fate.DISK, Fate.NOWHERE)

_MOST_REASONS = 3
_FEW_LOSSES = 10


class Row(NamedTuple):
    """One bar of the breakdown."""

    title: str
    share: Share
    tone: str
    """The fate whose colour it takes, or `dropped`."""
    detail: str = ""


class Selection(NamedTuple):
    """Items for a person to read, most important first."""

    title: str
    items: list[Item]
    with_minor: bool
    """So little was dropped that all of it can be shown."""

    def top(self, most: int) -> list[Item]:
        """The first few that are worth a close look."""
        return [item for item in self.items if self.with_minor or not item.is_minor][:most]

    def rest(self, most: int) -> str:
        """A word on the items that are not among the top."""
        top = self.top(most)
        if not (others := [item for item in self.items if item not in top]):
            return ""
        if others[0].family is Family.NAME:
            listed = ", ".join(item.text for item in others[:most])
            return f"{'Also' if top else 'All minor'}: {listed}{', …' if others[most:] else ''}"
        n_minor = sum(item.is_minor for item in others)
        parts = {"more": len(others) - n_minor, "doubtful or minor": n_minor}
        return f"Not shown: {joined(f'{n:,} {what}' for what, n in parts.items() if n)}."


def session_title(session: Session) -> str:
    """What to call a session."""
    return clean(session.title or f"Session {session.id}")


def heading(audit: Audit) -> list[str]:
    """Which compaction this is, then when and where it happened."""
    compaction = audit.compaction
    if not audit.session.compactions:
        return ["A summary of the whole conversation"]
    details = [moment(compaction.time), compaction.trigger, f"line {compaction.line}"]
    return [f"Compaction {compaction.number} of {len(audit.session.compactions)}", *filter(None, details)]


def total(audits: Iterable[Audit]) -> Tally:
    """The tallies added together. An item counts at each compaction that it meets."""
    return Tally.of(item for audit in audits for item in audit.items)


def families(*audits: Audit) -> dict[Family, Tally]:
    """The tally of each family that has figures to show."""
    tally = total(audits)
    parts = {family: tally.only(family) for family in FAMILIES}
    return {family: part for family, part in parts.items() if part.total}


def answer(*audits: Audit) -> list[str]:
    """The result, in up to three sentences."""
    known = [audit for audit in audits if audit.size]
    if not known:
        return ["The file holds nothing from before the compaction, so what it dropped is not known."]
    if not (parts := families(*known)):
        return ["No names or statements were found before the compaction."]

    def amounts(count: Callable[[Tally], int]) -> str:
        return joined(counted(n, family) for family, part in parts.items() if (n := count(part)))

    if not amounts(lambda part: part.dropped.part):
        return [f"Everything found was kept: {amounts(lambda part: part.total)}."]
    dropped = joined(f"{part.dropped.part:,} of {counted(part.total, family)}" for family, part in parts.items())
    nowhere = amounts(lambda part: part.count(Fate.NOWHERE))
    unchecked = amounts(lambda part: part.count(Fate.UNCHECKED))
    disk = amounts(lambda part: part.count(Fate.DISK))
    subject = "The compaction" if len(audits) == 1 else f"In all, {counted(len(known), 'compaction')}"
    sentences = [f"{subject} dropped {dropped}."]
    if nowhere:
        sentences.append(f"Found nowhere in git, the notes or the files: {nowhere}.")
    if unchecked:
        sentences.append(f"Could not be checked, and may {'also ' if nowhere else ''}be gone: {unchecked}.")
    if not nowhere and not unchecked:
        sentences.append(f"Held only by a file on disk: {disk}." if disk else "Git or the notes held them all.")
    return sentences


def sizes(audit: Audit) -> str:
    """How much went in and how much came out. Empty when that is not known."""
    if not (size := audit.size):
        return ""
    before = f"{counted(size.messages, 'message')} ({counted(size.characters, 'character')})"
    rest = size.after_characters - size.summary_characters
    if size.summary_characters:
        text = f"{before} became a summary of {size.summary_characters:,} ({size.summary_share.percent})"
        text += f", with {rest:,} more preserved or attached." if rest > 0 else "."
    else:
        text = f"{before} were cut to {size.after_characters:,}, with no summary."
    if tokens := token_change(audit.compaction):
        text += f" The context {'went from' if audit.compaction.tokens_after else 'held'} {tokens}."
    if size.cleared_results:
        text += f" {counted(size.cleared_results, 'tool result')} had been cleared earlier."
    return text


def notices(audits: Iterable[Audit]) -> list[str]:
    """What limits the figures: each reason for `unchecked`, said once."""
    audits = list(audits)
    reasons = Counter(item.reason or "No reason given" for audit in audits for item in audit.having(Fate.UNCHECKED))
    commonest = reasons.most_common(_MOST_REASONS)
    found = [f"Unchecked ({n:,}): {reason.rstrip('.')}." for reason, n in commonest]
    if others := reasons.total() - sum(n for _, n in commonest):
        found.append(f"Unchecked ({others:,}): other reasons, given with each item.")
    return found


def breakdown(audit: Audit, family: Family) -> tuple[list[Row], list[Row]]:
    """Kept against dropped, and then where the dropped items were, as shares of them."""
    tally = audit.tally.only(family)
    rest = tally.kept_by(KeptBy.PRESERVED, KeptBy.ATTACHMENT).part
    kept = f"{tally.kept_by(KeptBy.SUMMARY).part:,} by summary, {rest:,} by the rest" if rest else "by the summary"
    weakened = Tally.of(item for item in audit.items if item.survival is Survival.WEAKENED).only(family).total
    neither = f"{tally.count(Fate.DISK):,} only on disk, {tally.count(Fate.NOWHERE):,} nowhere"
    whole = [
        Row("kept", tally.kept, Fate.KEPT, kept if tally.kept.part else ""),
        Row("dropped", tally.dropped, "dropped", f"{weakened:,} of them weakened" if weakened else ""),
    ]
    parts = [
        Row("git", tally.of_dropped(Fate.GIT), Fate.GIT),
        Row("notes", tally.of_dropped(Fate.NOTES), Fate.NOTES),
        Row("neither", tally.neither, Fate.NOWHERE, neither if tally.neither.part else ""),
    ]
    if tally.count(Fate.UNCHECKED):
        parts.append(Row("unchecked", tally.of_dropped(Fate.UNCHECKED), Fate.UNCHECKED))
    return whole, parts if tally.dropped.part else []


def fate_columns(tally: Tally) -> list[Fate]:
    """The fates that a table needs. `unchecked` is one only when it occurs."""
    return [fate for fate in Fate if fate is not Fate.UNCHECKED or tally.count(fate)]


def by_kind(audit: Audit) -> dict[Kind, Tally]:
    """The tally of each kind that occurs."""
    return {kind: part for tally in families(audit).values() for kind in Kind if (part := tally.only(kind)).total}


def lost_statements(audit: Audit) -> Selection:
    """Dropped and weakened statements. Those that git or the notes hold come after those that nothing safe does."""
    lost = [item for item in audit.having(*DROPPED_FATES) if item.family is Family.STATEMENT]
    lost.sort(key=lambda item: (_is_settled(item), item.fate in (Fate.GIT, Fate.NOTES)))
    return _selection("Lost statements", lost, audit)


def lost_names(audit: Audit) -> Selection:
    """The names that nothing holds, and then those that could not be checked."""
    lost = [item for item in audit.having(Fate.NOWHERE, Fate.UNCHECKED) if item.family is Family.NAME]
    titles = {Fate.NOWHERE: "held nowhere", Fate.UNCHECKED: "dropped and unchecked"}
    fates = {item.fate for item in lost}
    title = "Names " + (titles[fates.pop()] if len(fates) == 1 else "held nowhere or unchecked")
    return _selection(title, sorted(lost, key=lambda item: (_is_settled(item), item.fate is Fate.UNCHECKED)), audit)


def _selection(title: str, items: list[Item], audit: Audit) -> Selection:
    return Selection(title, items, audit.tally.dropped.part <= _FEW_LOSSES)


def extent(shown: int, whole: int) -> str:
    """How much of a list is shown."""
    return f"top {shown:,} of {whole:,}" if 0 < shown < whole else f"{whole:,}"


def gone_for_good(tally: Tally) -> str:
    """The count, or its range while anything is unlabelled or unchecked."""
    least, most = tally.gone_for_good
    return f"{least:,}" if least == most else f"{least:,} to {most:,}"


def labels(tally: Tally) -> str:
    """What a person has made of the residue. Empty when there is nothing to label."""
    asked = tally.labelled().whole
    if not asked:
        return ""
    items = f"{counted(asked, 'item')} not found in git or the notes"
    if tally.labelled(None).part == asked:
        return f"No labels yet on the {items}."
    parts = [f"{n:,} {label or 'unlabelled'}" for label in (*Label, None) if (n := tally.labelled(label).part)]
    return f"Of the {items}: {joined(parts)}."


def places(audits: Sequence[Audit]) -> list[Place]:
    """The transcript, and everywhere that was searched. The last audit's account of a place stands for all."""
    looked = {(place.source, place.where): place for audit in audits for place in audit.looked}
    return [Place("session", clean(audits[0].session.path.as_posix()), ""), *looked.values()]


def warnings(audits: Sequence[Audit]) -> list[str]:
    """What had to be left out, each said once. One that `notices` gives as a reason is not said again."""
    said = " ".join(notices(audits))
    return [each for each in dict.fromkeys(each for audit in audits for each in audit.warnings) if each not in said]


def _is_settled(item: Item) -> bool:
    return bool(item.superseded_by or (item.label and item.label.harmless))
