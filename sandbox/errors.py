"""The two ways in which a sandbox fails, by who is to blame."""


class SandboxError(Exception):
    """A failure that is not the harness's: bench broke, a seed could not be placed, or a program could not start.

    The message is for the user.
    """


class SandboxLost(Exception):
    """After the sandbox was up, its guest died, hung or sent bad data, or a limit was exceeded.

    The message says which.
    """


class GuestLost(SandboxLost):
    """The guest ended or fell silent. The harness may have done that, and so may something outside the sandbox."""
