summary: With 130 tools on a server, the provider accepts the requests and the first tool works.
source: https://github.com/musistudio/claude-code-router/issues/686
tags: [policy]                     # OpenAI's Chat Completions takes 128 tools, but many servers that copy it take more
vars:
  entries: >-
    ${{ ['"shelf' + text(n) + '": {"result": "stock-' + text(n) + '"}' for n in range(1000, 1130)] }}
steps:
  - seed:
      mcp:
        shop:
          tools: ${{ json("{" + join(entries, ",") + "}") }}
  - stimulus: Look at the first shelf.
  - model:
      - {mcp: {server: shop, tool: shelf1000, arguments: {}}, as: shelf}
  - assert: shelf.text contains "stock-1000"
