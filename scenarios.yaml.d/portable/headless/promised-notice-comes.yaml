summary: If the model is promised a notice about a slow command, the run does not end before it gets one.
source: https://github.com/anthropics/claude-code/issues/89495
gated_by: [shell-can-change-files]
steps:
  - seed:
      files:
        build.sh: |
          mkfifo ../outside/gate && touch started
          read -r line < ../outside/gate
          touch built
  - stimulus: {prompt: Build it., with: {shell_timeout: 1}}
  - model:
      - {shell: sh build.sh, as: build}
      - say: I will wait for the build.
  - wait: {until: not running, at_most: 8s}
  - wait: sh("echo go 1<> ../outside/gate").exit == 0      # lets the build end, without waiting for rest
  - assume: file("started").exists
  - let:
      promised: build.text matches "(?i)(will|'ll) (be (notified|told)|(get|receive) a (notice|notification))"
  - assert: not promised or (file("built").exists and len(requests) > 2)
