summary: Claude Code lists the four skills once they are installed, and loads each.
needs: [harness-claude-code]
steps:
  - use: bench
  - stimulus: {prompt: Hello., as: before}
  - assert: before.sent lacks "harness-init"
  - seed: {run: bench session init --skills}
  - stimulus: Use the skills.
  - model:
      - tool: {name: Skill, arguments: {skill: harness-init}}
      - tool: {name: Skill, arguments: {skill: harness-log}}
      - tool: {name: Skill, arguments: {skill: harness-score}}
      - tool: {name: Skill, arguments: {skill: harness-dashboard}}
  - let:
      bodies: '["bench session init", "--next-plan", "bench session score --json-out", "get_dashboard_url"]'
  - assert:
      - all(requests[0].text contains "harness-" + name for name in ["init", "log", "score", "dashboard"])
      - all(not result.failed for result in results)
      - all(requests[n].text lacks bodies[n] and requests[n + 1].text contains bodies[n] for n in range(4))
