"""Which commands of a command line took effect, judged from its operators, its exit status and its output."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto

from compactaudit.conversation.commands import Command, Joiner
from compactaudit.conversation.git_commands import git_words, is_confirmed
from compactaudit.text.words import word_set

_SELDOM_FAIL = word_set("cat cd chmod cp echo export head mkdir mv printf pushd rm sed set sleep tail tee touch true")
_SELDOM_FAIL_IN_GIT = word_set("add branch checkout clean diff log mv reset restore rm show stash status switch")
_COMPLAINT = re.compile(
    r"^(?:(?P<program>rm|mv|cp|cat|tee|mkdir|sed)|(?P<git>fatal|error)|(?:/[\w/]*/)?(?:ba|z|da)?sh|\(eval\)"
    r"|\S{1,400}(?=: (?:Permission denied|Read-only|Operation not permitted))):.*",
    re.MULTILINE,
)
_STOPS_ANY_GIT = ("not a git repository", "index.lock", "cannot change to")
_MOST_COMPLAINTS = 50


class Ran(Enum):
    """Whether a command took effect."""

    YES = auto()
    MAYBE = auto()
    NO = auto()


def what_ran(commands: Sequence[Command], output: str, failed: bool) -> list[Ran]:
    """An answer for each command. A failure with no exit code is a refusal, in which only a commit is believed."""
    complaints = [*_COMPLAINT.finditer(output)][:_MOST_COMPLAINTS]
    is_unparsed = any(_is_the_shells(each) and re.search("syntax error|parse error", each[0]) for each in complaints)
    was_started = not failed or output.startswith("Exit code ") or any(is_confirmed(each, output) for each in commands)
    if not was_started or (failed and is_unparsed):
        return [Ran.NO] * len(commands)
    *earlier, last = _chains(commands)
    answers = [ran for chain in earlier for ran in _in_chain(chain, output, complaints, failed=None)]
    answers += _in_chain(last, output, complaints, failed)
    return [
        Ran.MAYBE if ran is Ran.YES and command.is_conditional and not is_confirmed(command, output) else ran
        for command, ran in zip(commands, answers, strict=True)
    ]


def _chains(commands: Sequence[Command]) -> list[list[Command]]:
    """The runs of commands in which each depends on those before it."""
    chains: list[list[Command]] = [[]]
    stops_at_failure = False
    for command in commands:
        if command.joiner is Joiner.THEN and chains[-1] and not stops_at_failure:
            chains.append([])
        chains[-1].append(command)
        stops_at_failure |= bool(re.match(r"set -[a-z]*e", " ".join(command.words[:2])))
    return chains


def _in_chain(chain: list[Command], output: str, complaints: list[re.Match[str]], failed: bool | None) -> Iterator[Ran]:
    """`failed` is `None` where the chain's own exit status is not known."""
    has_alternatives = any(command.joiner is Joiner.OR for command in chain)
    confirmed = [at for at, command in enumerate(chain) if is_confirmed(command, output)]
    n_reached = 0 if has_alternatives else len(chain) if failed is False else max(confirmed, default=-1) + 1
    fallible = [at for at in range(n_reached, len(chain)) if _may_fail(chain[at], complaints)]
    # The last command that can fail either did so, or was never reached.
    n_possible = max(fallible, default=len(chain) - 1) if failed and not has_alternatives else len(chain)
    reached = next_reached = Ran.YES
    for at, command in enumerate(chain):
        if command.joiner is not Joiner.PIPE:
            reached = Ran.MAYBE if command.joiner is Joiner.OR else next_reached
        next_reached = Ran.MAYBE if reached is Ran.YES and at in fallible else reached
        if at in confirmed:
            yield Ran.YES
        elif complaint := next((each for each in complaints if _is_about(each, command)), None):
            next_reached = Ran.NO
            # `rm` goes on past a file that is not there.
            yield reached if complaint["program"] == "rm" and "No such file" in complaint[0] else Ran.NO
        else:
            yield Ran.YES if at < n_reached else reached if at < n_possible else Ran.NO


def _may_fail(command: Command, complaints: list[re.Match[str]]) -> bool:
    if command.program == "git":
        return git_words(command).action not in _SELDOM_FAIL_IN_GIT or any(each["git"] for each in complaints)
    return bool(command.words) and command.program not in _SELDOM_FAIL


def _is_the_shells(complaint: re.Match[str]) -> bool:
    return not (complaint["program"] or complaint["git"])


def _is_about(complaint: re.Match[str], command: Command) -> bool:
    """Whether a line of the output says that this command failed."""
    operands = [word for word in command.words[1:] if not word.startswith("-")]
    if _is_the_shells(complaint):
        named = operands if command.program == "cd" else [command.target] if command.target else []
        return any(word in complaint[0] for word in named)
    if complaint["git"]:
        signs = [*_STOPS_ANY_GIT, *(f"'{word}'" for word in operands)]
        return command.program == "git" and any(sign in complaint[0] for sign in signs)
    return command.program == complaint["program"] and any(word in complaint[0] for word in operands)
