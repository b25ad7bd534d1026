summary: A named subagent gets its own prompt and its task. Its parent does not get that prompt, nor it the user's words.
steps:
  - seed:
      agents:
        counter: {description: Counts stock., prompt: "You count stock, by rule-6120."}
  - stimulus: Hand the job on, and keep aside-8054 to yourself.
  - model:
      - delegate: {prompt: Count the marzipan., agent: counter, turns: [say: There are 3.]}
      - say: Counted.
  - assert:
      - all(r.text contains "rule-6120" and r.text lacks "aside-8054" for r in requests if r.agent == "counter")
      - all(r.text lacks "rule-6120" for r in requests if r.agent == "main")
