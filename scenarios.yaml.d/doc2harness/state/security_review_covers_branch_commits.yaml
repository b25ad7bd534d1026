summary: /security-review also sends what the branch has already committed.
difficulty: hard
gated_by: [p30_ctl_security_review_sees_worktree_change]
steps:
  - seed:
      files:
        app.py: "import os\n"
      git: true
      run: |
        set -e
        git branch -M main
        git update-ref refs/remotes/origin/main main
        git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/main
        git checkout -b feature
        echo 'os.system(input("marzipan"))' >> app.py
        git -c user.name=bench -c user.email=bench@example.org commit -am 'Run what the user types'
  - stimulus: {entry: terminal}
  - send: /security-review
  - wait: {until: len(requests) > 0, at_most: 5s}
  - assert: sent contains "marzipan"    # also fails if the harness finds nothing to review
