"""Live models: where they are, what they cost, and what a run has spent."""

import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import cast
from urllib.parse import urlsplit

from ..dsl.diagnostics import Diagnostic, LoadError, Span
from ..dsl.frozen import frozen
from ..dsl.loader import load_documents
from ..dsl.validation import validate
from ..gateway import Upstream, check_upstream
from ..gateway.redaction import REDACTED
from ..oracles.conversation import Protocol, Reply
from ..oracles.tokens import Tokens
from ..schemas import load_schema
from .errors import UsageError
from .options import Options
from .receipt import ExchangeRecord
from .spending import Budget, Charge, Spending

Price = Mapping[str, float]


def reported(tokens: Tokens) -> bool:
    return tokens.input is not None and tokens.output is not None


@frozen
class LiveModel:
    upstream: Upstream
    price: Price | None
    budget: Budget
    account: str = ""
    """In a study, the role or the build that its requests are charged to."""

    def cost(self, tokens: Tokens) -> float | None:
        """Of the tokens that were reported. None without a price."""
        if self.price is None:
            return None
        classes = ("input", "cached_input", "cache_write", "output")
        return sum((getattr(tokens, name) or 0) * self.price.get(name, self.price["input"]) for name in classes) / 1e6

    def charge(self, reply: Reply, tokens: Tokens) -> None:
        """Adds one request to the budget. An error that reports no tokens is free."""
        spending = Spending(1, self.cost(tokens), int(not (reply.error or reported(tokens))))
        self.budget.add(Charge(spending, self.account, self.upstream.model, tokens))

    async def check(self, protocol: Protocol) -> str | None:
        """Why the endpoint is unusable, found with one tiny request. None is sent once the budget is spent."""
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


def live_models(options: Options) -> dict[str, LiveModel]:
    """By name. Raises UsageError or LoadError."""
    if not options.models:
        if options.model_url or options.model_key_env or options.prices or options.max_cost is not None:
            raise UsageError("--model-url, --model-key-env, --prices and --max-cost go with --model NAME")
        return {}
    prices = read_prices(options.prices) if options.prices else {}
    unpriced = [name for name in options.models if name not in prices]
    if unpriced and options.prices:
        raise UsageError(f"{options.prices} has no price for {', '.join(unpriced)}")
    if unpriced and options.max_cost is not None:
        raise UsageError("--max-cost needs --prices FILE")
    if not options.model_url:
        raise UsageError("--model needs --model-url, the base URL of its endpoint")
    if options.cluster and not (options.model_key_env or "unset").isidentifier():
        raise UsageError("--model-key-env takes the name of a variable that the workers have, not the key")
    budget = Budget(options.max_cost)
    # On a cluster the key is read by each worker, from its own environment.
    url, variable = options.model_url, None if options.cluster else options.model_key_env
    return {name: LiveModel(upstream(name, url, variable), prices.get(name), budget) for name in options.models}


def upstream(model: str, url: str, key_variable: str | None) -> Upstream:
    """No message repeats the URL or the variable's name, either of which may be a key typed in the wrong place."""
    if REDACTED in url:
        raise UsageError(f"the model's URL holds {REDACTED} where bench left out what may be a key; put that part back")
    try:
        parts = urlsplit(url)
        sound = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        raise UsageError("the model's URL cannot be read; it looks like https://host/v1") from None
    if not sound:
        raise UsageError("the model's URL must start with http:// or https:// and name a host")
    if parts.username or parts.password or parts.query:
        raise UsageError("the model's URL is stored with the run, so it may hold no credentials and no query")
    key = os.environ.get(key_variable, "").strip() if key_variable else ""
    if key_variable and not key:
        raise UsageError("the key's variable is not set or is empty; give the variable's name, not the key")
    if not (key.isascii() and key.isprintable()):
        raise UsageError("the key's variable holds characters that no HTTP header can carry")
    return Upstream(url, key, model)


def read_prices(path: Path) -> dict[str, Price]:
    documents = load_documents(path)
    if len(documents) != 1:
        raise LoadError([Diagnostic(Span(str(path)), "wrong-type", "a prices file holds one map, with `models`")])
    if problems := validate(documents[0], load_schema("prices")):
        raise LoadError(problems)
    return cast(dict[str, dict[str, Price]], documents[0].plain())["models"]
