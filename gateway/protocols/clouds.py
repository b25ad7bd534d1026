"""Azure and Vertex AI serve the providers' protocols at paths of their own, and take the key in other headers.

The forms here are those that the providers' SDKs use: `AzureOpenAI`, `AnthropicVertex` and google-genai's `vertexai`.
"""

import re
from urllib.parse import quote, urlsplit

from ..model import Upstream
from .base import API_VERSION

_AZURE_HOST = re.compile(r"\.(?:openai|cognitiveservices|services\.ai)\.azure\.(?:com|us|cn)$")
_DEPLOYMENT = "/openai/deployments/"
_VERTEX_HOST = re.compile(r"aiplatform\.(?:.+\.)?googleapis\.com$")
_VERTEX_PATH = re.compile(r"/projects/[^/]+/locations/[^/]+|/publishers/[^/]+")


def bearer(key: str) -> dict[str, str]:
    return {"authorization": f"Bearer {key}"} if key else {}


def is_azure(upstream: Upstream) -> bool:
    url = urlsplit(upstream.url.strip())
    return "api-version=" in url.query or _DEPLOYMENT in url.path or bool(_AZURE_HOST.search(url.hostname or ""))


def azure_path(upstream: Upstream, root: str, route: str) -> str:
    """Without /v1, Azure has chat under each deployment, and Responses once for the whole resource."""
    if _DEPLOYMENT not in root and (API_VERSION.search(root) or root.endswith("/models")):
        return root + route
    resource, _, deployment = root.partition(_DEPLOYMENT)
    resource = resource.removesuffix("/openai")
    if not deployment and not urlsplit(upstream.url).query:
        return f"{resource}/openai/v1{route}"
    if route == "/chat/completions":
        return f"{resource}{_DEPLOYMENT}{deployment or quote(upstream.model, safe='')}{route}"
    return f"{resource}/openai{route}"


def azure_headers(key: str) -> dict[str, str]:
    """An Entra ID token is a JWT, which Azure takes only as a bearer token."""
    return bearer(key) if not key or (key.startswith("eyJ") and key.count(".") == 2) else {"api-key": key}


def is_vertex(upstream: Upstream) -> bool:
    return bool(
        _VERTEX_PATH.search(upstream.root) or _VERTEX_HOST.search(urlsplit(upstream.url.strip()).hostname or "")
    )


def vertex_path(upstream: Upstream, version: str, publisher: str) -> str:
    """The path of the model. `version` and `publisher` fill in what the address leaves out."""
    root = upstream.root.removesuffix("/models")
    if not API_VERSION.search(root):
        start = found.start() if (found := _VERTEX_PATH.search(root)) else len(root)
        root = f"{root[:start]}/{version}{root[start:]}"
    model = quote(upstream.model, safe="/@")
    if model.startswith(("publishers/", "projects/")):
        return f"{root.partition('/' + model.partition('/')[0] + '/')[0]}/{model}"
    if "/publishers/" not in root:
        root += f"/publishers/{publisher}"
    return f"{root}/models/{model.removeprefix('models/')}"


def takes_access_token(upstream: Upstream) -> bool:
    """Whether the key for a Vertex address is an OAuth token, and no API key. Google's keys tell by their start."""
    key = upstream.key.strip()
    return key.startswith("ya29.") or ("/projects/" in upstream.root and not key.startswith(("AIza", "AQ.")))
