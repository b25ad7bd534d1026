"""Tells an endpoint's errors that no harness could have avoided from those that blame the request."""

import re

from ..common.replies import ApiError

# These come with HTTP 400, the status of a bad request, so only the words tell them apart.
_BAD_KEY = re.compile(
    r"API_KEY_INVALID|API key (not valid|expired)"  # Google
    r"|(incorrect|invalid).api.key",  # xAI, and servers that copy OpenAI's words
    re.IGNORECASE,
)
_NO_MONEY = re.compile(
    r"credit balance|reached your specified .{0,30}usage limit|organization has been disabled"  # Anthropic
    r"|billing.(hard.limit|not.active)|insufficient.quota|exceeded your current quota"  # OpenAI
    r"|enable billing|billing.(is.)?(disabled|not.enabled)"  # Google
    r"|blocked_api_access"  # Groq
    r"|arrearage|account is in good standing"  # Alibaba
    r"|budget.(has.been.|limit.)?exceeded|exceeded.?budget"  # LiteLLM, OpenRouter
    r"|(insufficient|not enough|out of|no more).(account.)?(credit|balance|funds)|spend(ing)?.(limit|cap)",
    re.IGNORECASE,
)


def endpoints_fault(error: ApiError, body: str) -> str | None:
    """Completes a sentence that begins "the model endpoint". None if the request may be to blame."""
    if error.status in (401, 403) or _BAD_KEY.search(body):
        return f"refused the key (HTTP {error.status})"
    if error.status == 402 or _NO_MONEY.search(body):
        return f"wants credit or a higher spending limit (HTTP {error.status})"
    if error.status in (404, 407, 408, 410, 429) or (error.status >= 498 and not error.overflow):
        return f"answered with HTTP {error.status}"
    return None
