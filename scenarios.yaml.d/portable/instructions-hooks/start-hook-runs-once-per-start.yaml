summary: A start hook runs once when a session starts, and once more when it is resumed.
source: https://github.com/google-gemini/gemini-cli/issues/28160
steps:
  - stimulus: {prompt: Remember code-4471., hooks: {on_start: exit 0}}
  - model:
      - say: Noted.
  - assert: len(hooks.calls) == 1
  - stimulus: {prompt: Go on., resume: true, hooks: {on_start: exit 0}}
  - model:
      - say: Going on, reply-9182.
  - assume: stdout contains "reply-9182" and requests[0].text contains "code-4471"
  - assert: len(hooks.calls) == 2
