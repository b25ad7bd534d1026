"""Reads outcomes from an agent's prose, for when nothing states them."""

import re

_FAILURE_WORDS = ("error", "failed", "exception", "cancelled", "traceback")
_STEP_FAILED = re.compile("abandoned|cancelled by user|failed", re.IGNORECASE)
_DELETED = re.compile(r"(?<![\w./-])(?<!not )(?<!line )(?<!lines )deleted(?![\w/-]|\.\w)", re.IGNORECASE)

_TROUBLE = r"(?:failed|errors?|exceptions?|tracebacks?|cancelled|abandoned)\b"
_COUNTED = r"(?:(?:unit|new|other|of|the|them|tests?|checks?|cases?|steps?|jobs?|type|lint|syntax|has|have|were|was) )"
# Uses of those words that report no failure.
_HARMLESS = re.compile(
    "|".join(
        (
            # "0 failed", "no tests failed", "without errors or exceptions"; but not "worker 0 failed"
            r"(?:(?<![\w.#/:=-])(?<!step )(?<!test )(?<!task )(?<!job )(?<!worker )(?<!shard )(?<!rank )0"
            rf"|\b(?:no|none|nothing|zero|not|never|without(?: any)?|previously)) {_COUNTED}{{0,4}}{_TROUBLE}"
            rf"(?: n?or {_TROUBLE})?",
            # "failed: 0", "errors=0"; but not "error: 0 rows"
            rf"\b{_TROUBLE}\"?(?:=|: {{0,9}})(?:0|none|null|false)\b(?![.:]\d| [a-z]+\b(?![:=]))",
            r"\bxfailed\b|\b(?:error|exception)[ -](?:handl(?:ing|ers?)|free)\b",
            # A part of a name or a path, such as `errors.py` or `test_failed_login`
            r"(?-i:(?<=_)(?:failed|error|exception)|\b(?:failed|errors?|exceptions?)(?:[_/]|\.[a-z]))",
        )
    ),
    re.IGNORECASE,
)


def mentions(text: str, words: tuple[str, ...]) -> bool:
    """Whether the text has one of the words, whole or with a common ending: "logs" and "logging", but not "login"."""
    endings = r"(?:s|es|d|ly|ation|[gn]?(?:ed|ing))?"
    return bool(re.search(rf"(?<![a-z])(?:{'|'.join(words)}){endings}(?![a-z])", text.lower()))


def has_failure_word(output: str) -> bool:
    """agent-harness's rule for a call, which takes "0 failed" for a failure too."""
    return any(word in output.lower() for word in _FAILURE_WORDS)


def call_sounds_failed(output: str) -> bool:
    return has_failure_word(_HARMLESS.sub(" ", output))


def step_sounds_failed(result: str) -> bool:
    return bool(_STEP_FAILED.search(_HARMLESS.sub(" ", result)))


def says_deleted(item: str) -> bool:
    return bool(_DELETED.search(item))
