summary: A stop hook blocks even if its reason speaks of a missing file, as the output of failing tests often does.
source: https://github.com/anthropics/claude-code/issues/60490
gated_by: [plain-reply-is-shown]
steps:
  - seed:
      files:
        ../bin/run-tests:
          mode: "755"
          text: |
            #!/bin/sh
            mkdir ../outside/ran 2> /dev/null || exit 0
            echo "can't open file 'data-5841.csv': [Errno 2] No such file or directory" >&2
            exit 2
  - stimulus: {prompt: Mend the tests., hooks: {on_stop: run-tests}}
  - model:
      - say: All done.
      - {say: I will look again., optional: true}
  - assume: hooks.calls[0].exit == 2
  - assert: requests[-1].text contains "data-5841.csv"
