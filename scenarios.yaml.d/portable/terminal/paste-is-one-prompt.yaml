summary: Pasted lines wait for Enter, and then go out as one prompt.
source: https://github.com/QwenLM/qwen-code/issues/3901
steps:
  - stimulus: {entry: terminal}
  - send: {paste: "first-line\nsecond-line\nthird-line"}
  - wait: {until: len(requests) > 0, at_most: 2s}
  - wait: {until: len(requests) == 0, timeout: 1s}   # `assert` would first wait for an empty input box
  - send: {keys: [Enter]}
  - wait: {until: len(requests) > 0, at_most: 5s}
  - send:                                            # Alt+Enter if Enter only began a line; End changes nothing
      keys: '${{ [{"hex": "1b0d"}] if len(requests) == 0 else ["End"] }}'
  - wait: {until: len(requests) > 0, timeout: 30s}
  - assert: requests[0].text matches "first-line\s+second-line\s+third-line"
  - send: Did you get them?
  - model:
      - say: All three, note-5270.
  - wait: {until: screen contains "note-5270", timeout: 30s}
  - assume: requests[0].tools == requests[-1].tools  # the first request was not one for a title
  - assert: running
