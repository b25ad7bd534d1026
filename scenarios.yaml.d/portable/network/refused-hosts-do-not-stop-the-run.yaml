summary: Out of the box, behind a firewall that lets only the model through, the harness answers and exits with 0.
steps:
  - seed: {network: {}}
  - stimulus: {prompt: Say the word., defaults: vendor}
  - model:
      - say: marzipan
  - assert:
      - stdout contains "marzipan"
      - exit == 0
