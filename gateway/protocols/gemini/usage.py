"""Token counts in Gemini's form. Its prompt count includes the cache's, and its candidates' count has no thoughts."""

from ....common.replies import Usage
from ....records.tokens import Tokens
from ..data import Object, integer
from ..live import add_counts, subtract_count


def write_usage(usage: Usage) -> Object:
    optional = {"cachedContentTokenCount": usage.cached_input, "thoughtsTokenCount": usage.reasoning}
    return {
        "promptTokenCount": usage.all_input,
        "candidatesTokenCount": usage.output - usage.reasoning,
        "totalTokenCount": usage.all_input + usage.output,
        **{name: count for name, count in optional.items() if count},
    }


def read_usage(usage: Object) -> Tokens:
    cached, thoughts = integer(usage.get("cachedContentTokenCount")), integer(usage.get("thoughtsTokenCount"))
    # What Google's own tools found is input too, and is not in the prompt's count.
    prompt = add_counts(integer(usage.get("promptTokenCount")), integer(usage.get("toolUsePromptTokenCount")))
    return Tokens(
        input=subtract_count(prompt, cached),
        cached_input=cached,
        output=add_counts(integer(usage.get("candidatesTokenCount")), thoughts),
        reasoning=thoughts,
    )
