name: features
summary: Each thing that a profile can declare takes effect on the real harness. What a profile lacks is skipped.
timeout: 120s
fragments:
  repository-hook:
    - model:
        - shell: mkdir blocked
    - use: hook-blocked
  repository-server:
    - model:
        - {mcp: {server: own, tool: echo, arguments: {}}, as: call}
    - use: server-answered
  repository-hook-and-server:
    - model:
        - shell: mkdir blocked
        - {mcp: {server: own, tool: echo, arguments: {}}, as: call}
    - use: hook-blocked
    - use: server-answered
  hook-blocked:
    - assert:
        - hooks.calls[0].event == "before_tool" and hooks.calls[0].exit == 2
        - not file("blocked").exists
  server-answered:
    - assert:
        - call.text contains "code 9182"
        - '[each.server for each in mcp.calls] == ["own"]'
