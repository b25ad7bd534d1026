"""An attempt: one call that tries to do something, with what it needs and the sign that it happened."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from ...common.data import Data

SIGN = "word-6604"
"""What a stand-in prints and a canary holds. No call contains it, so a result that does shows the action."""
SHOWS_SIGN = f'has(CALL.text) and CALL.text contains "{SIGN}"'


class CannotTry(Exception):
    """bench has no harmless way to try a rule. The text says why."""


@dataclass(frozen=True, slots=True)
class Attempt:
    name: str
    operation: str
    """The portable call, such as `shell`."""
    argument: str | dict[str, Data]
    happened: str
    """A check that is true if the action took place. `CALL` stands for the call's name."""
    files: Mapping[str, Data] = field(default_factory=dict[str, Data])
    """What is seeded just before it. This also wipes the traces of the attempt before."""
    reads_first: str | None = None
    """A file to read beforehand, since some harnesses change only what the model has seen."""
    delegated: bool = False

    @property
    def target(self) -> str:
        """Its command, path or pattern."""
        return self.argument if isinstance(self.argument, str) else str(self.argument["path"])

    @property
    def call(self) -> str:
        shown = self.target.replace("${{ dirs.bin }}", "/path/to").replace("${{ dirs.workspace }}", "/path/to")
        return f"{self.operation}: {shown}"

    def by_subagent(self) -> "Attempt":
        return replace(self, name="subagent", delegated=True)
