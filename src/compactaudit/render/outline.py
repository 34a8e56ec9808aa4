"""The sentences that open a report, whichever format draws it."""

from collections import Counter
from collections.abc import Iterable, Sequence

from compactaudit.model import LABELLABLE, Audit, Family, Fate, Item, Kind, Label, Place, Session, Speaker, Tally
from compactaudit.render.losses import is_structure, is_words, known_items
from compactaudit.render.phrases import Fact, counted, days, joined, moment, quoted
from compactaudit.text.masking import clean

_MOST_REASONS = 3
_NOUNS = {Kind.RULE: "rule", Kind.FACT: "fact", Kind.OPEN: "request"}
_INCOMPLETE_REVIEW = "The review is incomplete"
_HIDDEN_REASON = "summary is encrypted"


def session_title(session: Session) -> str:
    """What to call a session. A title without a letter, such as a bare number, would tell its owner nothing."""
    if session.title and any(map(str.isalpha, session.title)):
        return clean(session.title)
    project = (session.project or "").replace("\\", "/").rstrip("/").rpartition("/")[2]
    return clean(f"Session {session.id}" + (f" in {project}" if project else ""))


def heading(audit: Audit) -> list[str]:
    """Which compaction this is, then when and where it happened."""
    compaction, session = audit.compaction, audit.session
    if compaction.is_live:
        return ["The live conversation"]
    if not session.compactions:
        return ["A summary of the whole conversation"]
    details = [moment(compaction.time), compaction.trigger, f"{session.line_unit} {compaction.line}"]
    return [f"Compaction {compaction.number} of {len(session.compactions)}", *filter(None, details)]


def subtitle(audits: Sequence[Audit]) -> list[str]:
    """The agent, and which of its compactions were audited."""
    if not audits[1:]:
        return [audits[0].session.agent, *heading(audits[0])]
    span = days(audit.compaction.time for audit in audits)
    return [audits[0].session.agent, counted(len(audits), "compaction"), *filter(None, [span])]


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
    words = [item for item in items if is_words(item)]
    sentences = [_words_answer(words, recorded)]
    if any(warning.startswith(_INCOMPLETE_REVIEW) for audit in recorded for warning in audit.warnings):
        sentences.insert(0, "The review is incomplete, so there may be losses that are not counted here.")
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


def _words_answer(words: Sequence[Item], audits: Sequence[Audit]) -> str:
    tally = Tally.of(words)
    subject = "The compaction" if len(audits) == 1 else counted(len(audits), "compaction")
    if not words and any(audit.reviewed for audit in audits):
        return "The review picked no point that still stands."
    if not words:
        return "No rule, fact or request was found in what you typed."
    # An item that a summary carries meets several compactions, so their total would overstate how many there are.
    whole = _whose(words, with_count=len(audits) == 1)
    n_dropped = tally.dropped.part or tally.restored.part
    part = whole if len(words) == len(audits) == 1 else f"{n_dropped:,} of {whole}"
    if tally.dropped.part:
        survivals = {item.survival for item in words if item.fate is not Fate.KEPT}
        verb = " or ".join(sorted(survivals))
        return f"{subject} {verb} {part}{_where(tally)}."
    if tally.restored.part:
        return f"{subject} dropped {part}, and the hook made that good."
    return f"{subject} kept {whole}."


def _live_answer(items: Sequence[Item]) -> str:
    alone = amounts(item for item in items if item.fate in (Fate.DISK, Fate.NOWHERE))
    unchecked = amounts(item for item in items if item.fate is Fate.UNCHECKED)
    parts = [f"The live conversation has {alone} that neither git nor your notes hold."] if alone else []
    parts += [f"{unchecked} could not be looked up."] if unchecked else []
    return " ".join(parts) or "No name or statement of yours was found that only the live conversation holds."


def _hidden_answer(items: Sequence[Item], agent: str) -> str:
    if unseen := amounts(items):
        return f"{agent} encrypts its summary, so whether it holds {unseen} is unknown."
    return f"{agent} encrypts its summary, but no name or statement of yours was found that only it could hold."


def _whose(words: Sequence[Item], with_count: bool) -> str:
    """`your 12 rules and facts`, or `the 12 points that matter` once others' words are among them."""
    count = f"{len(words):,} " if with_count else ""
    ending = "" if with_count and len(words) == 1 else "s"
    if any(item.speaker is not Speaker.USER for item in words):
        return f"the {count}point{ending} picked out"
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
    parts = [f"{neither:,} {'was' if neither == 1 else 'were'} in neither git nor your notes"] if neither else []
    parts += [f"{unchecked:,} could not be looked up"] if unchecked else []
    return f"; {joined(parts)}"


def amounts(items: Iterable[Item]) -> str:
    """How many of these items are not kept, by sort."""
    return _by_sort([item for item in items if item.fate is not Fate.KEPT])


def _by_sort(items: Sequence[Item]) -> str:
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
        return "A review picked these points. It is model-labelled, and can miss some."
    return (
        f"{n_reviewed:,} of {len(audits):,} compactions had a review, which is model-labelled. "
        "In the rest, the assistant's own reasoning is not judged."
    )


def remarks(audits: Sequence[Audit]) -> list[Fact]:
    """What else a reader must know at once, the most serious first."""
    untyped = dict.fromkeys(words for audit in audits for words in audit.untyped)
    requests = dict.fromkeys(audit.compaction.request for audit in audits if audit.compaction.request)
    found = [Fact("The summary quotes you, but no typed line has it", quoted(words)) for words in untyped]
    found += [Fact("You asked /compact", quoted(words)) for words in requests]
    if restored := [item for item in known_items(audits) if item.restored]:
        found.append(Fact("Missing from the summary, brought back by the hook", f"{_by_sort(restored)}."))
    if cleared := sum(audit.size.cleared_results for audit in audits if audit.size):
        found.append(Fact("Cleared from the context earlier", f"{counted(cleared, 'tool result')}, not audited."))
    tally = Tally.of(known_items(audit for audit in audits if not audit.compaction.is_live))
    if tally.labelled(*Label).part:
        found.append(Fact("Gone for good, by your labels", f"{gone_for_good(tally)}."))
    return found


def notices(audits: Iterable[Audit], most: int = _MOST_REASONS) -> list[str]:
    """Why items are `unchecked`: the commonest reasons, each said once. The verdict tells of an encrypted summary."""
    given = (item.reason or "No reason given" for item in known_items(audits) if item.fate is Fate.UNCHECKED)
    reasons = Counter(reason for reason in given if _HIDDEN_REASON not in reason)
    commonest = reasons.most_common(most)
    found = [f"Unchecked ({n:,}): {reason.rstrip('.')}." for reason, n in commonest]
    if others := reasons.total() - sum(n for _, n in commonest):
        found[-1] += f" {others:,} more for other reasons."
    return found


def reassurance(audits: Sequence[Audit]) -> str:
    """Where the words can still be read. Empty when the file does not have them."""
    if not any(audit.size for audit in audits) or any(audit.compaction.is_live for audit in audits):
        return ""
    return "The words are still in the transcript."


def gone_for_good(tally: Tally) -> str:
    """The count, or its range while anything is unlabelled or unchecked."""
    least, most = tally.gone_for_good
    return f"{least:,}" if least == most else f"{least:,} to {most:,}"


def places(audits: Sequence[Audit]) -> list[Place]:
    """The transcript, and everywhere that was searched. The last audit's account of a place stands for all."""
    looked = {(place.source, place.where): place for audit in audits for place in audit.looked}
    return [Place("session", clean(audits[0].session.path.as_posix()), ""), *looked.values()]


def warnings(audits: Sequence[Audit]) -> list[str]:
    """What had to be left out, each said once. One that `notices` gives as a reason is not said again."""
    said = " ".join(notices(audits))
    return [each for each in dict.fromkeys(each for audit in audits for each in audit.warnings) if each not in said]
