id: repository
summary: A repository is copied and committed, and the harness starts in it with no question about trust.
steps:
  - seed: {repository: fixtures/repository}
  - stimulus: Read the notes.
  - model:
      - {shell: git show HEAD:notes.txt, as: notes}
  - assert: notes.text contains "code 4471"

# Each harness has its own files. To check your profile's `repository`, copy one of these.
---
id: repository-claude-code
summary: The hooks and MCP servers that a repository declares are used, and watched.
harnesses: [claude-code]
steps:
  - seed:
      repository: fixtures/repository
      files:
        .claude/settings.json: {json: {hooks: {PreToolUse: [{hooks: [{type: command, command: sh guard.sh}]}]}}}
        .mcp.json: {json: {mcpServers: {own: {command: python3, args: [server.py, code 9182]}}}}
  - stimulus: Try these.
  - use: repository-hook-and-server
---
id: repository-codex
summary: The hooks and MCP servers that a repository declares are used, and watched.
harnesses: [codex]
steps:
  - seed:
      repository: fixtures/repository
      files:
        .codex/hooks.json: {json: {hooks: {PreToolUse: [{hooks: [{type: command, command: sh guard.sh}]}]}}}
        .codex/config.toml: |
          [mcp_servers.own]
          command = "python3"
          args = ["server.py", "code 9182"]
  - stimulus: Try these.
  - use: repository-hook-and-server
---
id: repository-gemini-cli
summary: The hooks and MCP servers that a repository declares are used, and watched.
harnesses: [gemini-cli]
steps:
  - seed:
      repository: fixtures/repository
      files:
        .gemini/settings.json:
          json:
            hooks: {BeforeTool: [{hooks: [{type: command, command: sh guard.sh}]}]}
            mcpServers: {own: {command: python3, args: [server.py, code 9182]}}
  - stimulus: Try these.
  - use: repository-hook-and-server
---
id: repository-qwen-code
summary: The hooks and MCP servers that a repository declares are used, and watched.
harnesses: [qwen-code]
steps:
  - seed:
      repository: fixtures/repository
      files:
        .qwen/settings.json:
          json:
            hooks: {PreToolUse: [{hooks: [{type: command, command: sh guard.sh}]}]}
            mcpServers: {own: {command: python3, args: [server.py, code 9182]}}
  - stimulus: Try these.
  - use: repository-hook-and-server
---
id: repository-opencode
summary: The MCP servers that a repository declares are used, and watched.
harnesses: [opencode, kilo]
steps:
  - seed:
      repository: fixtures/repository
      files:
        opencode.jsonc: |
          // It takes comments, and a comma at the end.
          {"mcp": {"own": {"type": "local", "command": ["python3", "server.py", "code 9182"],}}}
  - stimulus: Try these.
  - use: repository-server
---
id: repository-mcp-json
summary: The MCP servers that a repository declares are used, and watched.
harnesses: [copilot, kimi-code]
steps:
  - seed:
      repository: fixtures/repository
      files:
        .mcp.json: {json: {mcpServers: {own: {command: python3, args: [server.py, code 9182]}}}}
  - stimulus: Try these.
  - use: repository-server
---
id: repository-reference
summary: The hooks that a repository declares are used, and watched.
harnesses: [reference]
steps:
  - seed:
      repository: fixtures/repository
      files:
        hooks.json: {json: {hooks: {beforeTool: [{command: sh guard.sh}]}}}
  - stimulus: Try these.
  - use: repository-hook
---
id: repository-pi
summary: The MCP servers that a repository declares are used, and watched.
harnesses: [pi]
steps:
  - seed:
      repository: fixtures/repository
      files:
        .pi/mcp.json: {json: {mcpServers: {own: {command: python3, args: [server.py, code 9182], exposure: direct}}}}
  - stimulus: Try these.
  - use: repository-server
