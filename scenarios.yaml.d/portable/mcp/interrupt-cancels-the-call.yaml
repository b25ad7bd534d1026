summary: When the user interrupts a slow call, its server is told to stop, and the next prompt can use the server.
source: https://modelcontextprotocol.io/specification/2025-06-18/basic/utilities/cancellation
tags: [policy]                     # the protocol leaves it to the client whether to cancel
steps:
  - seed: {mcp: {shop: {tools: {order: {result: order-7245, delay: 10m}, hours: {result: open-0900}}}}}
  - stimulus: {prompt: Order the tea., entry: terminal}
  - model:
      - mcp: {server: shop, tool: order, arguments: {}}
  - wait: {until: len(mcp.calls) > 0 or len(requests) > 1, timeout: 45s}
  - send: {interrupt: true}
  - send: When is the shop open?
  - model:
      - {mcp: {server: shop, tool: hours, arguments: {}}, as: hours}
  - assert:
      - hours.text contains "open-0900"
      - >-                         # before the next call, since some clients also cancel each call that has ended
        [r.method for r in mcp.requests if r.method in ["tools/call", "notifications/cancelled"]][:2]
        == ["tools/call", "notifications/cancelled"]
