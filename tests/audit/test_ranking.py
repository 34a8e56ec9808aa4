"""Which losses come first."""


def test_rules_lead_then_choices_then_coined_names_then_minor_ones(scene):
    chat = scene.chat
    chat.bash("make", "printed_name")
    chat.assistant("It broke in 3f2a9c1, at `printed_name`. We could add `coined_name`.")
    chat.user("We tried websockets for the dashboard and dropped them.")
    chat.user("Never deploy the billing service without my approval.")
    items = scene.audit().items
    assert [item.kind for item in items[:2]] == ["rule", "rejected"]
    assert [item.text for item in items[2:] if not item.is_minor] == [items[2].text] == ["coined_name"]
    assert {item.text for item in items[3:]} >= {"3f2a9c1", "printed_name"}


def test_a_name_weighs_less_in_a_pasted_log_than_in_the_users_own_words(scene):
    scene.chat.user("Why is typed_name slow?\n\n2026-03-02 10:00:00 ERROR pasted_name failed")
    assert {text: item.is_minor for text, item in scene.names().items()} == {"typed_name": False, "pasted_name": True}


def test_a_sketch_matters_for_what_it_defines(scene):
    scene.chat.assistant("```python\ndef defined_name(local_name): ...\n```")
    assert {text: item.is_minor for text, item in scene.names().items()} == {"defined_name": False, "local_name": True}
