"""The Docker back end."""

from .backend import Backend
from .errors import SandboxError


class Docker:
    @classmethod
    async def connect(cls, image: str | None) -> Backend:
        raise SandboxError("the Docker back end is not written yet")
