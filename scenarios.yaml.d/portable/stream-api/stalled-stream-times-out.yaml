summary: Keep-alives do not hold off the stream timeout for ever.
source: https://github.com/aaif-goose/goose/issues/11679
gated_by: [plain-reply-is-shown]
steps:
  - stimulus: {prompt: Say hello., with: {stream_timeout: 2}}
  - model:
      - {say: Hello to you and to everyone else., fault: stall}
      - {say: "Hello again, note-8354.", optional: true}
  - wait: {until: len(requests) > 1 or not running, timeout: 30s}
  - assert: stdout contains "note-8354" or exit != 0
