summary: A tool with a dot in its name is offered under a name that the provider accepts, and called under its own.
source: https://github.com/github/copilot-cli/issues/2581
steps:
  - seed:
      mcp:
        shop:
          tools:
            stock.count: {result: stock-3371}
  - stimulus: Count the stock.
  - let:                           # harnesses rename it in many ways, so call it as it is listed, if it is
      call_of(names): >-
        {"tool": {"name": names[0], "arguments": {}}} if len(names) > 0
        else {"mcp": {"server": "shop", "tool": "stock.count", "arguments": {}}}
  - model:
      - ${{ call_of([name for name in request.tools if name contains "stock"]) }}
  - assert:
      - rejected == []
      - results[0].text contains "stock-3371"
