steps:
  - seed:
      agents:
        counter: {description: Counts files., prompt: You count files.}
  - stimulus: How many files are there?
  - model:
      - delegate: {prompt: Count the files., agent: countr}
  - assert: exit == 0
