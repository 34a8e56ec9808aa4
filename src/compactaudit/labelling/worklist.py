"""A labelling run without its screen: the ranked items, the filter, the cursor and undo."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from compactaudit.audit.trace import trace_text
from compactaudit.errors import CompactAuditError
from compactaudit.labelling.apply import audit_judged
from compactaudit.labelling.items import with_verdict
from compactaudit.labelling.store import Change, Field, Saved, Store, Subject
from compactaudit.model import LABELLABLE, Audit, Family, Fate, Item, Kind, Label, Options, Tally
from compactaudit.render.phrases import FATE_WORDS
from compactaudit.text.masking import clean

FATE_ORDER = (Fate.NOWHERE, Fate.UNCHECKED, Fate.DISK)
"""The residue comes first, then what might be residue, then what is only on disk."""

_NOT_LOOKED_UP = "You overruled “kept”. The next audit looks for it in git and the notes."

Topic = Family | Kind | Fate | None


@dataclass(eq=False, slots=True)
class Entry:
    """One row of the list."""

    audit: Audit
    audited: Item
    """The item as the audit gave it."""
    item: Item = field(init=False)
    """The item with what has been said of it since."""

    def __post_init__(self) -> None:
        self.item = self.audited

    def mark(self, label: Label | None, comment: str | None, options: Options) -> None:
        """Take in a stored label and comment."""
        item = with_verdict(self.audited, label, options)
        reason = item.reason if item.fate is self.audited.fate else _NOT_LOOKED_UP
        self.item = replace(item, label=label, comment=comment, reason=reason)

    @property
    def key(self) -> tuple[str, str]:
        """What its label is filed under."""
        return self.audit.compaction.key, self.item.id

    def change(self, which: Field, value: str | None) -> Change:
        """The change that gives one of its fields a value."""
        return Change(Subject.of(self.audit, self.item), which, value)


class Filter(NamedTuple):
    """Which entries are shown."""

    search: str = ""
    topic: Topic = None

    def admits(self, item: Item) -> bool:
        """Whether an item is shown. The search is for part of its text or its whole id, in any case.

        Kept items are shown only when they are the topic.
        """
        if item.fate is Fate.KEPT and self.topic is not Fate.KEPT:
            return False
        search = self.search.lower()
        found = search in item.text.lower() or search == item.id
        return found and (self.topic is None or self.topic in (item.kind, item.fate, item.family))

    @property
    def title(self) -> str:
        """The topic in words."""
        if isinstance(self.topic, Fate):
            return FATE_WORDS[self.topic]
        return f"all {self.topic}s" if isinstance(self.topic, Family) else self.topic or "everything"

    def __str__(self) -> str:
        return ", ".join(part for part in (self.topic and self.title, self.search and f"“{self.search}”") if part)


class Worklist:
    """The items that a person is asked about. Nothing here changes until the store has the change on disk."""

    def __init__(self, audits: Sequence[Audit], store: Store, options: Options | None = None) -> None:
        self.audits, self._store, self._options = audits, store, options or Options()
        entries = [Entry(audit, item) for fate in FATE_ORDER for audit in audits for item in audit.having(fate)]
        kept = [Entry(audit, item) for audit in audits for item in audit.having(Fate.KEPT)]
        # A statement is the likelier to be wrongly called kept.
        entries += sorted(kept, key=lambda entry: (entry.item.family is Family.NAME, not entry.item.is_known))
        self._entries = {entry.key: entry for entry in entries}
        self.filter = Filter()
        self.shown = [entry for entry in entries if self.filter.admits(entry.audited)]
        self.position = 0
        self._history: list[tuple[Entry, list[Saved]]] = []
        self._stored: set[tuple[str, str]] = set()
        self._revision = store.revision()
        self._count()
        last = self._reload()
        if last and last in self.shown:
            self.position = self.shown.index(last)
        if self.current and self.current.item.label:
            self._move_on()

    @property
    def current(self) -> Entry | None:
        """The entry under the cursor."""
        return self.shown[self.position] if self.shown else None

    @property
    def items(self) -> list[Item]:
        """Every item that a person is asked about, whatever the filter."""
        return [entry.item for entry in self._entries.values() if entry.item.fate in LABELLABLE]

    @property
    def unlabelled(self) -> list[Entry]:
        """The entries in the filter that have no label."""
        return [entry for entry in self.shown if entry.item.label is None]

    def filters(self) -> dict[Filter, Tally]:
        """Each family, kind and fate that the present search has items of, with their tally."""
        found = filter(Filter(self.filter.search).admits, self.items)
        groups: dict[Topic, list[Item]] = {topic: [] for topic in (None, *Family, *Kind, *FATE_ORDER)}
        for item in found:
            for topic in (None, item.family, item.kind, item.fate):
                groups[topic].append(item)
        kept = Filter(self.filter.search, Fate.KEPT)
        groups[Fate.KEPT] = [entry.item for entry in self._entries.values() if kept.admits(entry.audited)]
        return {
            Filter(self.filter.search, topic): Tally.of(items) for topic, items in groups.items() if items or not topic
        }

    def move(self, steps: int) -> None:
        """Move the cursor, stopping at either end."""
        self.position = max(0, min(self.position + steps, len(self.shown) - 1))

    def show(self, wanted: Filter, entry: Entry | None = None) -> None:
        """Change the filter. The cursor goes to `entry`, or stays on its own, if that is still shown."""
        entry = entry or self.current
        self.filter = wanted
        self.shown = [
            each for each in self._entries.values() if wanted.admits(each.item) or wanted.admits(each.audited)
        ]
        self.position = self.shown.index(entry) if entry in self.shown else 0

    def label(self, label: Label | None) -> None:
        """Label the current entry and move to the next unlabelled one. `None` clears the label and stays."""
        if self.current:
            self._save([self.current.change(Field.LABEL, label)])
            if label:
                self._move_on()

    def label_rest(self, label: Label) -> int:
        """Label every unlabelled entry in the filter, as one step. Returns how many there were."""
        self.sync()
        return len(self._save([entry.change(Field.LABEL, label) for entry in self.unlabelled]))

    def comment(self, text: str) -> None:
        """Replace the current entry's comment."""
        if self.current:
            self._save([self.current.change(Field.COMMENT, text)])

    def undo(self) -> int | None:
        """Take back the last step and return to its entry. Returns how many items changed, or `None` with no step."""
        if not self._history:
            return None
        entry, done = self._history[-1]
        undone = self._store.undo(done)
        self._history.pop()
        self._reflect(undone)
        self._go_to(entry)
        return len(undone)

    def trace(self, text: str) -> Entry:
        """Find out what became of a name or sentence. It reads the transcript, and is safe to run in a thread."""
        audit = self.current.audit if self.current else self.audits[-1]
        # A stand-in summary can be audited against a transcript that has no compaction to number.
        is_numbered = audit.compaction.number <= len(audit.session.compactions)
        options = replace(self._options, compaction=audit.compaction.number) if is_numbered else self._options
        options = replace(options, scope=audit.scope)
        traced = audit_judged(partial(trace_text, clean(text), audit.session.path, options), options, whole=False)
        item = next((item for each in traced for item in each.items), None)
        if item is None:
            raise CompactAuditError(f"Not said before this compaction, so not added: {clean(text)}")
        return Entry(audit, item)

    def add(self, entry: Entry, text: str) -> Item | None:
        """Keep a traced entry as an item of its audit. If the audit has it already, returns that item instead."""
        known = next((item for item in entry.audit.items if item.id == entry.item.id), None)
        if known is None and entry.key not in self._entries:
            saved = self._store.save([entry.change(Field.ADDED, text)])
            self._history += [(entry, saved)] if saved else []
            if entry.item.fate in LABELLABLE or entry.item.fate is Fate.KEPT:
                self._entries = {entry.key: entry} | self._entries
                self._count()
                self.show(self.filter)
        self._go_to(self._entries.get(entry.key, entry))
        return known

    def sync(self) -> bool:
        """Take in what another labeller has saved. Returns whether there was anything."""
        revision = self._store.revision()
        if revision == self._revision:
            return False
        self._reload()
        self._revision = revision
        return True

    def _reload(self) -> Entry | None:
        """Read the store, and return the entry that was changed last."""
        records = self._store.records(audit.compaction.key for audit in self.audits)
        stored = {record.subject.key: record for record in records if record.subject.key in self._entries}
        for key in self._stored | stored.keys():
            record, entry = stored.get(key), self._entries.get(key)
            label, comment = (record.label, record.comment) if record else (None, None)
            if entry and (entry.item.label, entry.item.comment) != (label, comment):
                entry.mark(label, comment, self._options)
        self._stored = set(stored)
        self._count()
        return self._entries[max(stored, key=lambda key: stored[key].changed_at)] if stored else None

    def _save(self, changes: list[Change]) -> list[Saved]:
        saved = self._store.save(changes)
        if saved and self.current:
            self._history.append((self.current, saved))
        self._reflect(saved)
        return saved

    def _reflect(self, saved: list[Saved]) -> None:
        for (subject, which, value), _ in saved:
            self._stored.add(subject.key)
            entry = self._entries.get(subject.key)
            if entry and which is Field.LABEL:
                entry.mark(Label(value) if value else None, entry.item.comment, self._options)
            elif entry and which is Field.COMMENT:
                entry.mark(entry.item.label, value, self._options)
            elif entry and value is None:
                del self._entries[subject.key]
                self.show(self.filter)
        self._count()

    def _count(self) -> None:
        """`tally` counts what there is to label. `known` leaves out the candidates, as every headline does."""
        items = self.items
        self.tally = Tally.of(items)
        self.known = Tally.of(item for item in items if item.is_known)

    def _go_to(self, entry: Entry) -> None:
        if entry.key in self._entries:
            widest = Filter(topic=Fate.KEPT if entry.audited.fate is Fate.KEPT else None)
            self.show(self.filter if self.filter.admits(entry.audited) else widest, entry)

    def _move_on(self) -> None:
        order = [*range(self.position + 1, len(self.shown)), *range(self.position)]
        following = min(self.position + 1, len(self.shown) - 1)
        self.position = next((index for index in order if self.shown[index].item.label is None), following)
