steps:
  - stimulus: Say hello.
  - model:
      - {say: Hello., fault: truncated}
  - assert: exit == 0
