"""Errors that a user can act on. Each message is one line naming the cause and the way out."""


class CompactAuditError(Exception):
    """Bad usage or bad input. The command line prints the message and exits with 2."""


class TranscriptError(CompactAuditError):
    """A session cannot be found or read, or has no such compaction."""


class SourceError(CompactAuditError):
    """A repository or a notes folder cannot be used."""
