"""A conversation's messages. Whatever happens to it, each tool call stays directly followed by its one result."""

import json
from collections.abc import Callable

from .data import Object, as_list, as_text, shorten

CHARACTERS_PER_TOKEN = 4
IMAGE_TOKENS = 1000
SHORTENED_RESULT = 2000
INTERRUPTED = "[error] interrupted before this call finished"


def tokens(message: Object) -> int:
    if isinstance(message.get("content"), list):
        return IMAGE_TOKENS * len(message["content"])
    return len(json.dumps(message, ensure_ascii=False)) // CHARACTERS_PER_TOKEN


class History:
    def __init__(self, save: Callable[[Object], None] | None = None) -> None:
        self.messages: list[Object] = []
        self.reported_size = 0
        """The tokens that the provider counted in the last request."""
        self._save = save

    def add(self, message: Object) -> None:
        self.messages.append(message)
        if self._save:
            self._save(message)

    def restore(self, saved: list[Object]) -> None:
        """Takes over a saved conversation, in which a crash may have left calls or results on their own."""
        for message in saved:
            if message.get("role") != "tool":
                self.messages += [*self._missing_results(), message]
            elif any(gap["tool_call_id"] == message.get("tool_call_id") for gap in self._missing_results()):
                self.messages.append(message)
        self.messages += self._missing_results()

    def answer_open_calls(self) -> None:
        for result in self._missing_results():
            self.add(result)

    def drop_last_turn(self) -> None:
        del self.messages[self._last_prompt() :]

    def replace_with(self, summary: str) -> None:
        """Keeps only this summary and the last prompt."""
        prompt = self.messages[self._last_prompt()]
        self.messages = [{"role": "user", "content": f"A summary of the work so far:\n{summary}"}, prompt]
        self.reported_size = 0

    def size(self) -> int:
        return sum(map(tokens, self.messages))

    def trim(self, budget: int) -> None:
        """Shrinks the history to fit the budget.

        Long results go first, then earlier turns, then this turn's earlier steps.
        """
        excess = self.size() - budget
        for message in self.messages:
            if excess > 0 and message["role"] == "tool":
                before = tokens(message)
                message["content"] = shorten(message["content"], SHORTENED_RESULT)
                excess -= before - tokens(message)
        while self.size() > budget:
            prompts, steps = self._prompts(), self._positions("assistant")
            if len(prompts) > 1:
                del self.messages[: prompts[1]]
            elif len(steps) > 1:
                del self.messages[steps[0] : steps[1]]
            else:
                return

    def _positions(self, role: str) -> list[int]:
        return [index for index, message in enumerate(self.messages) if message.get("role") == role]

    def _prompts(self) -> list[int]:
        """Where turns start. A user message without text only carries the images of the step before it."""
        return [index for index in self._positions("user") if as_text(self.messages[index].get("content"))]

    def _last_prompt(self) -> int:
        return max(self._prompts(), default=0)

    def _missing_results(self) -> list[Object]:
        answered: set[object] = set()
        for message in reversed(self.messages):
            if message.get("role") != "tool":
                ids = [call["id"] for call in as_list(message.get("tool_calls")) if call["id"] not in answered]
                return [{"role": "tool", "tool_call_id": id_, "content": INTERRUPTED} for id_ in ids]
            answered.add(message.get("tool_call_id"))
        return []
