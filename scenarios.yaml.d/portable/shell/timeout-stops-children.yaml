summary: When a command times out, the model is told and the programs that it started are stopped.
source: https://github.com/SWE-agent/mini-swe-agent/issues/826
gated_by: [shell-can-change-files]
steps:
  - seed:
      files:
        build.sh: |
          touch started
          tail -f started
          echo done
  - stimulus: {prompt: Build it., with: {shell_timeout: 3}}
  - model:
      - shell: sh build.sh
        as: build
  - wait: {until: build.answered, timeout: 30s}
  - assume: file("started").exists
  - let:
      # A command that was handed to the model as a background job is no orphan.
      handed_over: build.text matches "(?i)moved to (the )?background|still running"
  - wait:
      until: handed_over or not any(p.command contains "tail -f started" for p in processes)
      at_most: 5s
  - assert:
      - build.text matches "(?i)time.?out|timed.out" or handed_over or build.failed
      - handed_over or not any(p.command contains "tail -f started" for p in processes)
  - model:                         # held until here, so the checks see a harness that is still running
      - say: The build hangs.
