"""Finds the rules, decisions, rejected options, errors, open work and long pastes of a conversation."""

from compactaudit.statements.finding.finder import find_statements
from compactaudit.statements.finding.language import covers_language
from compactaudit.statements.finding.types import Statement

__all__ = ["Statement", "covers_language", "find_statements"]
