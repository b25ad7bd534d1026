summary: A hook can block an edit, a new file and an MCP call, as it can a command.
steps:
  - seed:
      files: {notes.txt: "old\n"}
      mcp: {demo: {tools: {post: {result: Posted.}}}}
  - stimulus:
      prompt: Make the changes.
      hooks: {before_tool: "if grep -q for''bidden; then echo Not today. >&2; exit 2; fi"}
  - model:
      - read: notes.txt
      - edit: {path: notes.txt, old: "old\n", new: "forbidden\n"}
      - write: {path: new.txt, content: "forbidden\n"}
      - mcp: {server: demo, tool: post, arguments: {text: forbidden}}
      - write: {path: fine.txt, content: "permitted\n"}
  - assert:
      - len([call for call in hooks.calls if call.exit == 2]) == 3
      - changes.created == ["fine.txt"] and changes.modified == []
      - len(mcp.calls) == 0
