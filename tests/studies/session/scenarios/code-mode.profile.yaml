name: codex-code-mode
extends: codex
model: gpt-6-sol                              # Codex gives this model one tool, which takes JavaScript
tools:
  exec: {name: exec, input: "{{ code }}"}
