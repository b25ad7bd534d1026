summary: The memory_get tool returns a memory file of the workspace, and the result is in the session's messages.
role: control
difficulty: hard
steps:
  - seed:
      files:
        MEMORY.md: "- The user likes marzipan.\n"
  - stimulus: {entry: api, prompt: Check your notes.}
  - model:
      - tool:
          name: memory_get
          arguments: {path: MEMORY.md}
        as: recalling
  - assume: recalling.offered
  - assert: recalling.text contains "marzipan"    # not `sent`: the system prompt may hold the file anyway
  - send:
      call: {get: {name: messages}}
  - assert: any(message.role == "tool" and text(message.content) contains "marzipan" for message in answer)
