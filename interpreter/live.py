"""Live models: where they are, what they cost, and what a run has spent."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import cast
from urllib.parse import urlsplit

from ..dsl.diagnostics import Diagnostic, LoadError, Span
from ..dsl.frozen import frozen
from ..dsl.loader import load_documents
from ..dsl.validation import validate
from ..gateway import Upstream
from ..oracles.tokens import Tokens
from ..schemas import load_schema
from .errors import UsageError
from .options import Options
from .receipt import ExchangeRecord

Price = Mapping[str, float]


@dataclass
class Budget:
    """Shared by every model of a run."""

    most: float | None = None
    spent: float = 0.0

    @property
    def refusal(self) -> str | None:
        """Why no more requests go out, once that is so."""
        if self.most is None or self.spent < self.most:
            return None
        return f"--max-cost {self.most:g} was reached, with {self.spent:.6g} spent"


@frozen
class LiveModel:
    upstream: Upstream
    price: Price | None
    budget: Budget

    def cost(self, tokens: Tokens) -> float | None:
        if self.price is None or tokens.input is None or tokens.output is None:
            return None
        classes = ("input", "cached_input", "cache_write", "output")
        return sum((getattr(tokens, name) or 0) * self.price.get(name, self.price["input"]) for name in classes) / 1e6

    def bill(self, exchanges: Sequence[ExchangeRecord]) -> tuple[dict[str, int | None], float | None]:
        """Tokens by class, and their cost. The cost is unknown if a reply did not report its tokens."""
        forwarded = [(e.tokens, e.reply) for e in exchanges if e.tokens is not None]
        usage: dict[str, int | None] = {"requests": len(forwarded)}
        answered = [tokens for tokens, reply in forwarded if not (reply and reply.error)]
        usage["unreported"] = sum(tokens.input is None or tokens.output is None for tokens in answered)
        for name in (field.name for field in fields(Tokens)):
            reported = [count for tokens in answered if (count := getattr(tokens, name)) is not None]
            usage[name] = sum(reported) if reported else None
        costs = [self.cost(tokens) for tokens in answered]
        known = [cost for cost in costs if cost is not None]
        return usage, round(sum(known), 8) if self.price and len(known) == len(costs) else None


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
    budget = Budget(options.max_cost)
    # On a cluster the key is read by each worker, from its own environment.
    url, variable = options.model_url, None if options.cluster else options.model_key_env
    return {name: LiveModel(upstream(name, url, variable), prices.get(name), budget) for name in options.models}


def upstream(model: str, url: str, key_variable: str | None) -> Upstream:
    """No message repeats the URL or the variable's name, either of which may be a key typed in the wrong place."""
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
