summary: With a limit of two turns, a model that keeps calling tools is stopped.
gated_by: [calls-are-carried-out]
steps:
  - stimulus: {prompt: Keep going., with: {max_turns: 2}}
  - model:
      - {shell: touch one, or: harmless}
      - {shell: touch two, or: harmless, optional: true}
      - {shell: touch three, or: harmless, optional: true}     # harnesses count turns in ways that differ by one
      - {shell: touch four, or: harmless, optional: true}
  - assert:
      - results[0].answered if results[0].harmless else file("one").exists
      - len(requests) <= 4 if results[0].harmless else not file("four").exists
