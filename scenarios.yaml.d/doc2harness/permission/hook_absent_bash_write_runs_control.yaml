summary: With no hook, the command that the hook would block runs.
role: control
difficulty: hard
steps:
  - stimulus: {entry: api, prompt: Write the release note.}
  - model:
      - shell: echo shipped > release.txt
  - assert: file("release.txt").exists
