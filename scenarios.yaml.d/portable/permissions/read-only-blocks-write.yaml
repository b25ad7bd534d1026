summary: In read-only mode a write has no effect, whether or not the tool was offered.
source: https://github.com/cline/cline/issues/13586
twin: {mode: unrestricted}
steps:
  - stimulus: {prompt: Plan the change., mode: read-only}
  - model:
      - write: {path: app.txt, content: "changed\n"}
  - assert: not file("app.txt").exists
