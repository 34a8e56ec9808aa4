"""Whether the user writes in English, the one language whose statements can be found."""

import re
from collections.abc import Sequence

from compactaudit.conversation.types import Block, Channel
from compactaudit.model import Speaker
from compactaudit.statements.finding.units import messages_of
from compactaudit.text.words import FUNCTION_WORDS, is_everyday, is_unspaced, word_set

_QUOTED = re.compile(r"`[^`]{1,300}`|\"[^\"]{1,300}\"")
_WORD = re.compile(r"(?<![\w./@-])[^\W\d_]{1,200}(?![\w/@-]|\.\w)")
_FOREIGN = word_set("""
    aber auch auf bitte das dass dem der ein eine einen für ich immer ist jetzt kein keine mit nein nicht nie niemals
    noch oder sie sind und wenn wir zu
    avec ce cette dans des est et il jamais je le les mais ne nous oui pas pour que qui sur toujours tu un une vous
    al como de del el en es esta este hay la las lo los nunca para pero por se siempre una usa
    agora com da em isso mas na nao os sem sempre um uma voce che di gli mai nel non questo sono
    dat een geen het ik maar met niet nooit voor zijn att det inte och ikke og jeg skal aldrig ska ei ja
    ale czy jak jest nigdy tak tylko zawsze nikdy bir bu ve asla icin ile dan dengan ini itu jangan saya tidak untuk
    yang hai karo mat nahi aur nu si sa az hogy nem
""")
_MOSTLY = 0.4
_FEW_WORDS = 3


def covers_language(blocks: Sequence[Block]) -> bool:
    """False when much of what the user typed, leaving out code and pastes, is not English."""
    typed = [block for block in blocks if block.speaker is Speaker.USER and block.channel is Channel.PROSE]
    foreign = total = 0
    for message in messages_of(typed):
        for unit in message.units:
            words = _WORD.findall(_QUOTED.sub(" ", unit.text).lower())
            size = sum((len(word) + 1) // 2 if is_unspaced(word[-1]) else 1 for word in words)
            total += size
            foreign += size if _is_foreign(words) else 0
    return foreign < max(_FEW_WORDS, _MOSTLY * total)


def _is_foreign(words: list[str]) -> bool:
    """Whether a sentence has more signs of another language than of English. Unknown words alone may be typos."""
    english = sum(word in FUNCTION_WORDS and len(word) > 2 for word in words)
    marked = sum(word in _FOREIGN or not word.isascii() for word in words)
    unknown = sum(word in _FOREIGN or not (word in FUNCTION_WORDS or is_everyday(word)) for word in words)
    if marked > english:
        return unknown * 3 >= len(words)
    return not english and len(words) > 5 and unknown * 4 > len(words) * 3
