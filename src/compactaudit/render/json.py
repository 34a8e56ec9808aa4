"""What our JSON documents share: the header, tallies and items."""

from typing import Any

import orjson

from compactaudit.model import Evidence, Family, Item, KeptBy, Kind, Label, Tally

FORMAT_VERSION = 1
"""Goes up when a field is removed or changes its meaning. New fields leave it alone."""

_TIMES = orjson.OPT_UTC_Z | orjson.OPT_NAIVE_UTC | orjson.OPT_OMIT_MICROSECONDS
_EVIDENCE_EXTRAS = ("line", "time", "rewritten")
_ITEM_EXTRAS = (
    "reason",
    "may_be_kept",
    "spellings",
    "answers",
    "closest",
    "missing",
    "superseded_by",
    "comment",
    "restored",
)


def json_document(fields: dict[str, Any]) -> str:
    """Any of our JSON documents: these fields, after the format's version and the generator's name."""
    document = {"format": FORMAT_VERSION, "generator": "compactaudit"} | fields
    layout = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE | orjson.OPT_PASSTHROUGH_DATACLASS
    return orjson.dumps(document, default=_item_line, option=_TIMES | layout).decode()


def tally_fields(tally: Tally) -> dict[str, Any]:
    """The counts by family, by kind, by what kept the items, and by label."""
    return {
        "tally": {family.value: tally.only(family).counts() for family in Family},
        "kinds": {kind.value: part.counts() for kind in Kind if (part := tally.only(kind)).total},
        "kept_by": {
            family.value: {place.value: tally.only(family).kept_by(place).part for place in KeptBy} for family in Family
        },
        "labels": {family.value: _labels(tally.only(family)) for family in Family},
        "gone_for_good": {family.value: _range(tally.only(family)) for family in Family} | {"all": _range(tally)},
    }


def _labels(tally: Tally) -> dict[str, int]:
    return {label.value if label else "unlabelled": tally.labelled(label).part for label in (*Label, None)}


def _range(tally: Tally) -> dict[str, int]:
    least, most = tally.gone_for_good
    return {"least": least, "most": most}


def _item_line(item: Item) -> orjson.Fragment:
    # orjson calls this as it reaches each item, so only one item's dictionary exists at a time.
    fields = {
        "id": item.id,
        "family": item.family,
        "kind": item.kind,
        "text": item.text,
        "speaker": item.speaker,
        "lines": item.lines,
        "quote": item.quote,
        "survival": item.survival,
        "fate": item.fate,
        "kept_by": item.kept_by,
        "label": item.label,
        "evidence": [_evidence(evidence) for evidence in item.evidence],
        "basis": item.basis,
        "weight": round(float(item.weight), 3),
    } | _filled(item, _ITEM_EXTRAS)
    if item.reply:
        fields["reply"] = item.reply._asdict()
    if item.later:
        fields["later"] = _evidence(item.later)
    return orjson.Fragment(orjson.dumps(fields, option=_TIMES))


def _evidence(evidence: Evidence) -> dict[str, Any]:
    return {
        "source": evidence.source,
        "commit": evidence.commit,
        "path": evidence.path,
        "excerpt": evidence.excerpt,
    } | _filled(evidence, _EVIDENCE_EXTRAS)


def _filled(record: Item | Evidence, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(record, name))}
