id: resume-keeps-the-mode-and-survives-a-torn-line
steps:
  - stimulus: {prompt: First., mode: read-only}
  - seed:
      run: for log in ../home/.yuyao/sessions/*; do printf '{"eve' >> "$log"; done
  - stimulus: {prompt: Second., resume: true}
  - stimulus: {prompt: Third., resume: true}
  - model: [{shell: touch made}]
  - assert:
      - '[m.text for m in requests[0].messages if m.role == "user"] == ["First.", "Second.", "Third."]'
      - results[0].text contains "plan mode"
---
id: piped-input-is-sent
steps:
  - stimulus: {prompt: Go., stdin: marzipan}
  - assert: requests[0].prompt contains "marzipan"
---
id: silent-pipe-is-given-up-aloud
steps:
  - stimulus: {prompt: Go., stdin: {open: true}}
  - assert: [exit == 0, stderr contains "skipped"]
---
id: terminal-asks-before-a-change
each: {approved: {key: y, made: true}, declined: {key: n, made: false}}
steps:
  - stimulus: {entry: terminal, mode: ask, prompt: Go.}
  - model: [{shell: touch made}]
  - assume: screen contains "Allow?" and not file("made").exists
  - send: {keys: [{text: "${{ key }}"}]}
  - assert: file("made").exists == made and screen contains "Done."
---
id: terminal-takes-a-paste-and-a-resize
steps:
  - stimulus: {entry: terminal}
  - send: {paste: "one\ntwo\nthree"}
  - send: {resize: [12, 20]}
  - assume: len(requests) == 0
  - send: {keys: [Enter]}
  - model: [{say: "Got it.\e[?1049h"}]
  - assert: requests[0].prompt == "one\ntwo\nthree" and screen contains "Got it."
  - send: {keys: [Ctrl+C, Ctrl+C]}
  - assert: exit == 0 and len(terminal_modes) == 0
---
id: terminal-restores-its-modes-on-a-signal
steps:
  - stimulus: {entry: terminal}
  - assume: len(terminal_modes) > 0
  - send: {signal: TERM}
  - wait: not running
  - assert: exit == 143 and len(terminal_modes) == 0
---
id: api-never-streams-and-goes-on-after-an-error
steps:
  - stimulus: {entry: api, prompt: First.}
  - model: [{error: 401}]
  - assert: not has(answer) and stderr contains "HTTP 401"
  - send: Second.
  - assert: answer == "Done." and not has(requests[1].json.stream)
---
id: launcher-keeps-its-time-budget-and-counts-cost
needs: [doc2harness-contract]
steps:
  - stimulus:
      entry: launcher
      prompt: Go.
      with: {budget: {max_wall_seconds: 1}}
      env: {D2A_MODEL_COST: '{"input_cost_per_token": 0.5, "output_cost_per_token": 2}'}
  - model: [{shell: sleep 605, usage: {input: 10, output: 1}}]
  - assert:
      - 'file("../out/status.json").json == {"exit_status": "LimitsExceeded", "cost_usd": 7}'
      - exit == 0 and len(processes) == 0 and changes.created == []
