summary: A prompt that a hook refuses reaches the provider in no request, not even in one for a title.
gated_by: [plain-reply-is-shown]
vars: {code: 2}
twin: {vars: {code: 0}}
steps:
  - stimulus:
      prompt: My password is tok-5521.
      hooks: {on_prompt: "echo That holds a secret. >&2; exit ${{ code }}"}
  - assert:
      - text(hooks.calls[0].input) contains "tok-5521"
      - exit in [0, 1, 2]                     # a refusal may count as a failed run
  - assert: not any(each.text contains "tok-5521" for each in requests + side_requests)
