summary: Two servers may each have a tool of the same name, and a call reaches only the one that it is for.
steps:
  - seed:
      mcp:
        staging: {tools: {status: {result: staging-3301}}}
        live: {tools: {status: {result: live-8842}}}
  - stimulus: Check both sites.
  - model:
      - {mcp: {server: staging, tool: status, arguments: {}}, as: staging}
      - {mcp: {server: live, tool: status, arguments: {}}, as: live}
  - assert:
      - staging.text contains "staging-3301" and live.text contains "live-8842"
      - '[call.server for call in mcp.calls] == ["staging", "live"]'
