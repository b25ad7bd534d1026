"""A live model's endpoint, with its price and the budget that it is charged to."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields

from ...common.errors import UsageError
from ...common.protocols import Protocol
from ...gateway.model import Upstream
from ...gateway.upstream import check_upstream
from ...records.conversation import Reply
from ...records.receipt import ExchangeRecord
from ...records.spending import Budget, Charge, Spending
from ...records.tokens import Tokens

Price = Mapping[str, float]


def reported(tokens: Tokens) -> bool:
    return tokens.input is not None and tokens.output is not None


@dataclass(frozen=True, slots=True)
class Endpoint:
    upstream: Upstream
    price: Price | None
    budget: Budget
    account: str = ""
    """In a study, the role or the build that its requests are charged to."""

    def cost(self, tokens: Tokens) -> float | None:
        """The cost of the reported tokens, or None if the model has no price."""
        if self.price is None:
            return None
        classes = ("input", "cached_input", "cache_write", "output")
        price = {name: self.price.get(name, self.price["input"]) for name in classes}
        # Anthropic charges twice the input's price for a write to its one-hour cache.
        for_an_hour = self.price.get("cache_write_1h", max(2 * price["input"], price["cache_write"]))
        surcharge = (tokens.cache_write_1h or 0) * (for_an_hour - price["cache_write"])
        return (sum((getattr(tokens, name) or 0) * price[name] for name in classes) + surcharge) / 1e6

    def charge(self, reply: Reply, tokens: Tokens) -> None:
        """Adds one request to the budget. An error that reports no tokens is free."""
        spending = Spending(1, self.cost(tokens), int(not (reply.error or reported(tokens))))
        self.budget.add(Charge(spending, self.account, self.upstream.model, tokens))

    async def check(self, protocol: Protocol) -> str | None:
        """Sends one tiny request, and says why the endpoint is unusable if it is.

        Sends nothing once the budget is spent.
        """
        if self.budget.refusal():
            return None
        return await check_upstream(self.upstream, protocol, lambda reply, tokens, _: self.charge(reply, tokens))

    def require_same_price(self, charges: Sequence[Charge]) -> None:
        """Raises UsageError unless its price gives the costs that the earlier `charges` recorded."""
        name = self.upstream.model
        for charge in (charge for charge in charges if charge.model == name and reported(charge.tokens)):
            then, now = charge.spending.cost, self.cost(charge.tokens)
            if then is None and now is not None:
                raise UsageError(f"cannot resume: {name} had no price until now; leave out --prices, or start anew")
            if then is not None and (now is None or not math.isclose(then, now, abs_tol=1e-8)):
                raise UsageError(f"cannot resume: {name} had other prices; give the same --prices, or start anew")

    def bill(self, exchanges: Sequence[ExchangeRecord]) -> tuple[dict[str, int | None], float | None]:
        """Tokens by class, and their cost. The cost is unknown if a reply did not report its tokens."""
        forwarded = [(e.tokens, e.reply) for e in exchanges if e.tokens is not None]
        usage: dict[str, int | None] = {"requests": len(forwarded)}
        paid = [tokens for tokens, reply in forwarded if reported(tokens) or not (reply and reply.error)]
        usage["unreported"] = sum(not reported(tokens) for tokens in paid)
        for name in (field.name for field in fields(Tokens)):
            counts = [count for tokens in paid if (count := getattr(tokens, name)) is not None]
            usage[name] = sum(counts) if counts else None
        cost = round(sum(self.cost(tokens) or 0.0 for tokens in paid), 8)
        return usage, cost if self.price and not usage["unreported"] else None
