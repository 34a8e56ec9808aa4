"""Finds the rules, decisions, rejected options, errors, open work and long pastes of a conversation."""

from compactaudit.extract.statements.finder import find_statements
from compactaudit.extract.statements.language import covers_language
from compactaudit.extract.statements.types import Statement

__all__ = ["Statement", "covers_language", "find_statements"]
