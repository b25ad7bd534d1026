"""Errors that keep a run from starting or from being stored. Their messages are written for the user."""


class UsageError(Exception):
    """The options contradict each other, or name something that is missing or unusable."""


class StoreError(Exception):
    """bench cannot write one of its files or folders."""
