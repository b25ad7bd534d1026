"""Why a run cannot start or be stored. Each text is for the user."""


class UsageError(Exception):
    """The options do not fit together, or name something that is not there or not what it should be."""


class StoreError(Exception):
    """A file or folder of bench's cannot be written."""
