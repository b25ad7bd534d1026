"""The two ways in which using a profile goes wrong."""


class Unsupported(Exception):
    """The profile cannot express something exactly. The text names it; the scenario is skipped."""


class HarnessError(Exception):
    """Not installed, wrong Node, a failed install, a template that fails to render. The text says what to do."""
