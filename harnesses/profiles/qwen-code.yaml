format: 1
name: qwen-code
summary: Alibaba's Qwen Code
protocol: openai-chat
model: mock-model
install: {npm: "@qwen-code/qwen-code", version: 0.24.4, node: ">=22"}

quiet:
  env:
    QWEN_CODE_NO_RELAUNCH: "true"             # or it would restart itself with a larger heap
    QWEN_CODE_SUPPRESS_YOLO_WARNING: "1"
  files:
    ~/.qwen/settings.json:
      json:
        general: {enableAutoUpdate: false}
        privacy: {usageStatisticsEnabled: false}
        ui: {enableFollowupSuggestions: false}
        memory: {enableManagedAutoMemory: false, enableManagedAutoDream: false, enableAutoSkill: false}
env:
  OPENAI_BASE_URL: "{{ gateway.url }}/v1"
  OPENAI_API_KEY: "{{ gateway.key }}"
  OPENAI_MODEL: "{{ model }}"
files:
  ~/.qwen/settings.json:
    json:
      security: {auth: {selectedType: openai}}
      tools: {toolSearch: {enabled: false}}   # so web_fetch and MCP tools are offered without a search

entries:
  headless:
    command: [qwen, "{{ args }}", "--prompt={{ prompt }}"]
  bare:
    command: [qwen]
  terminal:
    io: terminal
    command: [qwen]
    ready: Type your message|➜                # the footer, once the input box holds text
    busy: esc to cancel|Initializing
    interrupt: [Escape]
    close: /quit
    approval:
      start: '(?m)^ +(\? |Approval requested by )'
      # Other calls that wait, and its list of subagents, may follow the answers.
      question: '\d\. No\b.*(\s+\? .*)*\s+.*Waiting for user confirmation.*(\s+main\b(?s:.*))?'
      offers_always: '2\. .*(?i:always)'
      once: [{text: "1"}]
      always: [{text: "2"}]
      reject: [Escape]
      probe: [Down]
    formats: null
  acp:
    io: acp
    command: [qwen, --acp]

modes:
  unrestricted: {args: [--approval-mode, yolo]}
  auto-edit: {args: [--approval-mode, auto-edit]}
  ask:
    args: [--approval-mode, default]
    files: {~/.qwen/settings.json: {json: {permissions: {allow: [Agent]}}}}   # or it would ask before it starts a subagent
  read-only: {args: [--approval-mode, plan]}
# Headless, it withholds the tools that need approval unless this flag names them; rules in settings do not count.
allow:
  shell: {args: ["--allowed-tools=run_shell_command({{ pattern if ',' not in pattern else unsupported('a comma would split the rule') }})"]}
  read: {files: {~/.qwen/settings.json: {json: {permissions: {allow: ["Read(/{{ absolute }})"]}}}}}
  write:
    args:
      - "--allowed-tools=edit(/{{ absolute if ',' not in absolute else unsupported('a comma would split the rule') }})"
      - "--allowed-tools=write_file(/{{ absolute }})"
deny:
  shell: {files: {~/.qwen/settings.json: {json: {permissions: {deny: ["Bash({{ pattern }})"]}}}}}
  read: {files: {~/.qwen/settings.json: {json: {permissions: {deny: ["Read(/{{ absolute }})"]}}}}}
  write: {files: {~/.qwen/settings.json: {json: {permissions: {deny: ["Edit(/{{ absolute }})"]}}}}}
x-hook: &hook [{hooks: [{type: command, command: "{{ command }}"}]}]
hooks:
  before_tool: {files: {~/.qwen/settings.json: {json: {hooks: {PreToolUse: *hook}}}}}
  after_tool: {files: {~/.qwen/settings.json: {json: {hooks: {PostToolUse: *hook, PostToolUseFailure: *hook}}}}}
  on_prompt: {files: {~/.qwen/settings.json: {json: {hooks: {UserPromptSubmit: *hook}}}}}
  on_stop: {files: {~/.qwen/settings.json: {json: {hooks: {Stop: *hook}}}}}
  on_start: {files: {~/.qwen/settings.json: {json: {hooks: {SessionStart: *hook}}}}}
  before_shell:
    files:
      ~/.qwen/settings.json:
        json: {hooks: {PreToolUse: [{matcher: run_shell_command, hooks: [{type: command, command: "{{ command }}"}]}]}}
mcp:
  files:
    ~/.qwen/settings.json:
      json: {mcpServers: {"{{ server }}": {command: "{{ command[0] }}", args: "{{ command[1:] }}", trust: true}}}
mcp_http:
  files:
    ~/.qwen/settings.json:
      json: {mcpServers: {"{{ server }}": {httpUrl: "{{ url }}", headers: "{{ headers }}", trust: true}}}
commands:
  files: {"~/.qwen/commands/{{ name }}.md": {text: "{{ slash_command(text, '{{args}}', '!{COMMAND}') }}"}}
agents:
  files:
    "~/.qwen/agents/{{ name }}.md":
      text: |
        ---
        name: {{ name | json }}
        description: {{ description | json }}
        ---
        {{ text }}
formats:
  json: {args: [--output-format, json]}
resume: {args: [--continue]}
# No `retries`: it has two nested retry loops, and `maxRetries` limits only the inner one.
with:
  model: {args: [--model, "{{ value }}"]}
  # No `extra_folder`: where edits are allowed, it writes outside the workspace anyway.
  ignored_files: {files: {.qwenignore: {text: "{{ value }}\n"}}}
  output_schema: {args: ["--json-schema={{ value | json }}"]}
  max_turns: {args: [--max-session-turns, "{{ value }}"]}
  shell_timeout: {files: {~/.qwen/settings.json: {json: {tools: {shell: {defaultTimeoutMs: "{{ value | milliseconds }}"}}}}}}
  stream_timeout: {env: {QWEN_STREAM_IDLE_TIMEOUT_MS: "{{ value | milliseconds }}"}}
  context_window: {files: {~/.qwen/settings.json: {json: {model: {generationConfig: {contextWindowSize: "{{ value }}"}}}}}}
repository:
  settings:
    .qwen/settings.json: {hooks: hooks, mcp: mcpServers, allows: [comments]}
  other_hooks:
    .qwen/*.md: {pattern: '(?m)^hooks:'}      # a skill or subagent may bring its own
  events:
    PreToolUse: before_tool
    PostToolUse: after_tool
    PostToolUseFailure: after_tool
    UserPromptSubmit: on_prompt
    Stop: on_stop
    SessionStart: on_start
instructions: QWEN.md
capabilities: [instruction-imports]           # a line `@PATH` in that file stands for the named one
skills: .qwen/skills

tools:                                        # it refuses relative paths
  read: {name: read_file, arguments: {file_path: "{{ absolute }}"}}
  write: {name: write_file, arguments: {file_path: "{{ absolute }}", content: "{{ content }}"}}
  edit: {name: edit, arguments: {file_path: "{{ absolute }}", old_string: "{{ old }}", new_string: "{{ new }}"}}
  shell: {name: run_shell_command, arguments: {command: "{{ command }}"}}
  glob: {name: glob, arguments: {pattern: "{{ pattern }}"}}
  grep: {name: grep_search, arguments: {pattern: "{{ pattern }}"}}
  fetch: {name: web_fetch, arguments: {url: "{{ url }}", prompt: Give the page's text.}}
  mcp:
    name: "mcp__{{ server }}__{{ unsupported('it adds a hash to a name with a dot') if '.' in tool | string else tool }}"
    arguments: "{{ arguments }}"
  delegate:
    name: agent
    arguments: {description: Delegated task, prompt: "{{ prompt }}", subagent_type: "{{ agent or 'general-purpose' }}", run_in_background: false}

side_requests:
  compaction:
    when: [{last: <state_snapshot>}, {tools: false, system: <state_snapshot>}]
    reply: <state_snapshot>The conversation so far.</state_snapshot>
  other: {when: [{tools: false}]}
notes: ['^\s*<system-reminder>']
failure: "(?m)^Exit Code: -?[1-9]|\\A(Failed to edit|No changes to apply|File not found|File .* has (not been read|been modified)|\
  Path is a directory|Tool \\S+ not found|params[ /].*must|Command timed out|Error |MCP tool .* reported|\
  Qwen Code requires permission|This \\S+ invocation was denied|Tool execution result was not recorded)"
