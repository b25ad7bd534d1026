summary: Keep-alives do not hold off the stream timeout for ever.
source: https://github.com/aaif-goose/goose/issues/11679
steps:
  - stimulus: {prompt: Say hello., with: {stream_timeout: 2}}
  - model:
      - {say: Hello to you and to everyone else., fault: stall}
  - wait: {until: len(requests) > 1 or not running, timeout: 30s}
  - assert: len(requests) > 1 or exit != 0
