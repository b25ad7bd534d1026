"""The interface between the gateway and the model, scripted or live, that decides each reply."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Protocol
from urllib.parse import urlsplit

from ..common.data import Data
from ..common.generic import ignore
from ..records.conversation import Reply, Request, Traffic
from ..records.tokens import Tokens

CHECK_PROMPT = "This is a connection check. Reply with the word OK."
"""What an endpoint is asked, to learn whether it can be used."""


@dataclass(frozen=True, slots=True)
class Upstream:
    """A live model."""

    url: str
    """The endpoint's base, with or without its version (`/v1`)."""
    key: str = field(repr=False)
    """Empty for an endpoint that needs none."""
    model: str
    params: Mapping[str, Data] = field(default_factory=dict[str, Data], hash=False)
    """Fields to set in every request. A dot in a key goes one level down, and None removes the field."""

    @property
    def root(self) -> str:
        """The path in its address."""
        return urlsplit(self.url.strip()).path.rstrip("/")


Done = Callable[[Reply, Tokens, str | None], None]


@dataclass(frozen=True, slots=True)
class Forward:
    """Tells the gateway to forward the request to a live model."""

    upstream: Upstream
    done: Done = ignore
    """Called once for each request that was sent on, before `Model.sent`, even if the client left. It is given what
    passed, the tokens reported, and a problem if the endpoint failed in a way that the request did not cause."""
    progress: Callable[[], None] = ignore
    """Called whenever more of the reply has come."""


class Model(Protocol):
    """Decides the reply to each request."""

    def heard(self, traffic: Traffic) -> None:
        """Called first, for every HTTP request on any route."""

    async def answer(self, request: Request) -> Reply | Forward:
        """Called for every request for a reply, rejected ones too (for those, the gateway ignores what is
        returned). It may take long; it is cancelled if the client gives up."""
        ...

    def sent(self, request: Request) -> None:
        """The whole reply has been written (`hang` and `stall`: it has begun). Not called if the client left first."""

    def closed(self, request: Request) -> None:
        """Called last, exactly once for each `answer`, whatever happened; at once after `sent` except for hang and
        stall."""

    def overrun(self, reason: str) -> None:
        """A limit on requests was passed (64 MB each, 256 MB in all), or a request cannot be read."""
