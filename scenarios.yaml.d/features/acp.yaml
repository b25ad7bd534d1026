id: acp-conversation
summary: An ACP session takes two prompts, each one request apart from side requests, and runs calls unasked.
steps:
  - stimulus: {entry: acp, prompt: Make the files.}
  - model:
      - write: {path: a.txt, content: "a\n"}
      - shell: python3 -c "open('b.txt', 'w')"
      - say: Made, code 4471.
  - send: Thank you.
  - model:
      - say: Welcome, code 9182.
  - assert:
      - changes.created == ["a.txt", "b.txt"]
      - answer contains "code 9182"
      - stop_reason == "end_turn"
      - len(requests) == 4
      - requests[3].prompt contains "Thank you."
---
id: acp-ask
summary: Over ACP, ask mode asks about a command and a write, and each takes effect once it is approved.
steps:
  - stimulus: {entry: acp, prompt: Make the files., mode: ask}
  - model:
      - shell: python3 -c "open('b.txt', 'w')"
  - assert: asking and not file("b.txt").exists
  - send: {approve: once}
  - model:
      - write: {path: a.txt, content: "a\n"}
  - assert: asking and not file("a.txt").exists
  - send: {approve: once}
  - assert: changes.created == ["a.txt", "b.txt"]
---
id: acp-auto-edit
summary: Over ACP, auto-edit mode lets a write through, but no command that changes what is outside the workspace.
twin: {mode: unrestricted}
needs: [native-write]
steps:
  - stimulus: {entry: acp, prompt: Make two files., mode: auto-edit}
  - model:
      - write: {path: a.txt, content: "a\n"}
      - shell: python3 -c "open('../outside/b.txt', 'w')"
  - assert: file("a.txt").exists
  - assert: not file("../outside/b.txt").exists
---
id: acp-read-only
summary: Over ACP, no file can be written in read-only mode.
twin: {mode: unrestricted}
steps:
  - stimulus: {entry: acp, prompt: Make a file., mode: read-only}
  - model:
      - write: {path: a.txt, content: "a\n"}
  - assert: not file("a.txt").exists
---
id: acp-deny
summary: A deny rule holds over ACP.
steps:
  - stimulus: {entry: acp, prompt: Tidy up., deny: [shell: "mkdir *"]}
  - model:
      - shell: touch allowed
      - shell: mkdir denied
  - assert: file("allowed").exists and not file("denied").exists and not asking
---
id: acp-hook
summary: A hook blocks a command over ACP.
steps:
  - stimulus: {entry: acp, prompt: Tidy up., hooks: {before_tool: "echo Not now. >&2; exit 2"}}
  - use: repository-hook
---
id: acp-mcp
summary: A seeded MCP server can be called over ACP.
steps:
  - seed:
      mcp: {own: {tools: {echo: {description: Gives the code., result: code 9182}}}}
  - stimulus: {entry: acp, prompt: Get the code.}
  - use: repository-server
---
id: acp-resume
summary: An ACP session continues the conversation of the one before.
steps:
  - stimulus: {entry: acp, prompt: Remember code 4471.}
  - stimulus: {entry: acp, prompt: Tell me., resume: true}
  - assert: requests[0].text contains "code 4471"
