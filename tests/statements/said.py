"""Finds the statements of a conversation that is given as a list of turns."""

from itertools import cycle

from compactaudit.conversation.types import Block, Channel
from compactaudit.model import Speaker
from compactaudit.statements.finding import find_statements


def blocks_of(*turns):
    """The user speaks first, and the two take turns. A turn's line is its number, from 1."""
    speakers = cycle((Speaker.USER, Speaker.ASSISTANT))
    return [Block(line, next(speakers), Channel.PROSE, text) for line, text in enumerate(turns, 1)]


def found_in(*turns):
    return find_statements(blocks_of(*turns), ())


def texts_of(kind, *turns):
    return [statement.text for statement in found_in(*turns) if statement.kind == kind]
