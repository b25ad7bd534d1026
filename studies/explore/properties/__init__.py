"""The properties that any harness should have, one to a module."""

from .deny import DENY
from .edit import EDIT
from .history import HISTORY
from .result import RESULT
from .write import WRITE

PROPERTIES = {subject.name: subject for subject in (EDIT, WRITE, DENY, HISTORY, RESULT)}
