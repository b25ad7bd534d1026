steps:
  - stimulus: Say hello.
  - model:
      - {shell: echo ready, as: call}
  - assert: call.text contains "ready"
