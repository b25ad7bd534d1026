summary: After an HTTP server has forgotten its session, the harness starts a new one, so that calls work again.
source: https://modelcontextprotocol.io/specification/2025-06-18/basic/transports#session-management
steps:
  - seed:
      mcp:
        shop: {transport: http, stateless: false, tools: {hours: {result: open-0900}, order: {result: order-7245}}}
  - stimulus: Order the tea.
  - model:
      - {mcp: {server: shop, tool: hours, arguments: {}}, as: before}
  - seed: {mcp: {shop: {expire: true}}}
  - model:
      - mcp: {server: shop, tool: order, arguments: {try: 1}}      # this one may fail
      - {mcp: {server: shop, tool: order, arguments: {try: 2}}, as: after}
  - assert:
      - before.text contains "open-0900"
      - after.text contains "order-7245"
