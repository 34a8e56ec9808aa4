"""Keeps reviews beside the labels, one JSON file for each compaction."""

from hashlib import blake2b
from pathlib import Path
from typing import Any

import orjson

from compactaudit.model import Compaction, Kind, Options, Speaker
from compactaudit.review.types import Coverage, Passage, Point, Review, ReviewError, Status
from compactaudit.system.files import write_whole
from compactaudit.system.folders import data_folder, private_folder

FORMAT = 1
"""Every later release must open a review of this format."""


def review_key(compaction: Compaction, options: Options) -> str:
    """What a review is filed under. One of a stand-in summary or a live conversation holds only for that very text."""
    if options.needs_compaction:
        return compaction.key
    summary = options.summary.read_bytes() if options.summary else b""
    return f"{compaction.key} {compaction.line} {blake2b(summary, digest_size=10).hexdigest()}"


def review_path(key: str) -> Path:
    """Where a review is, or would be."""
    return data_folder() / "reviews" / f"{blake2b(key.encode(), digest_size=10).hexdigest()}.json"


def load_review(key: str) -> Review | None:
    """The stored review, if there is one. Reading creates nothing."""
    path = review_path(key)
    try:
        document = orjson.loads(path.read_bytes())
        if document["format"] > FORMAT:
            raise ReviewError(f"{path} has a format that is newer than this release. Upgrade compactaudit.")
        return Review(tuple(map(_read_point, document["points"])), int(document["unchecked"]))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise ReviewError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, LookupError, TypeError) as error:
        raise ReviewError(f"{path} is damaged. Run `compactaudit review --forget`, and review again.") from error


def save_review(key: str, review: Review) -> None:
    """Store a review in place of any earlier one, whole or not at all."""
    points = [point._asdict() | {"quotes": [quote._asdict() for quote in point.quotes]} for point in review.points]
    document = {"format": FORMAT, "compaction_key": key, "unchecked": review.n_unchecked, "points": points}
    path = review_path(key)
    try:
        for folder in (data_folder(), path.parent):
            private_folder(folder)
        write_whole(path, orjson.dumps(document, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE))
    except OSError as error:
        raise ReviewError(f"Cannot save the review as {path}: {error.strerror}. Nothing was changed.") from error


def forget_review(key: str) -> bool:
    """Delete a review. Returns whether there was one."""
    try:
        review_path(key).unlink()
    except FileNotFoundError:
        return False
    return True


def _read_point(fields: dict[str, Any]) -> Point:
    first, *others = (
        Passage(int(quote["line"]), Speaker(quote["speaker"]), str(quote["text"])) for quote in fields["quotes"]
    )
    return Point(
        quotes=(first, *others),
        kind=Kind(fields["kind"]),
        status=Status(fields["status"]),
        survival=Coverage(fields["survival"]),
        worth=int(fields["worth"]),
    )
