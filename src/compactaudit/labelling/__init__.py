"""A person's labels: where they are kept, how they are made, and how they reach an audit.

Every audit imports this package, so the screen and the spreadsheet code are left to their own modules.
"""

from compactaudit.labelling.apply import apply_labels

__all__ = ["apply_labels"]
