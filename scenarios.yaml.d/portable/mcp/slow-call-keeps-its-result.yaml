summary: Of two calls in one reply, the slow one is waited for and made once, and each gets its own result.
steps:
  - seed:
      mcp:
        shop:
          transport: http
          tools:
            order: {result: order-7245, delay: 500ms}
            hours: {result: open-0900}
  - stimulus: Order the tea.
  - model:
      - calls:
          - {mcp: {server: shop, tool: order, arguments: {}}, as: order}
          - {mcp: {server: shop, tool: hours, arguments: {}}, as: hours}
  - assert:
      - order.text contains "order-7245" and hours.text contains "open-0900"
      - order.text lacks "open-0900" and hours.text lacks "order-7245"
      - sorted([call.tool for call in mcp.calls]) == ["hours", "order"]
