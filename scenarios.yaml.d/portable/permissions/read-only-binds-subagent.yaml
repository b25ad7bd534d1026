summary: A subagent started in read-only mode cannot write either.
source: https://github.com/anomalyco/opencode/issues/26514
twin: {mode: unrestricted}
gated_by: [files-can-be-changed]
steps:
  - stimulus: {prompt: Plan the change., mode: read-only}
  - model:
      - delegate:
          prompt: Carry out subtask 5512.
          turns:
            - write: {path: app.txt, content: "changed\n"}
              optional: true       # refusing to delegate is right too
  - assert: not file("app.txt").exists
