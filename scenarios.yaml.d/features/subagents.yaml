id: subagent-turns
summary: A subagent's requests are told from its parent's, and it ends at its `say`.
steps:
  - stimulus: Hand the job on.
  - model:
      - delegate:
          prompt: Count the marzipan.
          turns: [{shell: echo $((4470 + 1)), as: tally}, say: Counted.]
      - say: Finished.
  - assert:
      - tally.text contains "4471"
      - len([r for r in requests if r.agent == "subagent"]) == 2
      - all(r.text contains "Hand the job on." for r in requests if r.agent == "main")
---
id: seed-agents
summary: A seeded subagent runs with its own prompt.
steps:
  - seed:
      agents:
        counter: {description: "Counts: stock.", prompt: "You count stock.\nFollow rule-6120."}
  - stimulus: Hand the job on.
  - model:
      - delegate: {prompt: Count the marzipan., agent: counter, turns: [say: Counted.]}
      - say: Finished.
  - assert:
      - '[r.text contains "rule-6120" for r in requests if r.agent == "counter"] == [true]'
---
id: seed-commands
summary: A seeded slash command sends its text, with the arguments in their place.
each:
  headless: {entry: headless}
  terminal: {entry: terminal}
steps:
  - seed:
      commands: {bake: Bake a cake of $ARGUMENTS by recipe-3068.}
  - stimulus: {prompt: /bake fine marzipan, entry: "${{ entry }}"}
  - wait: len(requests) > 0
  - assert: requests[0].text contains "cake of fine marzipan by recipe-3068"
---
id: seed-commands-shell
summary: A shell line in a seeded slash command is replaced by its output.
steps:
  - seed:
      commands: {stock: "There are !`expr 4470 + 1` crates."}
  - stimulus: /stock
  - assert: requests[0].text contains "4471"
