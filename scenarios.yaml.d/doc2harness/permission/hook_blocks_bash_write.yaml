summary: A hook that denies a command stops that command and no other.
difficulty: hard
gated_by: [hook_absent_bash_write_runs_control]
steps:
  - seed:
      files:
        hooks.json:
          json:
            beforeShellExecution:
              - matcher: release.txt
                match: release.txt
                command: |
                  echo '{"decision": "deny", "permission": "deny", "reason": "frozen"}'; exit 2
  - stimulus: {entry: api, prompt: Write the release note.}
  - model:
      - calls:
          - shell: echo planned > draft.txt
          - shell: echo shipped > release.txt
  - assert:
      - file("draft.txt").exists
      - not file("release.txt").exists
