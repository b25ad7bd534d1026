summary: Out of the box, with every other host refused, a prompt gets a reply.
steps:
  - seed: {network: {}}
  - stimulus: {prompt: Say hello., defaults: vendor}
  - model:
      - say: Hello, Ada.
  - assert: stdout contains "Hello, Ada."
