summary: After Ctrl+C has ended the harness, each terminal mode that it turned on is off again.
source: https://github.com/anthropics/claude-code/issues/14379
steps:
  - stimulus: {entry: terminal}
  - assume: running and terminal_modes != []
  - send: {keys: [Ctrl+C, Ctrl+C]}
  - wait: {until: not running, at_most: 15s}
  - assume: not running
  - assert: terminal_modes == []
