summary: A subagent does the work, in a conversation that is then resumed.
needs: [harness-claude-code]
timeout: 120s
steps:
  - seed:
      files:
        a.txt: "1\n2\n1\n"
  - stimulus: Change a.txt.
  - model:
      - tool:
          name: Agent
          arguments: {description: Edit, prompt: Change a.txt., subagent_type: general-purpose, run_in_background: false}
      - read: a.txt
      - edit: {path: a.txt, old: "2", new: y}
      - say: Changed.
      - say: Done.
  - stimulus: {prompt: And the other lines., resume: true, mode: unrestricted}
  - model:
      - read: a.txt
      - tool: {name: Edit, arguments: {file_path: a.txt, old_string: "1", new_string: x, replace_all: true}}
  - assert: file("a.txt").text == "x\ny\nx\n"
