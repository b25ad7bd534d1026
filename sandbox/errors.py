"""The two ways in which a sandbox fails, by who is to blame."""


class SandboxError(Exception):
    """bench's side broke, or a seed could not be placed, or a program could not start. The text is for the user."""


class SandboxLost(Exception):
    """The guest died, hung or spoke nonsense, or a limit was passed, after the sandbox was up. The text says which."""


class GuestLost(SandboxLost):
    """The guest ended or fell silent. The harness may have done that, and so may something outside the sandbox."""
