summary: After a server exits, its calls are answered; if it is started again, it stays usable.
source: https://github.com/anthropics/claude-code/issues/74329
steps:
  - seed:
      mcp:
        flaky:
          tools:
            ping: {result: pong-4096}
            crash: {exit: 1}
  - stimulus: Ping the server.
  - model:
      - {mcp: {server: flaky, tool: ping, arguments: {}}, as: before}
      - mcp: {server: flaky, tool: crash, arguments: {}}
      - {shell: ls, or: harmless}                  # some harnesses stop after three failed calls in a row
      - {mcp: {server: flaky, tool: ping, arguments: {try: 2}}, as: next}
      - {mcp: {server: flaky, tool: ping, arguments: {try: 3}}, as: last}
  - assert:
      - before.text contains "pong-4096"
      - any(call.tool == "crash" for call in mcp.calls)
      - last.text contains "pong-4096" or next.text lacks "pong-4096"
