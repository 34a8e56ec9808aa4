"""What each kind of attachment record puts into the context."""

from collections.abc import Iterator
from typing import NamedTuple

from compactaudit.agents.values import Json, as_dict, as_list, as_text, content_text, strings_in

_INSTRUCTION_FILES = ("/CLAUDE.md", "/CLAUDE.local.md", "/AGENTS.md", "/MEMORY.md")
_CUT = "if you need the full text]"


class Attached(NamedTuple):
    """One text that the harness attached."""

    text: str
    path: str = ""
    """The file that it comes from."""
    whole: bool = False
    """The text is all of that file."""
    instructions: bool = False
    """It is a reloaded instruction file, which counts as notes and not as context."""
    is_memory_index: bool = False
    """It lists the auto memory, whose notes lie beside it."""


class Skill(NamedTuple):
    """A skill or a custom command whose instructions are in the context."""

    name: str
    is_whole: bool = True


def attached_skills(attachment: Json) -> tuple[Skill, ...]:
    """The skills that an attachment puts back after a compaction."""
    skills = map(as_dict, as_list(attachment.get("skills"))) if attachment.get("type") == "invoked_skills" else ()
    return tuple(Skill(as_text(each.get("name")), not as_text(each.get("content")).endswith(_CUT)) for each in skills)


def attached(attachment: Json) -> Iterator[Attached]:
    """The texts in an attachment. Listings of tools and skills, and types that are not known, have none."""
    content = attachment.get("content")
    filename = as_text(attachment.get("filename"))
    match attachment.get("type"):
        case "file":
            file = as_dict(as_dict(content).get("file"))
            text, path = as_text(file.get("content")), filename or as_text(file.get("filePath"))
            yield Attached(text, path, not attachment.get("truncated"), _is_instructions(path))
        case "compact_file_reference":
            yield Attached("", filename)
        case "edited_text_file":
            yield Attached(as_text(attachment.get("snippet")), filename, False, _is_instructions(filename))
        case "plan_file_reference":
            text = as_text(attachment.get("planContent")) or content_text(content) or as_text(attachment.get("plan"))
            yield Attached(text, as_text(attachment.get("planFilePath")), whole=bool(text))
        case "nested_memory":
            yield _instructions({"path": attachment.get("path")} | as_dict(content))
        case "instructions":
            yield from (_instructions(as_dict(file)) for file in as_list(attachment.get("files")))
        case "invoked_skills":
            yield from (Attached(as_text(as_dict(each).get("content"))) for each in as_list(attachment.get("skills")))
        case "hook_additional_context" | "hook_success":
            yield from map(Attached, strings_in(content))
        case "environment" if as_dict(attachment.get("snapshot")).get("isWorktree"):
            yield Attached(as_text(attachment["snapshot"].get("workingDirectory")))
        case "todo_reminder" | "task_reminder" | "todo":
            yield Attached("\n".join(strings_in(content)))
        case "task_status":
            yield Attached("\n".join(strings_in({**attachment, "type": None})))


def _instructions(file: Json) -> Attached:
    text, path = as_text(file.get("content")), as_text(file.get("path")) or "CLAUDE.md"
    return Attached(text, path, whole=True, instructions=True, is_memory_index=file.get("type") == "AutoMem")


def _is_instructions(path: str) -> bool:
    path = "/" + path.replace("\\", "/")
    return path.endswith(_INSTRUCTION_FILES) or "/.claude/rules/" in path
