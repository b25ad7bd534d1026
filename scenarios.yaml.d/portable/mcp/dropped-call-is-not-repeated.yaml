summary: A call whose connection drops may have taken effect, so the model gets a result and the call is not sent again.
steps:
  - seed: {mcp: {shop: {transport: http, tools: {order: {exit: 1}}}}}
  - stimulus: Order the tea.
  - model:
      - {mcp: {server: shop, tool: order, arguments: {}}, as: order}
  - wait: {until: not running, timeout: 90s}   # MCP's TypeScript SDK gives up after 60 s
  - assert:
      - order.answered
      - len(mcp.calls) == 1
      - len([r for r in mcp.requests if r.method == "tools/call"]) == 1     # a repeat that the server refused counts too
