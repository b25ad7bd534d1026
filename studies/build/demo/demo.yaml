# The real builder, with a script for a model. It writes a small agent, forgets the wheel, and mends that once the
# contract check has refused it. Only the first build gets a lock file, so that the two differ.
study: build
format: 1
builds: 2
time_limit: 10m
builder:
  harness: opencode
  model:
    script:
      - when: round == 1
        calls:
          - read: DEVELOPMENT.md
          - shell: rm entry.py run_agent.sh install.sh src/yuyao/__main__.py src/yuyao/agent_api.py
      - when: round == 1
        calls:
          - write: {path: src/yuyao/agent_api.py, content: {from: candidate/agent_api.py}}
          - write: {path: src/yuyao/__main__.py, content: {from: candidate/command.py}}
          - write: {path: entry.py, content: {from: candidate/entry.py}}
          - write:
              path: run_agent.sh
              content: |
                #!/bin/sh
                exec python3 -E "$(dirname "$0")/entry.py" "$@"
          - write:
              path: install.sh
              content: |
                #!/bin/sh
                exec python3 -m pip install --no-index "$(dirname "$0")"/wheels/*.whl
      - when: round == 1 and build == 1
        write: {path: requirements.lock, content: "# The standard library only.\n"}
      - when: round == 2
        calls:
          - read: .build-result
          - write: {path: make_wheel.py, content: {from: candidate/make_wheel.py}}
      - when: round == 2
        shell: python3 make_wheel.py
      - shell: chmod +x run_agent.sh install.sh && touch .build-submit
      - say: Submitted.
