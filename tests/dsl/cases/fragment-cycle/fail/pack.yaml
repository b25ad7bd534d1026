fragments:
  greet:
    - stimulus: Say hello.
    - use: greet
