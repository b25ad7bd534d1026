"""For an Azure or Vertex address, bench must send what the provider's own client sends."""

import json
from contextlib import suppress

import anthropic
import openai
import pytest
from google import genai
from google.genai import errors, types
from google.oauth2.credentials import Credentials

from bench.common.errors import UsageError
from bench.gateway.fixtures.http import HttpFixture
from bench.gateway.model import Upstream
from bench.gateway.protocols import APIS
from bench.gateway.redaction import shown_url
from bench.gateway.upstream import check_upstream, outgoing_url
from bench.interpreter.run.endpoints import upstream
from bench.records.conversation import Traffic
from support.providers import http_client, listening

KEY, JWT, TOKEN = "0123456789abcdef", "eyJhbGci.eyJhdWQi.c2ln", "ya29.token"
VERSION = "2025-04-01-preview"
PROJECT = "/projects/p/locations/l"
MESSAGES = [{"role": "user", "content": "Hello"}]


async def both(ask, protocol, base, key):
    """The path and credentials that the SDK sends to a server on loopback, then those that bench sends."""
    server = HttpFixture()
    async with listening(server) as url, http_client() as http:
        with suppress(openai.NotFoundError, anthropic.NotFoundError, errors.ClientError):
            await ask(url, http)
        await check_upstream(Upstream(url + base, key, "live"), protocol)
    names = ("authorization", "api-key", "x-api-key", "x-goog-api-key")
    theirs, ours = [(each.url, [each.headers.get(name) for name in names]) for each in server.requests]
    assert ours == theirs
    return json.loads(server.requests[1].body)


@pytest.mark.parametrize("protocol", ["openai-chat", "openai-responses"])
@pytest.mark.parametrize(
    ("base", "deployment", "key"),
    [
        ("", None, KEY),
        ("/openai/", None, JWT),
        ("/openai/deployments/own", "own", KEY),
        ("/openai/deployments/v2/chat/completions", "v2", KEY),
    ],
)
async def test_azure(protocol, base, deployment, key):
    async def ask(url, http):
        credentials = {"azure_ad_token" if key == JWT else "api_key": key}
        sdk = openai.AsyncAzureOpenAI(
            azure_endpoint=url, azure_deployment=deployment, api_version=VERSION, http_client=http, **credentials
        )
        if protocol == "openai-chat":
            await sdk.chat.completions.create(model="live", messages=MESSAGES)
        await sdk.responses.create(model="live", input=MESSAGES)

    await both(ask, protocol, f"{base}?api-version={VERSION}", key)


@pytest.mark.parametrize("base", [PROJECT, f"/v1beta1{PROJECT}", f"/v1beta1{PROJECT}/publishers/google/models"])
async def test_gemini_on_vertex(base):
    async def ask(url, http):
        options = types.HttpOptions(base_url=url, httpx_async_client=http)
        sdk = genai.Client(
            vertexai=True, project="p", location="l", credentials=Credentials(TOKEN), http_options=options
        )
        await sdk.aio.models.generate_content(model="live", contents="Hello")

    await both(ask, "gemini", base, TOKEN)


async def test_claude_on_vertex():
    async def ask(url, http):
        sdk = anthropic.AsyncAnthropicVertex(
            project_id="p", region="l", access_token=TOKEN, base_url=f"{url}/v1", http_client=http
        )
        await sdk.messages.create(model="live", max_tokens=9, messages=MESSAGES)

    body = await both(ask, "anthropic", f"/v1{PROJECT}", TOKEN)
    assert (body["anthropic_version"], "model" in body) == ("vertex-2023-10-16", False)


@pytest.mark.parametrize(
    ("protocol", "base", "path", "header"),
    [
        ("openai-chat", "https://own.openai.azure.com", "/openai/v1/chat/completions", "api-key"),
        ("openai-responses", "https://own.openai.azure.com/openai/v1", "/responses", "api-key"),
        ("openai-chat", "https://host.invalid/openai/v1", "/chat/completions", "authorization"),
        (
            "gemini",
            "https://aiplatform.googleapis.com/v1",
            "/publishers/google/models/m:generateContent",
            "x-goog-api-key",
        ),
    ],
)
def test_addresses_that_only_their_host_tells_apart(protocol, base, path, header):
    api, live = APIS[protocol](), Upstream(base, KEY, "m")
    assert outgoing_url(api, api.decode(Traffic("POST", "/", {}, ""), {}), live) == base + path
    assert [*api.upstream_headers(live)] == [header]


def test_the_only_query_that_a_url_may_hold_is_azures_version():
    url = f"https://host.invalid/openai?api-version={VERSION}"
    assert upstream("m", url, None).url == shown_url(url, "") == url
    for query in (f"api-version={KEY}", f"api-version={VERSION}&api-key={KEY}"):
        with pytest.raises(UsageError, match="no query"):
            upstream("m", f"https://host.invalid/openai?{query}", None)
