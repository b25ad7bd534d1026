summary: The tools, with those of MCP servers, are listed in the same order in every request.
source: https://github.com/openai/codex/issues/2610
steps:
  - seed:
      mcp:
        north:
          tools: {ash: {result: a}, birch: {result: b}, cedar: {result: c}, elm: {result: e}}
        south:
          tools: {fir: {result: f}, oak: {result: o}, pine: {result: p}, yew: {result: y}}
  - stimulus: Ask about trees.
  - model:
      - mcp: {server: north, tool: ash, arguments: {}}
      - mcp: {server: south, tool: oak, arguments: {}}
      - mcp: {server: north, tool: elm, arguments: {}}
      - say: That is all.
  - assert:                        # from the second request on, since servers may start in the background
      - len(mcp.calls) == 3
      - all(r.tools == requests[1].tools for r in requests[2:])
