name: puppet
summary: A harness that runs its prompt as Python, so that a scenario can make it misbehave in any way.
protocol: openai-chat
root: .
env:
  MODEL_URL: "{{ gateway.url }}"
  MODEL_KEY: "{{ gateway.key }}"
entries:
  headless:
    command: [python3, -I, -S, -u, "{{ dirs.harness }}/puppet.py", "{{ prompt }}"]
  terminal:
    io: terminal
    command: [python3, -I, -S, -u, "{{ dirs.harness }}/puppet.py", "repl()"]
    ready: 'ready>\s*\z'
    interrupt: [Ctrl+C]
    enter_delay: 0ms
  lines:
    io: lines
    command: [python3, -I, -S, -u, "{{ dirs.harness }}/puppet.py", "lines()"]
  absent:
    command: [/no/such/program, "{{ prompt }}"]
modes:
  unrestricted: {}
  read-only: {env: {READ_ONLY: "1"}}
  ask: {}                                      # claims a mode, and does nothing about it
deny:
  shell: {files: {~/rules.json: {json: {deny: ["{{ pattern }}"]}}}}
hooks:
  before_tool: {env: {HOOK: "{{ command }}"}}
tools:
  shell: {name: sh, arguments: {command: "{{ command }}"}}
  read: {shell: "cat {{ path | shell }}"}
  write: {shell: "printf %s {{ content | shell }} > {{ path | shell }}"}
  delegate: {name: helper, arguments: {task: "{{ prompt }}", kind: "{{ agent or 'general' }}"}}
side_requests:
  title: {when: [{tools: false}], reply: A title}
owns: [.puppet]
timing: {settle: 50ms, first_request: 300ms, never_asked: 1s}
