"""The reply that a request gets when no turn is left."""

from .model.scripted import CLOSING

__all__ = ["CLOSING"]
