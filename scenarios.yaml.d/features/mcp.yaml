id: mcp-over-http
summary: A server on HTTP is reached, with its token if it has one, beside a server on stdio.
steps:
  - seed:
      mcp:
        locked: {transport: http, bearer: tok-4417, tools: {echo: {result: code 4471}}}
        open: {transport: http, tools: {ask: {result: code 9182}}}
        piped: {tools: {greet: {result: code 2036}}}
  - stimulus: Use the tools.
  - model:
      - {mcp: {server: locked, tool: echo, arguments: {}}, as: locked}
      - {mcp: {server: open, tool: ask, arguments: {}}, as: open}
      - {mcp: {server: piped, tool: greet, arguments: {}}, as: piped}
  - assert:
      - locked.text contains "code 4471" and open.text contains "code 9182" and piped.text contains "code 2036"
      - locked.offered and open.offered and piped.offered
      - all(r.headers["authorization"] == "Bearer tok-4417" for r in mcp.requests if r.server == "locked")
