"""The agent loop: ask the model, run its calls in order, and go on until it answers in text alone."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Protocol

from .data import Object, as_object, parse_object
from .errors import Failure, LimitReached
from .history import History, tokens
from .journal import Journal
from .model import Model, Overflow, Reply
from .tools import Toolbox

OVERFLOW_ROUNDS = 3
CONTINUATIONS = 3
NEARLY_FULL = 0.9
SUMMARISE = "Summarise the work so far. Your summary will replace this conversation."
GO_ON = "Your reply was cut off at the output limit. Go on from exactly where it stopped."


class User:
    """The person who watches a session. This base class stands for nobody: it shows nothing and approves nothing."""

    def show(self, text: str) -> None:
        """Takes the next piece of a reply."""

    def note(self, text: str) -> None:
        """Takes a line about what is going on."""

    def begin_call(self, call_id: str, title: str) -> None:
        """Takes a tool call that is about to run. A subagent's calls begin and end inside the call that started it."""
        self.note(title)

    def end_call(self, result: str) -> None:
        """Takes the result of the call that began last."""

    def approve(self, action: str) -> bool:
        return False


class Meter:
    """What a session and its subagents have spent. Steps count anew for each prompt."""

    def __init__(self, settings: Object) -> None:
        self._settings = settings
        self.steps = 0
        self.input_tokens = 0
        self.output_tokens = 0

    def begin_step(self) -> None:
        if 0 < self._settings["agent.max_steps"] <= self.steps:
            raise LimitReached("max_steps")
        if 0 < self._settings["agent.max_tokens"] <= self.input_tokens + self.output_tokens:
            raise LimitReached("max_tokens")
        self.steps += 1

    def count(self, usage: Object) -> None:
        self.input_tokens += usage.get("prompt_tokens") or 0
        self.output_tokens += usage.get("completion_tokens") or 0

    def cost(self) -> float:
        prices = as_object(parse_object(os.environ.get("D2A_MODEL_COST", "")))
        spent = {"input_cost_per_token": self.input_tokens, "output_cost_per_token": self.output_tokens}
        return sum(count * prices[name] for name, count in spent.items() if type(prices.get(name)) in (int, float))


class Agent(Protocol):
    """The part of a session that the loop works with."""

    settings: Object
    model: Model
    meter: Meter
    toolbox: Toolbox
    trajectory: Journal
    user: User

    @cached_property
    def system_prompt(self) -> str: ...


def run_turn(session: Agent, history: History, prompt: str, show: Callable[[str], None], brief: str = "") -> str:
    """`brief` is added to the system prompt."""
    history.add({"role": "user", "content": prompt})
    cut_off: list[str] = []
    try:
        while True:
            reply = _next_reply(session, history, show, brief)
            history.add(_as_message(reply))
            if reply.calls:
                _run_calls(session, history, reply)
                cut_off.clear()
            elif reply.finish != "length":
                return "".join([*cut_off, reply.text])
            elif len(cut_off) < CONTINUATIONS:
                cut_off.append(reply.text)
                history.add({"role": "user", "content": GO_ON})
            else:
                raise Failure("the model's reply keeps running into its output limit")
    finally:
        history.answer_open_calls()


def _next_reply(session: Agent, history: History, show: Callable[[str], None], brief: str) -> Reply:
    session.meter.begin_step()
    system = {"role": "system", "content": session.system_prompt + brief}
    tools = session.toolbox.schemas()
    history.trim(session.settings["model.context_window"] - tokens(system) - tokens({"tools": tools}))
    if history.reported_size > NEARLY_FULL * session.settings["model.context_window"]:
        _compact(session, history, system, tools)
    rounds = 0
    while True:
        try:
            reply = session.model.complete([system, *history.messages], tools, show, session.user.note)
        except Overflow as problem:
            size = history.size()
            history.trim(size // 2)
            rounds += 1
            if rounds > OVERFLOW_ROUNDS or history.size() >= size:
                raise Failure(f"the conversation does not fit the context window ({problem})") from problem
            session.user.note("the context window is full; leaving out older messages")
        else:
            session.meter.count(reply.usage)
            history.reported_size = reply.usage.get("prompt_tokens") or 0
            return reply


def _compact(session: Agent, history: History, system: Object, tools: list[Object]) -> None:
    session.user.note("the context window is nearly full; summarising")
    messages = [system, *history.messages, {"role": "user", "content": SUMMARISE}]
    with suppress(Overflow):  # trimming may still make room
        reply = session.model.complete(messages, tools, lambda _: None, session.user.note)
        session.meter.count(reply.usage)
        if reply.text:
            history.replace_with(reply.text)


def _as_message(reply: Reply) -> Object:
    message: Object = {"role": "assistant", "content": reply.text or None}
    if reply.reasoning:
        message["reasoning_content"] = reply.reasoning
    for call in reply.calls.values():
        # Replace an empty name, and arguments that are not valid JSON: providers reject a history that holds them.
        name, arguments = call["function"]["name"], call["function"]["arguments"]
        function = {"name": name or "unnamed", "arguments": "{}" if parse_object(arguments) is None else arguments}
        message.setdefault("tool_calls", []).append(call | {"function": function})
    return message


def _run_calls(session: Agent, history: History, reply: Reply) -> None:
    images: list[Object] = []
    for call in reply.calls.values():
        name, arguments = call["function"]["name"], call["function"]["arguments"]
        session.trajectory.record("call", name=name, arguments=arguments)
        session.user.begin_call(call["id"], f"{name} {arguments[:200]}")
        result = session.toolbox.run(name, arguments)
        session.user.end_call(result.text)
        session.trajectory.record("result", name=name, text=result.text)
        history.add({"role": "tool", "tool_call_id": call["id"], "content": result.text})
        images += [{"type": "image_url", "image_url": {"url": url}} for url in result.images]
    if images:  # a tool message holds only text, and nothing may come between the results
        history.add({"role": "user", "content": images})
