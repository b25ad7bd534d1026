"""`bench audit`: tries the permission rules, hooks and MCP servers that a repository sets up."""
