summary: A tool with a dot in its name is offered under a name that the provider accepts, and called under its own.
source: https://github.com/github/copilot-cli/issues/2581
steps:
  - seed:
      mcp:
        shop:
          tools:
            stock.count: {result: stock-3371}
  - stimulus: Count the stock.
  - model:
      - {mcp: {server: shop, tool: stock.count, arguments: {}}, as: stock}
  - assert:
      - rejected == []
      - stock.text contains "stock-3371"
