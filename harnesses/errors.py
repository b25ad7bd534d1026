"""The two ways in which using a profile goes wrong."""


class Unsupported(Exception):
    """The profile cannot express something exactly. The text names it; the scenario is skipped."""


class HarnessError(Exception):
    """The harness cannot be used: it is not installed, needs another Node, or has a faulty template.

    The message says what to do.
    """
