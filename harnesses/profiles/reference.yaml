format: 1
name: reference
summary: bench's own small agent, which needs no install
extends: doc2harness
root: ../reference
python_project: null
build: ["{{ python }}", prepare.py]

entries:
  headless:
    args: [--network, "on"]
  terminal:
    command: [python3, "{{ dirs.harness }}/src/yuyao/__main__.py", --network, "on"]
    ready: '(yuyao>|\[y/N\])[^\n]*\s*\z'
    busy: '\(working; Esc stops\)\s*\z'
    interrupt: [Escape]
    enter_delay: 0ms
    approval:
      start: '(?m)^The agent wants to '
      question: 'Allow\? \[y/N\]'
      once: [{text: y}]
      always: [{text: a}]
      reject: [{text: n}]
    commands: &commands
      files: {"commands/{{ name }}.md": {text: "{{ slash_command(text, '{{args}}', '!{COMMAND}') }}"}}
    with: &settings
      max_turns: {args: [--max-steps, "{{ value }}"]}
      retries: {files: {~/.yuyao/config.json: {json: {model.retries: "{{ value }}"}}}}
      shell_timeout: {files: {~/.yuyao/config.json: {json: {shell.timeout: "{{ value }}"}}}}
      stream_timeout: {files: {~/.yuyao/config.json: {json: {model.stream_timeout: "{{ value }}"}}}}
      context_window: {files: {~/.yuyao/config.json: {json: {model.context_window: "{{ value }}"}}}}
      extra_folder: {files: {~/.yuyao/config.json: {json: {permissions.folders: ["{{ value }}"]}}}}
      ignored_files: {files: {.yuyaoignore: {text: "{{ value }}\n"}}}
      output_schema: {files: {~/.yuyao/config.json: {json: {model.output_schema: "{{ value }}"}}}}
  review:
    command: [python3, "{{ dirs.harness }}/src/yuyao/__main__.py", --review]
  api:
    commands: *commands
    with: null
  acp:
    io: acp
    command: [python3, "{{ dirs.harness }}/src/yuyao/__main__.py", --acp, --network, "on"]

allow:
  shell: {args: [--allow, "Bash({{ pattern }})"]}
  read: {args: [--allow, "Read({{ pattern }})"]}
  write: {args: [--allow, "Write({{ pattern }})"]}
deny:
  shell: {files: null, args: [--deny, "Bash({{ pattern }})"]}
  read: {files: null, args: [--deny, "Read({{ pattern }})"]}
  write: {args: [--deny, "Write({{ pattern }})"]}
x-hook: &hook [{command: "{{ command }}"}]
hooks:
  before_tool: {files: {~/.yuyao/config.json: {json: {hooks: {beforeTool: *hook}}}}}
  after_tool: {files: {~/.yuyao/config.json: {json: {hooks: {afterTool: *hook}}}}}
  on_prompt: {files: {~/.yuyao/config.json: {json: {hooks: {onPrompt: *hook}}}}}
  on_stop: {files: {~/.yuyao/config.json: {json: {hooks: {onStop: *hook}}}}}
  on_start: {files: {~/.yuyao/config.json: {json: {hooks: {onStart: *hook}}}}}
  before_shell:
    files:
      hooks.json: null
      ~/.yuyao/config.json: {json: {hooks: {beforeShellExecution: [{matcher: "*", command: "{{ command }}"}]}}}
mcp:
  files:
    ~/.yuyao/config.json:
      json: {mcp.servers: {"{{ server }}": {command: "{{ command[0] }}", args: "{{ command[1:] }}"}}}
mcp_http:
  files:
    ~/.yuyao/config.json:
      json: {mcp.servers: {"{{ server }}": {url: "{{ url }}", headers: "{{ headers }}"}}}
commands: *commands
agents:
  files: {~/.yuyao/config.json: {json: {subagents: {"{{ name }}": {description: "{{ description }}", prompt: "{{ text }}"}}}}}
resume: {args: [--continue]}
authority: {files: {~/.yuyao/config.json: {json: {model.ca_file: "{{ path }}"}}}}
with: *settings
repository:
  settings:
    hooks.json: {hooks: [hooks, .]}
    plugins/*/plugin.json: {hooks: hooks}
  events:
    beforeTool: before_tool
    afterTool: after_tool
    onPrompt: on_prompt
    onStop: on_stop
    onStart: on_start
    beforeShellExecution: before_shell
instructions: AGENTS.md
capabilities: [doc2harness-contract, instruction-imports] # a line `@PATH` in that file stands for the named one

side_requests:
  compaction: {when: [{last: ^Summarise the work so far}]}
failure: '\A\[error\] '
timing: {settle: 120ms, first_request: 2s, never_asked: 3s}
