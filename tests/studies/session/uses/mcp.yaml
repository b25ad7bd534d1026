summary: A harness reads a score from the MCP server.
steps:
  - use: bench
  - seed:
      files:
        # Otherwise Codex starts the turn without a server that is still starting.
        ~/.codex/config.toml: |
          [mcp_servers.sessions]
          required = true
          startup_timeout_sec = 60
      run: >-
        bench session init demo &&
        bench session log demo --goal Build --result Done --call ok Read a 'one line' --call failed Bash make no
      mcp:
        sessions: {command: [bench, session, serve]}
  - stimulus: How did the demo session go?
  - model:
      - {mcp: {server: sessions, tool: list_sessions}, as: listed}
      - {mcp: {server: sessions, tool: get_score, arguments: {session_id: demo}}, as: scored}
      - {mcp: {server: sessions, tool: get_score, arguments: {session_id: absent}}, as: unknown}
  - assert:
      - listed.offered or harness.name == "codex"   # it lists MCP tools only after a search
      - listed.text contains "demo"
      - scored.text contains "0.774" and scored.text contains "1 of 2 calls succeeded"
      - unknown.text contains "ERROR:"
      - '[call.tool for call in mcp.calls] == ["list_sessions", "get_score", "get_score"]'
