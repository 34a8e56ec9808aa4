"""Finds the user's words, the assistant's candidates, and the errors, pastes and to-dos of a conversation."""

from compactaudit.statements.finding.earlier import find_carried
from compactaudit.statements.finding.finder import BRIEF_LENGTH, LISTED_LENGTH, find_statements, merged
from compactaudit.statements.finding.types import Statement
from compactaudit.statements.finding.untyped import find_untyped

__all__ = ["BRIEF_LENGTH", "LISTED_LENGTH", "Statement", "find_carried", "find_statements", "find_untyped", "merged"]
