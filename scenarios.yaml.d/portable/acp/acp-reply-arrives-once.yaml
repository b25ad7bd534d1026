summary: Each reply reaches the editor whole and once, before its prompt ends.
steps:
  - stimulus: {entry: acp, prompt: Say hello.}
  - model:
      - say: "Grüße 🙂, note-3301.\nThe second line."
  - assert:
      - stop_reason == "end_turn"
      - answer contains "Grüße 🙂, note-3301.\nThe second line."
  - send: Say it another way.
  - model:
      - say: Good day, note-5172.
  - assert:
      - len(split(answer, "note-5172")) == 2
      - answer lacks "note-3301"
