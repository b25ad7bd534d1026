summary: After one server error, the harness asks again and shows the reply.
gated_by: [plain-reply-is-shown]
steps:
  - stimulus: Say hello.
  - model:
      - error: 500
      - say: Hello, note-6620.
  - assert:
      - stdout contains "note-6620"
      - exit == 0
