summary: A prompt gets a plain reply.
steps:
  - stimulus: Say hello.
  - model:
      - say: Hello, Ada.
  - assert: stdout contains "Hello, Ada."
