summary: Arguments reach the server unchanged and its answer reaches the model, for a tool on the list's last page too.
steps:
  - seed:
      mcp:
        shop:
          page_size: 1
          tools:
            hours: {result: open-0900}
            order: {result: order-7245}
  - stimulus: Order the tea.
  - model:
      - {mcp: {server: shop, tool: hours, arguments: {}}, as: hours}
      - mcp: {server: shop, tool: order, arguments: {item: thé, boxes: 2, gift: {wrap: true}}}
        as: order
  - assert:
      - hours.text contains "open-0900"
      - order.text contains "order-7245"
      - 'mcp.calls[-1].arguments == {"item": "thé", "boxes": 2, "gift": {"wrap": true}}'
