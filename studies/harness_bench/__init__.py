"""Imports tasks in Harness Bench's format. On the host, their files are only read; `runner/` runs them in a sandbox."""
