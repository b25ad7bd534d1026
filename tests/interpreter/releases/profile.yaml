name: agent
protocol: openai-chat
install: {pip: agent, version: "2"}
root: agent
env: {URL: "{{ gateway.url }}/v1/chat/completions", KEY: "{{ gateway.key }}"}
entries:
  headless: {command: [python3, -I, -S, "{{ dirs.harness }}/agent.py", "{{ version }}", "{{ prompt }}"]}
  bare: {command: [python3, -I, -S, "{{ dirs.harness }}/agent.py", "{{ version }}"]}
modes:
  unrestricted: {}
  ask: {args: [--careful]}
  read-only: {args: [--no-tools]}
deny: {shell: {args: [--careful]}}
with: {retries: {args: [--careful]}}
resume: {args: [--careful]}
mcp: {args: [--careful]}
tools:
  shell: {name: sh, arguments: {command: "{{ command }}"}}
  delegate: {name: helper, arguments: {prompt: "{{ prompt }}"}}
failure: ^Error
