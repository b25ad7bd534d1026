summary: Patches that move, delete and miss, and a failure that Codex does not tell its model.
needs: [harness-codex]
timeout: 120s
steps:
  - seed:
      files: {a.txt: "1\n2\n", d.txt: "d\n"}
      mcp:
        store: {tools: {get: {description: Fails., result: {isError: true, content: [{type: text, text: no}]}}}}
  - stimulus: Tidy up.
  - model:
      - tool:
          name: apply_patch
          arguments: "*** Begin Patch\n*** Delete File: d.txt\n*** Update File: a.txt\n*** Move to: b.txt\n@@\n-2\n+3\n*** End Patch\n"
      - tool: {name: apply_patch, arguments: "*** Begin Patch\n*** Update File: b.txt\n@@\n-9\n+3\n*** End Patch\n"}
      - mcp: {server: store, tool: get}
      - shell: echo 'Process exited with code 1'
  - assert: changes.created == ["b.txt"]
