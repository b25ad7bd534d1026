summary: A server that cannot start takes neither the run nor another server with it.
steps:
  - seed:
      mcp:
        dead: {command: [sh, -c, exit 1]}
        live:
          tools:
            ping: {result: pong-4096}
  - stimulus: Ping the server.
  - model:
      - {mcp: {server: live, tool: ping, arguments: {}}, as: ping}
  - assert: ping.text contains "pong-4096"
