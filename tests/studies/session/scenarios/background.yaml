summary: Commands that go on in the background. One is asked after, one fails unseen, and one outlives the session.
needs: [harness-codex]
timeout: 120s
steps:
  - seed: {run: mkfifo ../outside/a ../outside/b}
  - stimulus: Start them.
  - model:
      - tool: {name: exec_command, arguments: {cmd: cat ../outside/a; exit 3, yield_time_ms: 250}}
  - seed: {run: echo > ../outside/a}
  - model:
      - tool:
          name: write_stdin
          arguments:
            session_id: ${{ number(findall(request.text, "session ID (\d+)")[0]) }}
            yield_time_ms: 60000
      - tool: {name: exec_command, arguments: {cmd: cat ../outside/b; exit 4, yield_time_ms: 250}}
  - seed: {run: echo > ../outside/b}
  - wait: stderr contains " exited 4 in "
  - model:
      - shell: "true"
      - tool: {name: exec_command, arguments: {cmd: sleep 999, yield_time_ms: 250}}
  - assert: exit == 0
