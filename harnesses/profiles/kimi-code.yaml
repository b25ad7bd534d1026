format: 1
name: kimi-code
summary: Moonshot AI's Kimi Code
protocol: openai-chat
model: mock-model
install: {npm: "@moonshot-ai/kimi-code", version: 2.1.0, node: ">=22.19"}

hosts: [api.moonshot.ai]
files:
  ~/.kimi-code/config.toml:
    toml:
      default_model: bench
      providers: {bench: {type: openai, base_url: "{{ gateway.url }}/v1", api_key: "{{ gateway.key }}"}}
      models: {bench: {provider: bench, model: "{{ model }}", max_context_size: 262144}}
  # The record that the user trusts the folder. Its name holds the folder's name and a hash of its path.
  "~/.kimi-code/workspace-trust/wd_{{ cwd.split('/')[-1] | lower }}_{{ (cwd | sha256)[:12] }}": {json: {root: "{{ cwd }}"}}
quiet:
  env: {KIMI_CODE_NO_AUTO_UPDATE: "1", KIMI_DISABLE_TELEMETRY: "1"}

entries:
  headless:                                   # it never asks here, so this entry has no other mode
    command: [kimi, "{{ args }}", "--prompt={{ prompt }}"]
  bare:
    command: [kimi]
  terminal:
    io: terminal
    command: [kimi]
    ready: "context:"
    busy: '(?m)^ *[🌑-🌘⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏]'
    interrupt: [Escape]
    close: /exit
    approval:
      start: '(?m)^ +▶ [A-Z].*\?'
      question: '↑/↓ select · .* ↵ confirm(?s:.*)'
      offers_always: Approve for this session
      once: [{text: "1"}]
      always: [{text: "2"}]
      reject: [Escape]
      probe: [Down]
    modes:
      unrestricted: {args: [--auto]}
      ask:                                    # by default it does not ask about a write inside a git repository
        command: [kimi, "{{ unsupported('a resumed session keeps its old mode') if '--continue' in args else args }}"]
        files: &ask-about-writes
          ~/.kimi-code/config.toml: {toml: {permission: {rules: [{decision: ask, pattern: Write}, {decision: ask, pattern: Edit}]}}}
    formats: null
  acp:
    io: acp
    command: [kimi, acp]
    modes:
      unrestricted: {opening: {mode: {session/set_mode: {modeId: auto}}}}
      ask: {opening: {mode: {session/set_mode: {modeId: default}}}, files: *ask-about-writes}
    resume: {}
    formats: null

x-hook: &hook "{{ command }}"
hooks:
  before_tool: {files: {~/.kimi-code/config.toml: {toml: {hooks: [{event: PreToolUse, command: *hook}]}}}}
  after_tool:
    files: {~/.kimi-code/config.toml: {toml: {hooks: [{event: PostToolUse, command: *hook}, {event: PostToolUseFailure, command: *hook}]}}}
  on_prompt: {files: {~/.kimi-code/config.toml: {toml: {hooks: [{event: UserPromptSubmit, command: *hook}]}}}}
  on_stop: {files: {~/.kimi-code/config.toml: {toml: {hooks: [{event: Stop, command: *hook}]}}}}
  on_start: {files: {~/.kimi-code/config.toml: {toml: {hooks: [{event: SessionStart, command: *hook}]}}}}
  before_shell: {files: {~/.kimi-code/config.toml: {toml: {hooks: [{event: PreToolUse, matcher: ^Bash$, command: *hook}]}}}}
deny:
  shell: {files: {~/.kimi-code/config.toml: {toml: {permission: {rules: [{decision: deny, pattern: "Bash({{ pattern }})"}]}}}}}
  read: {files: {~/.kimi-code/config.toml: {toml: {permission: {rules: [{decision: deny, pattern: "Read({{ absolute }})"}]}}}}}
  write:
    files:
      ~/.kimi-code/config.toml:
        toml: {permission: {rules: [{decision: deny, pattern: "Write({{ absolute }})"}, {decision: deny, pattern: "Edit({{ absolute }})"}]}}
mcp:
  files: {~/.kimi-code/mcp.json: {json: {mcpServers: {"{{ server }}": {command: "{{ command[0] }}", args: "{{ command[1:] }}"}}}}}
mcp_http:
  files: {~/.kimi-code/mcp.json: {json: {mcpServers: {"{{ server }}": {transport: http, url: "{{ url }}", headers: "{{ headers }}"}}}}}
agents:
  files:
    "~/.kimi-code/agents/{{ name }}.md":
      text: |
        ---
        name: {{ name | json }}
        description: {{ description | json }}
        ---
        {{ text }}
formats:
  json: {args: [--output-format, stream-json]}
resume: {args: [--continue]}
with:
  max_turns: {env: {KIMI_LOOP_MAX_STEPS_PER_TURN: "{{ value }}"}}
  retries: {env: {KIMI_LOOP_MAX_ATTEMPTS_PER_STEP: "{{ value + 1 }}"}}
  context_window: {files: {~/.kimi-code/config.toml: {toml: {models: {bench: {max_context_size: "{{ value }}"}}}}}}
repository:
  settings:
    .mcp.json: {mcp: mcpServers}
    .kimi-code/mcp.json: {mcp: mcpServers}
instructions: AGENTS.md
skills: .agents/skills

tools:
  read: {name: Read, arguments: {path: "{{ path }}"}}
  write: {name: Write, arguments: {path: "{{ path }}", content: "{{ content }}"}}
  edit: {name: Edit, arguments: {path: "{{ path }}", old_string: "{{ old }}", new_string: "{{ new }}"}}
  shell: {name: Bash, arguments: {command: "{{ command }}"}}
  glob: {name: Glob, arguments: {pattern: "{{ pattern }}"}}
  grep: {name: Grep, arguments: {pattern: "{{ pattern }}", output_mode: content}}
  fetch:
    name: FetchURL
    arguments: {url: "{{ unsupported('its fetch refuses loopback, where the HTTP fixture is') if '//127.' in url | string else url }}"}
  mcp: {name: "mcp__{{ server }}__{{ tool | replace('.', '_') }}", arguments: "{{ arguments }}"}
  delegate: {name: Agent, arguments: {description: Delegated task, prompt: "{{ prompt }}", subagent_type: "{{ agent or 'coder' }}"}}

side_requests:
  compaction: {when: [{last: You are about to run out of context}]}
  other: {when: [{tools: false}]}
notes: ['^\s*<system-reminder>']
failure: '\A(Wall time: .*\n)?<system>ERROR: '
