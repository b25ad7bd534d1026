"""Live models: where they are, what they cost, and what a run has spent."""

import os
from dataclasses import replace
from pathlib import Path
from typing import cast
from urllib.parse import urlsplit

from ...common.errors import UsageError
from ...dsl.diagnostics import LoadError
from ...dsl.loader import load_document
from ...dsl.validation import validate
from ...gateway.model import Upstream
from ...gateway.redaction import HARMLESS_QUERY, REDACTED
from ...records.spending import Budget
from ...schemas import load_schema
from ..model.endpoint import Endpoint, Price
from .options import Options


def open_endpoints(options: Options) -> dict[str, Endpoint]:
    """The live models' endpoints, by name. Raises UsageError or LoadError."""
    if not options.models:
        if options.model_url or options.model_key_env or options.prices or options.max_cost is not None:
            raise UsageError("--model-url, --model-key-env, --prices and --max-cost go with --model NAME")
        if options.model_params:
            raise UsageError("--model-param goes with --model NAME")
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
    upstreams = (replace(upstream(name, url, variable), params=options.model_params) for name in options.models)
    return {each.model: Endpoint(each, prices.get(each.model), budget) for each in upstreams}


def upstream(model: str, url: str, key_variable: str | None) -> Upstream:
    """Checks the URL and reads the key.

    No message repeats the URL or the variable's name, because either may be a key typed in the wrong place.
    """
    if REDACTED in url:
        raise UsageError(f"the model's URL holds {REDACTED} where bench left out what may be a key; put that part back")
    try:
        parts = urlsplit(url)
        sound = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        raise UsageError("the model's URL cannot be read; it looks like https://host/v1") from None
    if not sound:
        raise UsageError("the model's URL must start with http:// or https:// and name a host")
    if parts.username or parts.password or (parts.query and not HARMLESS_QUERY.fullmatch(parts.query)):
        raise UsageError(
            "the model's URL is stored with the run, so it may hold no credentials and no query "
            "but Azure's, such as ?api-version=2024-10-21"
        )
    key = os.environ.get(key_variable, "").strip() if key_variable else ""
    if key_variable and not key:
        raise UsageError("the key's variable is not set or is empty; give the variable's name, not the key")
    if not (key.isascii() and key.isprintable()):
        raise UsageError("the key's variable holds characters that no HTTP header can carry")
    return Upstream(url, key, model)


def read_prices(path: Path) -> dict[str, Price]:
    root = load_document(path, "a prices file holds one map, with `models`")
    if problems := validate(root, load_schema("prices")):
        raise LoadError(problems)
    return cast(dict[str, dict[str, Price]], root.plain())["models"]
