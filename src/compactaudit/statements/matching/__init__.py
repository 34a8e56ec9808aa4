"""Whether a text still says what a statement said."""

from compactaudit.statements.matching.judge import LEAST_SHARE, Comparison, compare
from compactaudit.statements.matching.meanings import meanings_of
from compactaudit.statements.matching.passages import Passages
from compactaudit.statements.matching.sentence import Sentence

__all__ = ["LEAST_SHARE", "Comparison", "Passages", "Sentence", "compare", "meanings_of"]
