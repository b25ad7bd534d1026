"""A coding agent."""
