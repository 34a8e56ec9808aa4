"""What the user said in answer to a call: a refusal's reason, the question tool's answers, and changes to a plan."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from compactaudit.agents.common.recorder import question_text
from compactaudit.agents.values import Json, as_dict, as_list, as_text, content_text, strings_in
from compactaudit.conversation.types import Call
from compactaudit.text.masking import clean
from compactaudit.text.plain import one_line

QUESTION_TOOL = "AskUserQuestion"
PLAN_TOOLS = ("ExitPlanMode", "exit_plan_mode")

_FEEDBACK = "the user said:"
_REFUSAL_OPENINGS = ("The user doesn't want to", "Permission for this tool use was denied", "The user rejected")
_CANNED_FEEDBACK = ("The user wants to clarify", "The user has indicated")
_PLACEHOLDERS = ("(notes only)", "(no option selected)", "(See attached image)")
_PRINTED_ANSWER = re.compile(
    r'"([^"]{1,1000})"=(?:"([^"]{1,4000})"|\(no option selected\))'
    r'(?: (?:user )?notes: (.{1,4000}?)(?=, "[^"]{1,1000}"=|\. (?:You can now continue|Read the answers)|\Z))?',
    re.DOTALL,
)
_ANSWER_SO_FAR = re.compile(r'^ *- "(.{1,1000})"\n *Answer: (.+)', re.MULTILINE)
_EDITED_PLAN = "Approved Plan (edited by user):"
_DESCRIPTION_LENGTH = 200


class Answer(NamedTuple):
    """Something that the user said or picked."""

    question: str
    text: str
    picked: bool = False
    """It is one or more of the options offered."""
    refuses: bool = False
    """It says why the call was turned down. An answer given before leaving the questions does not."""


def put_to_user(call: Call) -> str:
    """The plan or the questions that a call shows the user, if it does."""
    if call.tool == QUESTION_TOOL:
        return "\n".join(map(question_text, as_list(call.arguments.get("questions"))))
    return as_text(call.arguments.get("plan")) if call.tool in PLAN_TOOLS else ""


def describe_call(call: Call, cwd: str) -> str:
    """One line that says what a call would do."""
    if call.path:
        return f"{call.tool} {call.path.removeprefix(cwd + '/')}"
    first_line = _short(put_to_user(call).strip().partition("\n")[0])
    if call.tool in PLAN_TOOLS:
        return describe_plan(first_line)
    if first_line:
        return first_line
    detail = call.command or as_text(call.arguments.get("description")) or " ".join(strings_in(call.arguments))
    return f"{call.tool}: {_short(detail)}" if detail else call.tool


def describe_plan(plan: str) -> str:
    """One line that names a plan."""
    title = _short(plan.strip().partition("\n")[0]).lstrip("# ").removeprefix("Plan: ")
    return f"Plan: {title}" if title else "The plan"


def _short(text: str) -> str:
    return one_line(clean(text[: _DESCRIPTION_LENGTH * 40]), _DESCRIPTION_LENGTH)


def is_refusal(output: str, failed: bool) -> bool:
    """Whether a result says that the user turned its call down."""
    return output.startswith(_REFUSAL_OPENINGS) and (failed or _FEEDBACK in output)


def split_refusal(call: Call, output: str, cwd: str) -> tuple[str, list[Answer]]:
    """A refusal's stock notice, and what the user said with it."""
    notice, _, feedback = output.partition(_FEEDBACK)
    feedback = feedback.partition("\n\nNote: The user's next message")[0].strip()
    if feedback.startswith(_CANNED_FEEDBACK):
        return output, list(_answers(call, dict(_ANSWER_SO_FAR.findall(feedback)), {}))
    if not feedback or feedback in _PLACEHOLDERS:
        return notice, []
    return notice, [Answer(describe_call(call, cwd), feedback, refuses=True)]


def answers_in(call: Call, output: str, extras: Json) -> list[Answer]:
    """What the user gave the question tool, or wrote into a plan that they approved."""
    if call.tool in PLAN_TOOLS:
        return _plan_edits(call, output)
    answers = as_dict(extras.get("answers"))
    notes = {question: as_dict(each).get("notes") for question, each in as_dict(extras.get("annotations")).items()}
    if not answers and not notes:
        printed = _PRINTED_ANSWER.findall(output)
        answers = {question: answer for question, answer, _ in printed}
        notes = {question: note for question, _, note in printed}
    return list(_answers(call, answers, notes))


def _answers(call: Call, answers: Json, notes: Json) -> Iterator[Answer]:
    labels = {
        as_text(as_dict(option).get("label"))
        for question in as_list(call.arguments.get("questions"))
        for option in as_list(as_dict(question).get("options"))
    }
    for question in sorted({*answers, *notes}):
        answer, note = content_text(answers.get(question)).strip(), as_text(notes.get(question)).strip()
        if answer and answer not in _PLACEHOLDERS:
            yield Answer(question, answer, picked=answer in labels or labels.issuperset(re.split(", |\n", answer)))
        if note and note not in answer:
            yield Answer(question, note)


def _plan_edits(call: Call, output: str) -> list[Answer]:
    proposed, approved = put_to_user(call), output.partition(_EDITED_PLAN)[2]
    known = {"", *map(str.strip, proposed.split("\n"))}
    added = [line for line in approved.split("\n") if line.strip() not in known]
    return [Answer(describe_plan(proposed), "\n".join(added))] if proposed and added else []
