name: agent
summary: The harness of the stored samples. A change to this folder would keep them from being resumed.
protocol: openai-chat
root: .
env:
  MODEL_URL: "{{ gateway.url }}"
entries:
  headless:
    command: [/usr/bin/env, python3, -I, -S, "{{ dirs.harness }}/agent.py", "{{ prompt }}"]
modes:
  unrestricted: {}
tools:
  shell: {name: sh, arguments: {command: "{{ command }}"}}
