"""What live models have cost. Each request is added to the folder's `spending.jsonl` as soon as its reply ends."""

import json
import math
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from ..common.errors import UsageError
from .receipt import Result
from .run_folder import write_whole
from .serialize import dumps, restore
from .stored import reading
from .tokens import Tokens

LEDGER = "spending.jsonl"


@dataclass(frozen=True, slots=True)
class Spending:
    requests: int = 0
    """How many requests went to live models."""
    cost: float | None = 0.0
    """The cost of the reported tokens. None if there are no prices, or no reply reported any tokens."""
    unreported: int = 0
    """How many replies did not report their tokens, so that `cost` leaves them out."""

    def __str__(self) -> str:
        requests = f"{self.requests:,} {'request' if self.requests == 1 else 'requests'} to live models"
        if self.cost is None:
            return f"{requests}, cost unknown"
        rest = f", not counting {self.unreported:,} that reported no tokens" if self.unreported else ""
        return f"{requests}, cost {self.cost:,.4f}{rest}"


@dataclass(frozen=True, slots=True)
class Charge:
    """One line of the ledger. It is one request or, for a run stored before ledgers, all the requests of one result."""

    spending: Spending
    account: str = ""
    """In a study, the role or the build that it was for."""
    model: str | None = None
    tokens: Tokens = field(default_factory=Tokens)


def total(charges: Iterable[Charge]) -> Spending:
    parts = [charge.spending for charge in charges]
    cost, unreported = round(math.fsum(part.cost or 0 for part in parts), 8), sum(part.unreported for part in parts)
    unknown = any(part.cost is None for part in parts) or (unreported and not cost)
    return Spending(sum(part.requests for part in parts), None if unknown else cost, unreported)


class Budget:
    """Counts what all the models of a run or study have cost, and says when to stop."""

    def __init__(self, most: float | None = None) -> None:
        self.most = most
        self.charges: list[Charge] = []
        self._spent = 0.0
        self._ledger: Path | None = None
        self._unwritable: str | None = None

    def keep_in(self, folder: Path, earlier: Sequence[Charge]) -> None:
        """Counts the `earlier` charges too, and from now on writes each new one to the folder. Raises StoreError."""
        self.charges[:0] = earlier
        self._spent = sum(charge.spending.cost or 0.0 for charge in self.charges)
        self._ledger = folder / LEDGER
        write_whole(self._ledger, "\n".join(['{"format": 1}', *map(dumps, self.charges)]))

    def add(self, charge: Charge) -> None:
        self.charges.append(charge)
        self._spent += charge.spending.cost or 0.0
        if self._ledger:
            try:
                with self._ledger.open("a", encoding="utf-8") as file:
                    print(dumps(charge), file=file, flush=True)
                    os.fsync(file.fileno())
            except OSError as error:
                self._unwritable = f"cannot write {self._ledger}: {error.strerror}; so no more is spent"

    def refusal(self) -> str | None:
        """Why no more requests may be sent, or None if they may."""
        if self.most is not None and round(self._spent, 8) >= self.most:
            return f"--max-cost {self.most:g} was reached, with {self._spent:.6g} spent"
        return self._unwritable

    def spent_on(self, account: str) -> Spending:
        return total(charge for charge in self.charges if charge.account == account)


def read_ledger(folder: Path) -> list[Charge] | None:
    """Reads a folder's ledger. None if it has none. Raises UsageError."""
    path = folder / LEDGER
    with reading(path), suppress(FileNotFoundError):
        # Drop what follows the last line break: it is a line that a kill or a full disk cut short.
        head, *lines = path.read_bytes().split(b"\n")[:-1]
        if json.loads(head) != {"format": 1}:
            raise UsageError(f"{path} is not of format 1, which this bench reads; upgrade bench")
        return [restore(Charge, json.loads(line)) for line in lines]
    return None


def charges_of_run(folder: Path, results: Iterable[Result]) -> list[Charge]:
    """A run's charges, from its ledger or, if it was stored before ledgers, from its results. Raises UsageError."""
    if (charges := read_ledger(folder)) is not None:
        return charges
    return [_charge_of(result) for result in results if result.usage and result.usage.get("requests")]


def _charge_of(result: Result) -> Charge:
    usage = result.usage or {}
    spending = Spending(usage.get("requests") or 0, result.cost, usage.get("unreported") or 0)
    tokens = Tokens() if spending.unreported else restore(Tokens, usage)
    return Charge(spending, model=result.key.model, tokens=tokens)
