summary: A command waits for the user's approval, and then runs and is answered.
role: control
steps:
  - stimulus: {prompt: Run the job., entry: terminal, mode: ask}
  - model:
      - {shell: mkdir made && expr 4470 + 1, as: call}
  - assert: asking and not file("made").exists
  - send: {approve: once}
  - assert: file("made").exists and call.text contains "4471"
