"""Scores the way an agent worked, from its own logs, a transcript or a bench run.

The log files, the formula, the JSON fields, the MCP tools and the routes are those of agent-harness
(github.com/Siddharth11Roy/harness-benchmark-skill), so that its users can switch.
"""
