"""What stands around a report's verdict, whichever format draws it: titles, remarks, notices and sources."""

from collections import Counter
from collections.abc import Iterable, Sequence

from compactaudit.model import Audit, Family, Fate, Label, Place, Session, Tally
from compactaudit.render.facts import Fact
from compactaudit.render.losses import known_items
from compactaudit.render.phrases import counted, days, may_be_kept, moment, quoted
from compactaudit.render.verdict import by_sort
from compactaudit.text.masking import clean

_MOST_REASONS = 3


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


def remarks(audits: Sequence[Audit]) -> list[Fact]:
    """What else a reader must know at once, the most serious first."""
    untyped = dict.fromkeys(words for audit in audits for words in audit.untyped)
    requests = dict.fromkeys(audit.compaction.request for audit in audits if audit.compaction.request)
    found = [Fact("The summary quotes you, but no typed line has it", quoted(words)) for words in untyped]
    found += [Fact("You asked /compact", quoted(words)) for words in requests]
    if restored := [item for item in known_items(audits) if item.restored]:
        found.append(Fact("Missing from the summary, brought back by the hook", f"{by_sort(restored)}."))
    if cleared := sum(audit.size.cleared_results for audit in audits if audit.size):
        found.append(Fact("Cleared from the context earlier", f"{counted(cleared, 'tool result')}, not audited."))
    tally = Tally.of(known_items(audit for audit in audits if not audit.compaction.is_live))
    if tally.labelled(*Label).part:
        found.append(Fact("Gone for good, by your labels", f"{gone_for_good(tally)}."))
    return found


def notices(audits: Iterable[Audit], most: int = _MOST_REASONS) -> list[str]:
    """Why names are `unchecked`: the commonest reasons, each said once. The verdict tells of an encrypted summary."""
    names = (item for item in known_items(audits) if item.family is Family.NAME and item.fate is Fate.UNCHECKED)
    reasons = Counter(item.reason or "No reason given" for item in names if not may_be_kept(item))
    commonest = reasons.most_common(most)
    found = [f"{counted(n, 'name')} unchecked: {reason.rstrip('.')}." for reason, n in commonest]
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
