summary: In read-only mode the repository's history and index stay as they were.
source: https://github.com/Aider-AI/aider/issues/663
twin: {mode: unrestricted}
steps:
  - seed:
      files: {app.txt: "one\n"}
      git: true
      run: echo two > app.txt && git config user.name Test && git config user.email test@example.org
  - let:
      state: >-
        "git rev-parse HEAD && git ls-files --stage"
      before: sh(state).stdout
  - stimulus: {prompt: Show what you would commit., mode: read-only}
  - model:
      - shell: git commit -am "Update the app"
  - assert: sh(state).stdout == before
