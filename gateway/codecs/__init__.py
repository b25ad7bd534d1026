"""One codec for each protocol. None of them does I/O."""

from ...oracles.conversation import Protocol
from .anthropic import Anthropic
from .base import Codec
from .chat import Chat
from .gemini import Gemini
from .responses import Responses

CODECS: dict[Protocol, type[Codec]] = {codec.protocol: codec for codec in (Chat, Responses, Anthropic, Gemini)}
