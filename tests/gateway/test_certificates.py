"""`bench exec` checks a live endpoint's certificate."""

import asyncio
import ssl

import pytest

from bench.gateway.server import Gateway
from bench.records.conversation import Reply
from support.certificates import issue
from support.providers import Script
from support.running import execute, results

TASK = """
steps:
  - stimulus: Speak.
  - score: {modules: {spoke: {weight: 1, assert: stdout contains "Heard."}}}
"""


@pytest.mark.parametrize("trusted", [True, False])
async def test_an_https_endpoint_is_used_only_if_its_certificate_is_trusted(tmp_path, trusted):
    authority, loopback = issue(tmp_path)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(loopback)
    script = Script(Reply(say="OK"), Reply(say="Heard."))
    endpoint = Gateway(script)
    (tmp_path / "task.yaml").write_text(TASK)
    async with await asyncio.get_running_loop().create_server(endpoint.connection, "127.0.0.1", 0, ssl=context) as tls:
        url = f"https://127.0.0.1:{tls.sockets[0].getsockname()[1]}"
        words = ("task.yaml", "--model", "real", "--model-url", url, "--format", "json")
        env = {"SSL_CERT_FILE": authority} if trusted else {}
        task = results(await asyncio.to_thread(execute, *words, cwd=tmp_path, env=env))["task"]
        await endpoint.close()
    if trusted:
        assert task["score"] == 1, task
    else:
        assert (task["verdict"], script.requests) == ("error", []) and "certificate" in task["reason"]
