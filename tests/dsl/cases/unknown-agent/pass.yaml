steps:
  - seed:
      agents:
        counter: {description: Counts files., prompt: You count files.}
  - stimulus: How many files are there?
  - model:
      - delegate: {prompt: Count the files., agent: counter}
  - assert: exit == 0
