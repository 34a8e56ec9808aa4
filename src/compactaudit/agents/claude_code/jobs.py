"""Follows the agents, shell commands and monitors that run in the background."""

import re
from typing import NamedTuple

from compactaudit.agents.values import Json, as_text
from compactaudit.conversation.types import Call

_AGENT_TOOLS = ("Agent", "Task", "Workflow")
_SHELL_TOOLS = ("Bash", "PowerShell", "Monitor")
_ASKING_TOOLS = ("TaskOutput", "BashOutput", "AgentOutputTool")
_STOPPING_TOOLS = ("TaskStop", "KillShell", "KillBash")
_ID_ARGUMENTS = ("task_id", "shell_id", "bash_id", "agentId")
_STARTED = re.compile(
    r"(?:(?:Async agent launched|Spawned) successfully(?s:.{0,400}?)\n(?:agentId|agent_id):"
    r"|Command [^\n]{0,80}?background (?:with |\()ID:|Monitor started \(task|Workflow launched[^\n]{0,40}? ID:)"
    r" ([\w@-]+)"
)
_ENDED = re.compile(r"<status>(?:completed|failed|killed|stopped)|\[Monitor (?:timed out|stopped)")
_NOTIFIED = re.compile(r"<(?:task|agent|shell)-id>([\w@-]+)<")
_TEAMMATE_GONE = re.compile(r'"teammate_terminated","message":"([\w-]+) |"shutdown_approved".{0,300}?"from":"([\w-]+)"')
_OLD_SHELL_NOTICE = re.compile(r"Background Bash ([\w-]+) .{0,2000}?\(status: (?:completed|failed|killed)")


class Job(NamedTuple):
    """Something that was started in the background."""

    line: int
    id: str
    description: str
    is_agent: bool

    @property
    def name(self) -> str:
        """A teammate's name, or else the id."""
        return self.id.partition("@")[0]

    @property
    def is_attached_again(self) -> bool:
        """Whether every release tells the model of it after a compaction. Shell commands and teammates are not."""
        return self.is_agent and self.name == self.id


class Jobs:
    """The jobs that have started, and that nothing has shown to have ended."""

    def __init__(self) -> None:
        self.running: dict[str, Job] = {}

    def note_result(self, line: int, call: Call, output: str, extras: Json) -> None:
        """Take in a call's result, which may start a job or show its end."""
        tool, arguments = call.tool, call.arguments
        if tool in _AGENT_TOOLS or tool in _SHELL_TOOLS:
            if job_id := _started_id(output, extras):
                description = as_text(arguments.get("description") or extras.get("summary") or arguments.get("command"))
                job = Job(line, job_id, description, is_agent=tool in _AGENT_TOOLS)
                self.running[job.name] = job
        elif tool in _STOPPING_TOOLS or (tool in _ASKING_TOOLS and _ENDED.search(output)):
            for key in _ID_ARGUMENTS:
                self.running.pop(as_text(arguments.get(key)).partition("@")[0], None)
        elif tool == "TeamDelete":
            self.running = {name: job for name, job in self.running.items() if job.name == job.id}

    def note_notice(self, text: str) -> None:
        """Take in a message from the harness or another agent, which may say that jobs have ended."""
        ended = _NOTIFIED.findall(text) if _ENDED.search(text) else []
        ended += ["".join(names) for names in _TEAMMATE_GONE.findall(text)]
        ended += _OLD_SHELL_NOTICE.findall(text)
        for job_id in ended:
            self.running.pop(job_id.partition("@")[0], None)

    def note_status(self, attachment: Json) -> None:
        """Take in an attachment that gives a job's state."""
        if attachment.get("status") in ("completed", "failed", "killed", "stopped"):
            self.running.pop(as_text(attachment.get("taskId")), None)


def _started_id(output: str, extras: Json) -> str:
    if started := _STARTED.match(output):
        return started[1]
    if extras.get("status") == "async_launched":
        return as_text(extras.get("agentId") or extras.get("taskId"))
    return as_text(extras.get("backgroundTaskId"))
