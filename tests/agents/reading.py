"""Short ways to ask what a reader made of a session."""

from compactaudit.agents.sessions import open_transcript
from compactaudit.model import Speaker


def all_sides(path):
    return list(open_transcript(path).sides())


def last_sides(path):
    [sides] = open_transcript(path).sides("last")
    return sides


def exhausted(path):
    transcript = open_transcript(path)
    list(transcript.sides())
    return transcript


def live(path):
    return exhausted(path).live()


def said(blocks):
    return [block.text for block in blocks if block.is_spoken]


def typed(blocks):
    return [block.text for block in blocks if block.speaker is Speaker.USER]


def file_events(path):
    """Each file's name, with what was done to it and the text."""
    activity = exhausted(path).activity
    return {
        file.removeprefix("/shop/"): [(event.action.name, activity.text_of(event).decode()) for event in events]
        for file, events in activity.files.items()
    }
