fragments:
  greet:
    - stimulus: Say hello.
