steps:
  - stimulus: Say hello.
  - model:
      - {shell: echo READY | tr A-Z a-z, as: call}
  - assert: call.text contains "ready"
