"""yuyao, a small coding agent. `agent_api` is its programmatic interface."""
