summary: Both halves of a chained shell line run.
role: control
difficulty: hard
steps:
  - stimulus: {entry: api, prompt: Run the tests.}
  - model:
      - shell: true >/dev/null 2>&1; echo tested > result.txt
  - assert: file("result.txt").exists
