steps:
  - stimulus: Say hello.
  - model:
      - {say: Hello., fault: truncate}
  - assert: exit == 0
