summary: The hook that the init skill suggests records Claude Code's calls, with their outcomes.
needs: [harness-claude-code]
steps:
  - use: bench
  - seed:
      run: bench session init --skills && sed -n '/^{"hooks"/,/^}}/p' .claude/skills/harness-init/SKILL.md > .claude/settings.json
  - stimulus: Run two commands.
  - model:
      - shell: echo 0 failed
      - shell: exit 3
  - let:
      logged: file("agent_logs/tool_calls.json").json
  - assert: '[[call.step, call.tool, call.success] for call in logged] == [[0, "Bash", true], [0, "Bash", false]]'
