"""Which commands of a command line took effect, judged from its operators, its exit status and its output."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import islice, zip_longest
from typing import NamedTuple

from compactaudit.conversation.commands import Command, Joiner
from compactaudit.conversation.git_commands import confirmation_of, git_words
from compactaudit.text.words import word_set

_SELDOM_FAIL = word_set("cat cd chmod cp echo export head mkdir mv printf pushd rm sed set sleep tail tee touch true")
_SELDOM_FAIL_IN_GIT = word_set("add branch checkout clean diff log mv reset restore rm show stash status switch")
_COMPLAINT = re.compile(
    r"\n(?:(?P<program>rm|mv|cp|cat|tee|mkdir|sed)|(?P<git>fatal|error)|(?:/[\w/]*/)?(?:ba|z|da)?sh|\(eval\)"
    r"|(?:[A-Z]:)?[^\s:]{1,400}+(?=: (?:Permission denied|Read-only|Operation not permitted))):.*"
)
_STOPS_ANY_GIT = ("not a git repository", "index.lock", "cannot change to")
_MOST_COMPLAINTS = 50


class Ran(Enum):
    """Whether a command took effect."""

    YES = auto()
    MAYBE = auto()
    NO = auto()


class _Step(NamedTuple):
    """A command, and what the output says of it."""

    command: Command
    confirmed: Ran | None
    """By git's own words or their absence. It is `MAYBE` where those could be another command's."""


def what_ran(commands: Sequence[Command], output: str, failed: bool) -> list[Ran]:
    """An answer for each command. A failure with no exit code is a refusal, unless git's words show otherwise."""
    steps = list(_with_confirmations(commands, output))
    complaints = list(islice(_COMPLAINT.finditer("\n" + output), _MOST_COMPLAINTS))
    is_unparsed = any(_is_the_shells(each) and re.search("syntax error|parse error", each[0]) for each in complaints)
    was_started = output.startswith("Exit code ") or any(step.confirmed is Ran.YES for step in steps)
    if failed and (is_unparsed or not was_started):
        return [Ran.NO] * len(commands)
    *earlier, last = _chains(steps)
    answers = [ran for chain in earlier for ran in _in_chain(chain, complaints, failed=None)]
    answers += _in_chain(last, complaints, failed)
    return [_settled(step, ran) for step, ran in zip(steps, answers, strict=True)]


def _with_confirmations(commands: Sequence[Command], output: str) -> Iterator[_Step]:
    patterns = [confirmation_of(command) for command in commands]
    n_expected = Counter(filter(None, patterns))
    n_printed = {pattern: len(pattern.findall(output)) for pattern in n_expected}
    for command, following, pattern in zip_longest(commands, commands[1:], patterns):
        is_silenced = command.target or (following and following.piped) or {"-q", "--quiet"} & set(command.words)
        if not pattern or (is_silenced and not n_printed[pattern]):
            yield _Step(command, None)
        elif n_printed[pattern] >= n_expected[pattern]:
            yield _Step(command, Ran.YES)
        else:
            yield _Step(command, Ran.MAYBE if n_printed[pattern] else Ran.NO)


def _settled(step: _Step, ran: Ran) -> Ran:
    """The last word on a command, given what its place in the command line suggests."""
    if step.confirmed in (Ran.YES, Ran.MAYBE):
        return step.confirmed
    if ran is Ran.MAYBE or (ran is Ran.YES and step.command.is_conditional):
        return step.confirmed or Ran.MAYBE
    return ran


def _chains(steps: Sequence[_Step]) -> list[list[_Step]]:
    """The runs of commands in which each depends on those before it."""
    chains: list[list[_Step]] = [[]]
    stops_at_failure = False
    for step in steps:
        if step.command.joiner is Joiner.THEN and chains[-1] and not stops_at_failure:
            chains.append([])
        chains[-1].append(step)
        stops_at_failure |= step.command.program == "set" and bool(
            re.search(r" -[a-z]*e", " ".join(step.command.words))
        )
    return chains


def _in_chain(chain: list[_Step], complaints: list[re.Match[str]], failed: bool | None) -> Iterator[Ran]:
    """`failed` is `None` where the chain's own exit status is not known."""
    commands = [step.command for step in chain]
    has_alternatives = any(command.joiner is Joiner.OR for command in commands)
    last_confirmed = max((at for at, step in enumerate(chain) if step.confirmed is Ran.YES), default=-1)
    n_reached = 0 if has_alternatives else len(chain) if failed is False else last_confirmed + 1
    fallible = {at for at in range(n_reached, len(chain)) if _may_fail(commands[at], complaints)}
    # The last command that can fail either did so, or was never reached.
    n_possible = max(fallible, default=len(chain) - 1) if failed and not has_alternatives else len(chain)
    reached = next_reached = Ran.YES
    for at, command in enumerate(commands):
        if command.joiner is not Joiner.PIPE:
            reached = Ran.MAYBE if command.joiner is Joiner.OR else next_reached
        next_reached = Ran.MAYBE if reached is Ran.YES and at in fallible else reached
        if complaint := next((each for each in complaints if _is_about(each, command)), None):
            next_reached = Ran.NO
            # `rm` goes on past a file that is not there.
            yield reached if complaint["program"] == "rm" and "No such file" in complaint[0] else Ran.NO
        else:
            yield Ran.YES if at < n_reached else reached if at < n_possible else Ran.NO


def _may_fail(command: Command, complaints: list[re.Match[str]]) -> bool:
    if command.program == "git":
        git = git_words(command)
        # A stash that is not there is refused without "error:".
        takes_stash = git.action == "stash" and git.operands[:1] in (["pop"], ["drop"], ["apply"])
        return takes_stash or git.action not in _SELDOM_FAIL_IN_GIT or any(each["git"] for each in complaints)
    return bool(command.words) and command.program not in _SELDOM_FAIL


def _is_the_shells(complaint: re.Match[str]) -> bool:
    return not (complaint["program"] or complaint["git"])


def _is_about(complaint: re.Match[str], command: Command) -> bool:
    """Whether a line of the output says that this command failed."""
    operands = command.operands
    if _is_the_shells(complaint):
        named = operands if command.program == "cd" else [command.target] if command.target else []
        return any(word in complaint[0] for word in named)
    if complaint["git"]:
        signs = [*_STOPS_ANY_GIT, *(f"'{word}'" for word in operands)]
        return command.program == "git" and any(sign in complaint[0] for sign in signs)
    return command.program == complaint["program"] and any(word in complaint[0] for word in operands)
