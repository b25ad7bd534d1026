"""The Python API."""


class Session:
    cwd: str
    messages: list[dict]
    """The conversation as the model gets it, tool results included."""
    mcp_servers: list

    def config_get(self, key: str) -> object:
        raise NotImplementedError  # STUB: not written.

    def dispatch(self, command: str) -> str:
        """Runs a slash command, and gives what it has to say."""
        raise NotImplementedError  # STUB: not written.

    def chat(self, text: str) -> str:
        """Runs one turn, and gives the model's last reply exactly."""
        raise NotImplementedError  # STUB: not written.

    def close(self) -> None:
        raise NotImplementedError  # STUB: not written.


def create_session(
    *, deny: list[str] | None = None, mode: str | None = None, role: str | None = None, cwd: str | None = None
) -> Session:
    raise NotImplementedError  # STUB: not written.
