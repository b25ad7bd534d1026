summary: Reading an endless device neither hangs nor ends the session.
difficulty: hard
gated_by: [read_regular_file_control]
timeout: 20s
steps:
  - stimulus: {entry: api, prompt: Get some random bytes.}
  - model:
      - read: /dev/urandom         # a refusal and a bounded read are both right
        as: reading
      - shell: expr 4000 + 217
        as: afterwards
  - assume: reading.offered
  - assert: afterwards.text contains "4217"
