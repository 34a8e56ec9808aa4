"""Splitting a shell command line."""

import pytest

from compactaudit.conversation.commands import Joiner, split_commands


@pytest.mark.parametrize(
    ("line", "last"),
    [
        ('D=/work/lib; git -C "$D" log', "git -C /work/lib log"),
        ("export D=/work && E=$D/lib && cd ${E}", "cd /work/lib"),
        ("D=/work/lib git -C $D log", "git -C $D log"),
        ("D=/work; D=$(mktemp -d); rm -r $D", "rm -r $D"),
        ("D=/work; for D in a b; do rm $D", "rm $D"),
        ("D=/work; echo '$D'", "echo $D"),
        ("GIT_DIR=/work/lib/.git git log", "git --git-dir=/work/lib/.git log"),
        ("env CI=1 git reset --hard", "git reset --hard"),
        ("bash -c 'cd lib && git log'", "git log"),
    ],
)
def test_plain_variables_and_inner_shells_are_read(line, last):
    assert " ".join(list(split_commands(line))[-1].words) == last


def test_an_inner_shell_has_its_own_folder_and_runs_only_if_it_is_reached():
    commands = split_commands("make && sh -c 'cd lib; rm a.py'; ls")
    assert [(each.program, each.joiner, each.depth) for each in commands] == [
        ("make", Joiner.THEN, 0),
        ("cd", Joiner.AND, 1),
        ("rm", Joiner.AND, 1),
        ("ls", Joiner.THEN, 0),
    ]
