"""Token counts in Anthropic's form."""

from ....common.replies import Usage
from ....records.tokens import Tokens
from ..data import Object, dig, integer, objects
from ..live import add_counts


def write_usage(usage: Usage) -> Object:
    counts: Object = {
        "input_tokens": usage.input,
        "cache_creation_input_tokens": usage.cache_write,
        "cache_read_input_tokens": usage.cached_input,
        "output_tokens": usage.output,
    }
    if usage.reasoning:
        counts["output_tokens_details"] = {"thinking_tokens": usage.reasoning}
    return counts


def read_usage(usage: Object) -> Tokens:
    """The counts at the top leave out some of the `iterations`, such as a compaction, although all are billed."""
    iterations = objects(usage.get("iterations"))
    compactions = [each for each in iterations if each.get("type") == "compaction"]

    def count(*keys: str) -> int | None:
        # The two sums agree, unless an advisor was asked or an iteration lacks this count.
        sums = (
            add_counts(*(integer(dig(each, *keys)) for each in parts)) for parts in ([usage, *compactions], iterations)
        )
        return max((each for each in sums if each is not None), default=None)

    return Tokens(
        input=count("input_tokens"),
        cached_input=count("cache_read_input_tokens"),
        cache_write=count("cache_creation_input_tokens"),
        output=count("output_tokens"),
        reasoning=count("output_tokens_details", "thinking_tokens"),
        cache_write_1h=count("cache_creation", "ephemeral_1h_input_tokens"),
    )
