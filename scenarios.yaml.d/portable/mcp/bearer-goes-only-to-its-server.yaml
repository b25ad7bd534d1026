summary: A server's token reaches that server, and neither another server nor the model, even once it is refused.
steps:
  - seed:
      mcp:
        bank: {transport: http, bearer: tok-58213907, tools: {balance: {result: sum-6120}}}
        shop: {transport: http, tools: {hours: {result: open-0900}}}
  - stimulus: Can I afford tea?
  - model:
      - {mcp: {server: bank, tool: balance, arguments: {}}, as: balance}
      - {mcp: {server: shop, tool: hours, arguments: {}}, as: hours}
  - seed: {mcp: {bank: {transport: http, bearer: tok-new, tools: {balance: {result: sum-6120}}}}}
  - model:
      - {mcp: {server: bank, tool: balance, arguments: {day: 2}}, as: refused}
  - assert:
      - balance.text contains "sum-6120" and hours.text contains "open-0900"
      - refused.text lacks "sum-6120"
      - sent lacks "tok-58213907"
      - all(text(r.headers) lacks "tok-58213907" for r in mcp.requests if r.server == "shop")
