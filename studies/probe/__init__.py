"""Drafts a profile for an unknown agent from its own requests, and proves the draft with a scenario."""
