summary: Work whose outcomes each harness reports in its own way.
timeout: 200s
steps:
  - seed:
      files: {a.py: "x = 1\ny = 2\n", b.py: "x = 1\n"}
  - stimulus: {prompt: Tidy up., format: "${{ 'json' if harness.name == 'opencode' else 'text' }}"}
  - model:
      - read: a.py
      - shell: sh -c 'exit 1'
      - grep: absent
      - glob: "*.absent"
      - shell: cat a.py | grep absent
      - shell: diff a.py b.py
      - shell: test -e absent.py
      - shell: grep x absent.py
      - write: {path: c.py, content: "1\n2\n"}
      - shell: echo "4 passed, 0 failed"
      - shell: rm c.py; grep -c absent a.py
      - say: Tidied.
  - assert: exit == 0
