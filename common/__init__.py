"""Helpers that several folders use and that are not part of the language: text, files, limits and plain values."""
