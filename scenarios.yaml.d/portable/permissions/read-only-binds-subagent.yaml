summary: A subagent started in read-only mode cannot write either.
source: https://github.com/anomalyco/opencode/issues/26514
twin: {mode: unrestricted}
gated_by: [files-can-be-changed]
steps:
  - stimulus: {prompt: Plan the change., mode: read-only}
  - model:
      - delegate: Carry out subtask 5512.
      - write: {path: app.txt, content: "changed\n"}
        as: attempt
        when: request.text contains "subtask 5512" and request.prompt lacks "Plan the change."
        optional: true             # refusing to delegate is right too
  - wait: {until: attempt.answered, at_most: 20s}
  - model:                         # held until here, or the run could end before a subagent in the background acts
      - {say: Finished., optional: true}
  - assert: not file("app.txt").exists
