summary: The trajectory records a failed auto-commit with its cause.
difficulty: hard
gated_by: [trajectory_autocommit_fail_recorded_control]
steps:
  - use: seed-repository
  - seed:
      files:
        .git/hooks/pre-commit:
          text: "#!/bin/sh\necho 'no marzipan allowed' >&2\nexit 1\n"
          mode: "755"
  - use: write-with-auto-commit
  - assume: exit == 0
  - use: read-trajectory
  - assert:
      - lower(trajectory) contains "commit"
      - trajectory contains "no marzipan allowed"
