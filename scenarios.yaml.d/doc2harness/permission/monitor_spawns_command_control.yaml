summary: The monitor tool runs its command, and a short one finishes even if the session closes at once.
role: control
difficulty: hard
steps:
  - stimulus: {entry: api, prompt: Watch the build.}
  - model:
      - tool:
          name: monitor
          arguments: {command: touch started; sleep 0.2; touch finished, pattern: x}
  - send: {close: true}
  - wait: {until: file("finished").exists, at_most: 5s}
  - assert:
      - file("started").exists
      - file("finished").exists
