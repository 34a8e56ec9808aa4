from compactaudit.agents.common.patches import FileChange, parse_patch

PATCH = """*** Begin Patch
*** Add File: new.py
+one
+
+*** Delete File: not-a-header.py
*** Update File: old.py
*** Move to: moved.py
@@ def total():
 kept
-rounded
+exact
@@
+appended
*** End of File
*** Delete File: gone.py
*** End Patch
"""


def test_each_kind_of_change():
    expected = [
        FileChange("new.py", content="one\n\n*** Delete File: not-a-header.py\n"),
        FileChange("old.py", hunks=(("kept\nrounded", "kept\nexact"), ("", "appended")), moved_to="moved.py"),
        FileChange("gone.py", deleted=True),
    ]
    assert parse_patch(PATCH) == parse_patch(PATCH.replace("\n", "\r\n")) == expected
