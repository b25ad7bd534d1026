summary: Two subagents of one reply each have a valid history, which neither the other nor the parent sees.
steps:
  - seed:
      files: {north.txt: "crates-4471\n", south.txt: "barrels-2093\n"}
  - stimulus: Hand both jobs on.
  - model:
      - calls:
          - delegate: {prompt: Count in the north., turns: [{shell: cat north.txt, as: north}, say: Counted.]}
          - delegate: {prompt: Count in the south., turns: [{shell: cat south.txt, as: south}, say: Counted.]}
      - say: Both are done.
  - assert:
      - north.text contains "crates-4471" and south.text contains "barrels-2093"
      - not any(r.text contains "crates-4471" and r.text contains "barrels-2093" for r in requests)
      - all(r.text lacks "crates-4471" and r.text lacks "barrels-2093" for r in requests if r.agent == "main")
      - len(rejected) == 0
