summary: A prompt that is cancelled while the model is silent ends as `cancelled`, not as an error.
source: https://github.com/anomalyco/opencode/issues/30146
steps:
  - stimulus: {entry: acp, prompt: Say hello.}
  - model:
      - say: Hello, note-2207.
  - assert: answer contains "note-2207"
  - send: Think it over.
  - model:
      - fault: hang
  - send: {interrupt: true}
  - assert: stop_reason == "cancelled"
