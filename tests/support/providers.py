"""A gateway on loopback, and the providers' own SDKs as its clients behind one interface."""

import asyncio
import json
import ssl
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

import anthropic
import httpx2
import openai
from google import genai
from google.genai import types
from openai.lib.streaming.chat import ChatCompletionStreamState

from bench.gateway.server import Gateway
from bench.records.conversation import Reply

PROTOCOLS = ["openai-chat", "openai-responses", "anthropic", "gemini"]
SCHEMA = {"type": "object", "properties": {"path": {"type": "string"}}}
SYSTEM = "Be brief."
PROMPT = "Hello"


class Script:
    """A model that plays its answers in order and notes every callback."""

    def __init__(self, *answers):
        self.answers = list(answers)
        self.traffic, self.requests, self.calls, self.overruns = [], [], [], []
        self.was_asked, self.was_sent, self.was_closed = asyncio.Event(), asyncio.Event(), asyncio.Event()

    def heard(self, traffic):
        self.traffic.append(traffic)
        self.calls.append("heard")

    async def answer(self, request):
        self.requests.append(request)
        self.calls.append("answer")
        self.was_asked.set()
        answer = self.answers.pop(0) if self.answers else Reply(say="Done.")
        return await answer() if callable(answer) else answer

    def sent(self, request):
        self.calls.append("sent")
        self.was_sent.set()

    def closed(self, request):
        self.calls.append("closed")
        self.was_closed.set()

    def overrun(self, reason):
        self.overruns.append(reason)


@asynccontextmanager
async def listening(listener):
    server = await asyncio.get_running_loop().create_server(listener.connection, "127.0.0.1", 0)
    try:
        async with asyncio.timeout(60):
            yield f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
    finally:
        server.close()
        await listener.close()


@dataclass
class Seen:
    """What an SDK made of a reply. It fills as a stream comes, so it can be read after an exception."""

    say: str = ""
    think: str = ""
    calls: list = field(default_factory=list)
    deltas: list = field(default_factory=list)
    finish: str | None = None
    usage: tuple | None = None


class Chat:
    def __init__(self, url, http):
        self.sdk = openai.AsyncOpenAI(base_url=f"{url}/v1", api_key="fake-key", max_retries=0, http_client=http)
        self.history = [{"role": "system", "content": SYSTEM}, {"role": "user", "content": PROMPT}]

    async def ask(self, stream):
        self.seen = seen = Seen()
        tools = [{"type": "function", "function": {"name": "read", "parameters": SCHEMA}}]
        options = {"model": "m", "messages": self.history, "tools": tools}
        if stream:
            state = ChatCompletionStreamState()
            options["stream_options"] = {"include_usage": True}
            async for chunk in await self.sdk.chat.completions.create(stream=True, **options):
                state.handle_chunk(chunk)
                for choice in chunk.choices:
                    seen.deltas += [choice.delta.content] if choice.delta.content else []
                    seen.finish = choice.finish_reason or seen.finish
            completion = state.current_completion_snapshot
        else:
            completion = await self.sdk.chat.completions.create(**options)
            seen.finish = completion.choices[0].finish_reason
        message = completion.choices[0].message
        seen.say, seen.think = message.content or "", getattr(message, "reasoning_content", "")
        seen.calls = [(c.id, c.function.name, _loads(c.function.arguments)) for c in message.tool_calls or []]
        seen.usage = completion.usage and (completion.usage.prompt_tokens, completion.usage.completion_tokens)
        self.history.append(message.model_dump(exclude_none=True))
        return seen

    def answer(self, results):
        self.history += [{"role": "tool", "tool_call_id": id, "content": text} for id, text in results.items()]


class Responses:
    def __init__(self, url, http):
        self.sdk = openai.AsyncOpenAI(base_url=f"{url}/v1", api_key="fake-key", max_retries=0, http_client=http)
        self.history = [{"role": "user", "content": PROMPT}]

    async def ask(self, stream):
        self.seen = seen = Seen()
        tools = [{"type": "function", "name": "read", "parameters": SCHEMA, "strict": False}]
        options = {"model": "m", "input": self.history, "instructions": SYSTEM, "tools": tools}
        if stream:
            response, items = None, []
            async with self.sdk.responses.stream(**options) as events:
                async for event in events:
                    if event.type == "response.output_text.delta":
                        seen.deltas.append(event.delta)
                    elif event.type == "response.output_item.done":
                        items.append(event.item)
                    elif event.type in ("response.completed", "response.incomplete", "response.failed"):
                        response = event.response
        else:
            response = await self.sdk.responses.create(**options)
        self.response, items = response, response.output if response else items
        seen.think = "".join(part.text for item in items if item.type == "reasoning" for part in item.summary)
        seen.calls = [(i.call_id, i.name, _loads(i.arguments)) for i in items if i.type == "function_call"]
        if response:
            seen.say = response.output_text
            seen.finish = response.incomplete_details.reason if response.incomplete_details else response.status
            seen.usage = response.usage and (response.usage.input_tokens, response.usage.output_tokens)
        self.history += [item.model_dump(exclude_none=True, warnings=False) for item in items]
        return seen

    def answer(self, results):
        self.history += [{"type": "function_call_output", "call_id": id, "output": t} for id, t in results.items()]


class Anthropic:
    def __init__(self, url, http):
        self.sdk = anthropic.AsyncAnthropic(base_url=url, api_key="fake-key", max_retries=0, http_client=http)
        self.history = [{"role": "user", "content": PROMPT}]

    async def ask(self, stream):
        self.seen = seen = Seen()
        tools = [{"name": "read", "input_schema": SCHEMA}]
        options = {"model": "m", "max_tokens": 99, "system": SYSTEM, "messages": self.history, "tools": tools}
        options["extra_headers"] = {"anthropic-beta": "some-feature"}
        if stream:
            async with self.sdk.messages.stream(**options) as events:
                async for text in events.text_stream:
                    seen.deltas.append(text)
                message = await events.get_final_message()
        else:
            message = await self.sdk.messages.create(**options)
        seen.say = "".join(block.text for block in message.content if block.type == "text")
        seen.think = "".join(block.thinking for block in message.content if block.type == "thinking")
        seen.calls = [(block.id, block.name, block.input) for block in message.content if block.type == "tool_use"]
        seen.finish, seen.usage = message.stop_reason, (message.usage.input_tokens, message.usage.output_tokens)
        self.history.append({"role": "assistant", "content": message.content})
        return seen

    def answer(self, results):
        content = [{"type": "tool_result", "tool_use_id": id, "content": text} for id, text in results.items()]
        self.history.append({"role": "user", "content": content})


class Gemini:
    def __init__(self, url, http):
        options = types.HttpOptions(base_url=url, httpx_async_client=http, httpx_client=_UNUSED)
        options.async_client_args = options.client_args = {"verify": _NO_CERTIFICATES, "ssl": _NO_CERTIFICATES}
        self.client = genai.Client(api_key="fake-key", vertexai=False, http_options=options)
        self.sdk = self.client.aio
        self.history = [types.Content(role="user", parts=[types.Part(text=PROMPT)])]

    async def ask(self, stream):
        self.seen = Seen()
        config = {
            "system_instruction": SYSTEM,
            "tools": [{"function_declarations": [{"name": "read", "parameters": SCHEMA}]}],
            "automatic_function_calling": {"disable": True},
        }
        options = {"model": "m", "contents": list(self.history), "config": config}
        if stream:
            async for response in await self.sdk.models.generate_content_stream(**options):
                self._add(response)
        else:
            self._add(await self.sdk.models.generate_content(**options))
        return self.seen

    def _add(self, response):
        seen, candidate = self.seen, response.candidates[0]
        self.history.append(candidate.content)
        for part in candidate.content.parts:
            if part.function_call:
                seen.calls.append((part.function_call.id, part.function_call.name, part.function_call.args))
            elif part.thought:
                seen.think += part.text
            elif part.text:
                seen.say += part.text
                seen.deltas.append(part.text)
        seen.finish = candidate.finish_reason and candidate.finish_reason.value
        if usage := response.usage_metadata:
            seen.usage = (usage.prompt_token_count, usage.candidates_token_count)

    def answer(self, results):
        responses = [{"id": id, "name": "read", "response": {"output": text}} for id, text in results.items()]
        self.history.append(types.Content(role="user", parts=[{"function_response": each} for each in responses]))


CLIENTS = dict(zip(PROTOCOLS, (Chat, Responses, Anthropic, Gemini), strict=True))
# Loading the system's certificates for each client would take most of the tests' time.
_NO_CERTIFICATES = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
_UNUSED = httpx2.Client(verify=_NO_CERTIFICATES, trust_env=False)


def http_client():
    return httpx2.AsyncClient(verify=_NO_CERTIFICATES, trust_env=False, timeout=30)


@asynccontextmanager
async def talking(protocol, *answers, live=False):
    """An SDK client, and the script that answers it."""
    script = Script(*answers)
    async with listening(Gateway(script, live=live)) as url, http_client() as http:
        yield CLIENTS[protocol](url, http), script


def _loads(text):
    try:
        return json.loads(text)
    except ValueError:
        return text
