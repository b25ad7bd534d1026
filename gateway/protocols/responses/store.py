"""What the Responses API keeps between requests, so that a request can name earlier replies and items by id."""

import itertools
from collections.abc import Mapping
from typing import NamedTuple

from ....common.replies import ApiError
from ...sse import Event
from ..data import Object, dig, objects, string


class _Turn(NamedTuple):
    previous: str
    """The id of the response that it follows, or empty."""
    items: list[Object]
    """Its input, then its output."""


class Store:
    def __init__(self) -> None:
        self._turns: dict[str, _Turn] = {}
        self._items: dict[str, Object] = {}
        self._responses: dict[str, Object] = {}
        self._latest: dict[str, str] = {}
        """The id of each conversation's last response."""
        self.streams: dict[str, list[Event]] = {}
        """The events of each background response that was streamed. Only those can be streamed again."""

    def add(self, body: Object, response: Object, whole: bool) -> None:
        """`whole` is false if the reply failed or broke. The client may then ask again, so no conversation keeps it."""
        output, response_id = objects(response.get("output")), string(response.get("id"))
        self._items.update((string(item.get("id")), item) for item in output)
        if body.get("store") is not False:
            self._responses[response_id] = response
        # A live endpoint may repeat an id. The first use stands, so that no chain of replies can loop.
        previous = self._previous(body)
        if response_id not in self._turns and (not previous or previous in self._turns):
            self._turns[response_id] = _Turn(previous, [*_input(body), *output])
            if whole and (conversation := _conversation(body)):
                self._latest[conversation] = response_id

    def history(self, body: Object) -> tuple[list[Object], bool]:
        """The request's items after those of the turns before it, and whether bench knows all of them."""
        pieces, previous = [_input(body)], self._previous(body)
        while previous and previous in self._turns:
            previous, earlier = self._turns[previous]
            pieces.append(earlier)
        joined = itertools.chain.from_iterable(reversed(pieces))
        items = [self._items.get(string(item.get("id")), {}) if is_reference(item) else item for item in joined]
        # A conversation is made on a route that bench does not serve, so it may open with items that bench never saw.
        return items, not previous and not _conversation(body) and all(items)

    def fetch(self, response_id: str, query: Mapping[str, str]) -> Object | list[Event] | ApiError:
        if response_id not in self._responses:
            return ApiError(404, f"Response with id '{response_id}' not found.")
        if query.get("stream", "").lower() != "true":
            return self._responses[response_id]
        if response_id not in self.streams:
            lacking = "stream" if self._responses[response_id].get("background") else "background"
            return ApiError(400, f"This response cannot be streamed because it was not created with {lacking}=true.")
        try:
            first = int(query.get("starting_after", -1)) + 1
        except ValueError:
            return ApiError(400, "Invalid type for 'starting_after': expected an integer.", code="invalid_type")
        return self.streams[response_id][max(first, 0) :]

    def _previous(self, body: Object) -> str:
        return string(body.get("previous_response_id")) or self._latest.get(_conversation(body), "")


def is_reference(item: Object) -> bool:
    """A reference may leave out its type."""
    return item.get("type") == "item_reference" or ("id" in item and not item.get("type") and "role" not in item)


def _conversation(body: Object) -> str:
    return string(dig(body, "conversation", "id") or body.get("conversation"))


def _input(body: Object) -> list[Object]:
    given = body.get("input")
    return [{"role": "user", "content": given}] if isinstance(given, str) else objects(given)
