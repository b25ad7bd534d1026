"""Fetches a web page, if the network is allowed."""

from ..data import decode, shorten
from ..errors import Failure, Refused
from .base import LONGEST_RESULT, Workspace, tool

TIMEOUT = 30
MOST_BYTES = 1_000_000


@tool("Fetch the text at an http or https URL.", url="string")
def web_fetch(session: Workspace, url: str) -> str:
    session.permissions.check_network()
    if not url.lower().startswith(("http://", "https://")):
        raise Refused("only http and https URLs can be fetched")
    from http.client import HTTPException
    from urllib.error import HTTPError
    from urllib.request import urlopen

    try:
        with urlopen(url, timeout=TIMEOUT) as response:
            return shorten(decode(response.read(MOST_BYTES)), LONGEST_RESULT)
    except HTTPError as error:
        raise Failure(f"the fetch failed with HTTP {error.code} {error.reason}\n{decode(error.read(2000))}") from error
    except HTTPException as error:
        raise Failure(f"the fetch failed: {error!r}") from error
