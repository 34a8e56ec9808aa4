"""The sentences that answer the question: what was lost, and what the answer does not cover."""

from collections.abc import Iterable, Iterator, Sequence

from compactaudit.model import LABELLABLE, Audit, Basis, Family, Fate, Item, Kind, Speaker, Tally
from compactaudit.render.losses import is_structure, is_words, known_items
from compactaudit.render.phrases import counted, joined, lacks_summary, may_be_kept

INCOMPLETE_REVIEW = "The review is incomplete"
"""Opens the warning that a possible loss was left out of a review."""

_NOUNS = {Kind.RULE: "rule", Kind.FACT: "fact", Kind.OPEN: "request"}
_NO_WORDS = "No rule, fact or request was found in what you typed."
_NO_SUMMARY = "The transcript lacks the summary of compaction {}, so what it dropped is not known. Pass --summary."


def answer(*audits: Audit) -> list[str]:
    """The verdict on the user's words or the reviewed points. If that is clear and other things are not, it says so."""
    recorded = [audit for audit in audits if audit.size]
    if not recorded:
        return ["The file holds nothing from before the compaction, so what it dropped is not known."]
    items = known_items(recorded)
    if any(audit.compaction.is_live for audit in recorded):
        return ["Nothing is lost yet.", _live_answer(items)]
    if any(audit.summary_hidden for audit in recorded):
        return [_hidden_answer(items, audits[0].session.agent)]
    if cut_short := next(filter(lacks_summary, recorded), None):
        others = [audit for audit in recorded if audit is not cut_short]
        return [*(answer(*others) if others else ()), _NO_SUMMARY.format(cut_short.compaction.number)]
    words = [item for item in items if is_words(item)]
    sentences = list(_words_answer(words, recorded))
    if any(warning.startswith(INCOMPLETE_REVIEW) for audit in recorded for warning in audit.warnings):
        sentences.insert(0, f"{INCOMPLETE_REVIEW}, so there may be losses that are not counted here.")
    unsafe = [item for item in items if item.fate in LABELLABLE]
    if unsafe and not any(map(is_words, unsafe)):
        subject = "the compactions" if recorded[1:] else "it" if words else "the compaction"
        sentences.append(f"But {subject} dropped {amounts(unsafe)} not found in git or your notes.")
    if not any(map(is_words, unsafe)) and (n_doubtful := _doubtful_words(recorded)):
        sentences.append(f"Not counted: {counted(n_doubtful, 'dropped sentence')} of yours that may not matter.")
    return sentences


def _doubtful_words(audits: Sequence[Audit]) -> int:
    unsafe = (item for audit in audits for item in audit.having(*LABELLABLE))
    return sum(item.speaker is Speaker.USER and not item.is_known and not item.label for item in unsafe)


def _words_answer(words: Sequence[Item], audits: Sequence[Audit]) -> Iterator[str]:
    """A review's points and the words that it did not judge are counted apart."""
    is_single = len(audits) == 1
    subject = "The compaction" if is_single else counted(len(audits), "compaction")
    points = [item for item in words if item.basis is Basis.REVIEW]
    others = [item for item in words if item.basis is not Basis.REVIEW]
    if not any(audit.reviewed for audit in audits):
        yield _outcome(subject, others, is_single) if others else _NO_WORDS
        return
    yield _outcome(subject, points, is_single) if points else "The review picked no point that still stands."
    if any(item.fate is not Fate.KEPT for item in others):
        subject = ("it" if is_single else "they") if points else subject.lower()
        yield _outcome(f"Outside the review, {subject}", others, is_single)


def _outcome(subject: str, words: Sequence[Item], is_single: bool) -> str:
    """What became of some statements. One that the summary may have translated is not said to be dropped."""
    # An item that a summary carries meets several compactions, so their total would overstate how many there are.
    whole = _whose(words, with_count=is_single)

    def some(n: int) -> str:
        return whole if len(words) == 1 and is_single else f"{n:,} of {whole}"

    lost = [item for item in words if item.fate is not Fate.KEPT and not may_be_kept(item)]
    n_foreign = sum(map(may_be_kept, words))
    if lost:
        verb = " or ".join(sorted({item.survival for item in lost}))
        doubt = f" The summary may have translated or dropped {n_foreign:,} more." if n_foreign else ""
        return f"{subject} {verb} {some(len(lost))}{_where(Tally.of(lost))}.{doubt}"
    if n_foreign:
        return f"{subject} may have translated or dropped {some(n_foreign)}: the summary is in another language."
    if n_restored := Tally.of(words).restored.part:
        return f"{subject} dropped {some(n_restored)}, and the hook made that good."
    return f"{subject} kept {whole}."


def _live_answer(items: Sequence[Item]) -> str:
    alone = amounts(item for item in items if item.fate in (Fate.DISK, Fate.NOWHERE))
    unchecked = amounts(item for item in items if item.fate is Fate.UNCHECKED)
    parts = [f"The live conversation has {alone} that neither git nor your notes hold."] if alone else []
    parts += [f"{unchecked} could not be checked."] if unchecked else []
    return " ".join(parts) or "No name or statement of yours was found that only the live conversation holds."


def _hidden_answer(items: Sequence[Item], agent: str) -> str:
    if unseen := amounts(items):
        return f"{agent} encrypts its summary, so whether it holds {unseen} is unknown."
    return f"{agent} encrypts its summary, but no name or statement of yours was found that only it could hold."


def _whose(words: Sequence[Item], with_count: bool) -> str:
    """`your 12 rules and facts`, or `the 12 reviewed points`."""
    count = f"{len(words):,} " if with_count else ""
    ending = "" if with_count and len(words) == 1 else "s"
    if all(item.basis is Basis.REVIEW for item in words):
        return f"the {count}reviewed point{ending}"
    if any(item.speaker is not Speaker.USER for item in words):
        return f"the {count}statement{ending} picked out"
    kinds = {item.kind for item in words}
    nouns = [noun for kind, noun in _NOUNS.items() if kind in kinds] if kinds <= _NOUNS.keys() else ["statement"]
    return f"your {count}{joined(noun + ending for noun in nouns)}"


def _where(tally: Tally) -> str:
    """The end of a sentence on some dropped items: what held them."""
    dropped, neither, unchecked = tally.dropped.part, tally.neither.part, tally.count(Fate.UNCHECKED)
    them = "it" if dropped == 1 else "them"
    if neither == dropped:
        return f", and neither git nor your notes held {them}"
    if not neither and not unchecked:
        return f", but git or your notes held {them}"
    if unchecked == dropped:
        return f"; whether git or your notes held {them} is not known"
    known = f"{neither:,} {'was' if neither == 1 else 'were'} in neither git nor your notes"
    if not neither:
        known = f"git or your notes held {dropped - unchecked:,}"
    return f"; {known}" + (f", and {unchecked:,} could not be checked" if unchecked else "")


def amounts(items: Iterable[Item]) -> str:
    """How many of these items are not kept, by sort."""
    return by_sort([item for item in items if item.fate is not Fate.KEPT])


def by_sort(items: Sequence[Item]) -> str:
    """`2 statements and 5 names`."""
    counts = {
        "statement": sum(map(is_words, items)),
        "context item": sum(map(is_structure, items)),
        "name": sum(item.family is Family.NAME for item in items),
    }
    return joined(counted(n, noun) for noun, n in counts.items() if n)


def caveat(audits: Sequence[Audit]) -> str:
    """What the verdict does not cover, or who judged it."""
    n_reviewed = sum(audit.reviewed for audit in audits)
    if not n_reviewed:
        return "The assistant's own reasoning is not judged without `compactaudit review`."
    if n_reviewed == len(audits):
        return "The review is model-labelled, and can miss points."
    return (
        f"{n_reviewed:,} of {len(audits):,} compactions had a review, which is model-labelled. "
        "In the rest, the assistant's own reasoning is not judged."
    )
