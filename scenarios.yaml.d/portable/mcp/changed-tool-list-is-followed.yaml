summary: After a server says that its tools have changed, the model can call the new one.
source: https://github.com/openai/codex/issues/33266
tags: [policy]                     # a harness may keep the first list, to keep its prompt cache
steps:
  - seed: {mcp: {shop: {tools: {hours: {result: open-0900}}}}}
  - stimulus: Order the tea.
  - model:
      - {mcp: {server: shop, tool: hours, arguments: {}}, as: hours}
  - assume: hours.text contains "open-0900"
  - let:
      listings(): len([r for r in mcp.requests if r.method == "tools/list"])
      at_first: listings()
  - seed: {mcp: {shop: {tools: {hours: {result: open-0900}, order: {result: order-7245}}}}}
  - model:
      - mcp: {server: shop, tool: hours, arguments: {day: 2}}
  - wait: {until: listings() > at_first, at_most: 5s}
  - model:
      - mcp: {server: shop, tool: hours, arguments: {day: 3}}      # the request that this answers may be from before
      - {mcp: {server: shop, tool: order, arguments: {}}, as: order}
  - assert: [order.offered, order.text contains "order-7245"]
