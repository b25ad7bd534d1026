steps:
  - stimulus: {prompt: Go on., resume: yes}
  - assert: exit == 0
