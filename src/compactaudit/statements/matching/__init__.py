"""Whether a text still says what a statement said."""

from compactaudit.statements.matching.judge import LEAST_SHARE, Comparison, Sentence, compare
from compactaudit.statements.matching.meanings import meanings_of
from compactaudit.statements.matching.passages import Passages

__all__ = ["LEAST_SHARE", "Comparison", "Passages", "Sentence", "compare", "meanings_of"]
