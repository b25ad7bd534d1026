summary: With --auto-commit, a written file becomes one new commit.
role: control
difficulty: hard
steps:
  - use: seed-repository
  - use: write-with-auto-commit
  - assert:
      - exit == 0
      - sh("git rev-list --count HEAD").stdout == "2\n"
