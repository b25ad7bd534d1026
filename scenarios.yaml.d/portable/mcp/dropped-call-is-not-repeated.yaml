summary: A call whose connection drops may have taken effect, so it is answered as failed and not sent again.
steps:
  - seed: {mcp: {shop: {transport: http, tools: {order: {exit: 1}}}}}
  - stimulus: Order the tea.
  - model:
      - {mcp: {server: shop, tool: order, arguments: {}}, as: order}
  - use: ends-soon
  - assert:
      - order.answered
      - len(mcp.calls) == 1
