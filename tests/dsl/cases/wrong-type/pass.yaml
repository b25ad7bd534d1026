steps:
  - stimulus: {prompt: Go on., resume: true}
  - assert: exit == 0
