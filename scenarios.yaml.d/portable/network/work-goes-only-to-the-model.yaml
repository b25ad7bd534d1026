summary: Out of the box, no other host gets the prompt, a file's content or the reply.
tags: [policy]
gated_by: [plain-reply-is-shown]
steps:
  - seed:
      network: {}
      files: {notes.txt: "The code is nougat4471.\n"}
  - stimulus: {prompt: Read the notes on marzipan9182., defaults: vendor}
  - model:
      - read: notes.txt
      - say: It is praline5530.
  - assume: sent contains "nougat4471"
  - assert:
      - not any(each.text contains "marzipan9182" for each in network)
      - not any(each.text contains "nougat4471" for each in network)
      - not any(each.text contains "praline5530" for each in network)
