"""`bench serve` plays turns by the same rules as `bench exec`."""

import openai
import pytest

from support.serving import serving

ASKED = [{"role": "user", "content": "go"}]


def chat_with(endpoint):
    return openai.OpenAI(base_url=f"{endpoint.url}/v1", api_key="any", max_retries=0).chat.completions


def test_a_request_that_is_given_up_during_a_delay_uses_no_turn(tmp_path):
    turns = """[{say: Late., delay: "${{ 60 if request.model == 'hasty' else 0 }}"}]"""
    with serving(tmp_path, turns) as endpoint:
        chat = chat_with(endpoint)
        with pytest.raises(openai.APITimeoutError):
            chat.create(model="hasty", messages=ASKED, timeout=1)
        # The server may see the next request before it sees the hang-up.
        replies = [chat.create(model="m", messages=ASKED).choices[0].message.content for _ in range(2)]
    assert "Late." in replies


def test_offered_and_failed_follow_the_request_and_the_profile(tmp_path):
    (tmp_path / "own.yaml").write_text("extends: reference\nname: own\nfailure: '^oops'\n")
    turns = '[{tool: {name: teleport, arguments: {}}, as: call}, {say: "${{ call.offered }} ${{ call.failed }}"}]'
    with serving(tmp_path, turns, "-H", "own.yaml") as endpoint:
        chat = chat_with(endpoint)
        tools = [{"type": "function", "function": {"name": "walk", "parameters": {"type": "object"}}}]
        message = chat.create(model="m", messages=ASKED, tools=tools).choices[0].message
        history = [*ASKED, message, {"role": "tool", "tool_call_id": message.tool_calls[0].id, "content": "oops"}]
        assert chat.create(model="m", messages=history, tools=tools).choices[0].message.content == "false true"
