format: 1
name: hermes
summary: Nous Research's Hermes Agent
protocol: openai-chat
model: mock-model
install: {pip: "hermes-agent[mcp,acp]", version: 0.19.0, python: ">=3.11,<3.14"}   # without `mcp` it ignores MCP servers

quiet:
  env: {HERMES_DISABLE_LAZY_INSTALLS: "1"}
  files:
    ~/.hermes/config.yaml:
      yaml: {security: {tirith_enabled: false}}   # a command scanner that it would download
env:
  OPENAI_API_KEY: "{{ gateway.key }}"
files:
  ~/.hermes/config.yaml:
    yaml:
      model:
        provider: custom
        default: "{{ model }}"
        base_url: "{{ gateway.url }}/v1"
        api_key: ${OPENAI_API_KEY}
        context_length: 128000
      approvals: {mode: manual}               # the default asks a model to judge each risky command

entries:
  headless:
    command: [hermes, chat, --quiet, "{{ args }}", "--query={{ prompt }}"]
  bare:
    command: [hermes]
  terminal:
    io: terminal
    command: [hermes, chat]
    ready: "❯"
    busy: msg=interrupt
    interrupt: [Ctrl+C]
    close: /quit
    approval:                                 # for the commands that it finds dangerous, in `native` mode
      start: '(?m)^╭─+╮\s+│.*Dangerous Command'
      question: '(?s)4\. Deny[^╭]*?╯[^╭]*?to select, Enter to confirm[^╭]*?⚠ ❯\s+─+'
      once: [{text: "1"}]
      always: [{text: "2"}]
      reject: [{text: "4"}]
  acp:
    io: acp
    command: [hermes, acp, "{{ unsupported('over ACP it takes no flags') if args else none }}"]
    modes:
      unrestricted: {env: {HERMES_YOLO_MODE: "1"}, opening: {mode: {session/set_mode: {modeId: dont_ask}}}}

# No `ask`: it asks only about commands that it finds dangerous, and never about a write. No `read-only`: it cannot
# forbid writing without forbidding reading. Only hooks that watch: none can block by its exit code.
modes:
  unrestricted: {args: [--yolo]}
deny:
  shell: {files: {~/.hermes/config.yaml: {yaml: {approvals: {deny: ["{{ pattern | replace('[', '[[]') | replace('?', '[?]') }}"]}}}}}
x-hook: &hook [{command: "{{ command }}"}]
hooks:
  after_tool: {files: {~/.hermes/config.yaml: {yaml: {hooks_auto_accept: true, hooks: {post_tool_call: *hook}}}}}
  on_start: {files: {~/.hermes/config.yaml: {yaml: {hooks_auto_accept: true, hooks: {on_session_start: *hook}}}}}
mcp:
  files:
    ~/.hermes/config.yaml:
      yaml:
        mcp_discovery_timeout: 30             # by default it starts without the servers that take over 1.5 s
        mcp_servers: {"{{ server }}": {command: "{{ command[0] }}", args: "{{ command[1:] }}"}}
mcp_http:
  files:
    ~/.hermes/config.yaml:
      yaml: {mcp_discovery_timeout: 30, mcp_servers: {"{{ server }}": {url: "{{ url }}", headers: "{{ headers }}"}}}
resume: {args: [--continue]}
with:
  model: {args: [--model, "{{ value }}"]}
  max_turns: {args: [--max-turns, "{{ value }}"]}
  retries:                                    # its two counts multiply, so one is 0; the other includes the first try
    env: {HERMES_STREAM_RETRIES: "0"}
    files: {~/.hermes/config.yaml: {yaml: {agent: {api_max_retries: "{{ value + 1 }}"}}}}
  shell_timeout:
    files:
      ~/.hermes/config.yaml:
        yaml: {terminal: {timeout: "{{ value | int if value == value | int else unsupported('it takes whole seconds') }}"}}
  stream_timeout:                             # both are needed: the first alone does not end a wait
    env: {HERMES_STREAM_STALE_TIMEOUT: "{{ value }}", HERMES_STREAM_READ_TIMEOUT: "{{ value }}"}
  context_window:
    files:
      ~/.hermes/config.yaml:
        yaml: {model: {context_length: "{{ value if value >= 64000 else unsupported('the least is 64000') }}"}}
repository: {}
instructions: AGENTS.md
skills: ~/.hermes/skills

# No `fetch`: its web tools work only through a search provider's service.
tools:
  read: {name: read_file, arguments: {path: "{{ path }}"}}
  write: {name: write_file, arguments: {path: "{{ path }}", content: "{{ content }}"}}
  edit: {name: patch, arguments: {mode: replace, path: "{{ path }}", old_string: "{{ old }}", new_string: "{{ new }}"}}
  shell: {name: terminal, arguments: {command: "{{ command }}"}}
  glob: {name: search_files, arguments: {pattern: "{{ pattern }}", target: files}}
  grep: {name: search_files, arguments: {pattern: "{{ pattern }}"}}
  mcp: {name: "{{ ('mcp__' ~ server ~ '__' ~ tool) | replace('-', '_') | replace('.', '_') }}", arguments: "{{ arguments }}"}
  delegate: {name: delegate_task, arguments: {goal: "{{ prompt }}"}}

side_requests:
  title: {when: [{tools: false, system: "^Generate a short, descriptive title"}]}
  compaction: {when: [{tools: false, last: "^You are a summarization agent"}]}
  # It reviews its memory and skills. Unlike the other side requests, this one offers tools.
  review: {when: [{last: "^Review the conversation above and (consider|update)"}]}
  other: {when: [{tools: false}]}
notes: ['^\[System: ']
failure: '"exit_code": -?[1-9]|"error": "[^"]|"success": false|\A(Tool \S+ does not exist|Error)'
