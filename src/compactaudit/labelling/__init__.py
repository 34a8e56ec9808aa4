"""A person's labels: where they are kept, how they are made, and how they and a review reach an audit.

Every audit imports this package, so the screen and the spreadsheet code are left to their own modules.
"""

from compactaudit.labelling.apply import audit_judged
from compactaudit.labelling.judgement import Judgement, read_judgement

__all__ = ["Judgement", "audit_judged", "read_judgement"]
