"""Renders results, progress and diagnostics. Text from users and harnesses is always shown as text."""
