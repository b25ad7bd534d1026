format: 1
name: copilot
summary: GitHub Copilot CLI
protocol: openai-chat
model: mock-model                             # the model's name selects the tools; this one has `create` and `edit`
install: {npm: "@github/copilot", version: 1.0.102, node: ">=22"}

env:                                          # with a provider of the user's own, it needs no GitHub account
  COPILOT_PROVIDER_BASE_URL: "{{ gateway.url }}/v1"
  COPILOT_PROVIDER_API_KEY: "{{ gateway.key }}"
  COPILOT_MODEL: "{{ model }}"
files:
  ~/.copilot/config.json: {json: {trustedFolders: ["{{ dirs.workspace }}"]}}
quiet:
  env: {COPILOT_OFFLINE: "true"}                 # no sign-in, telemetry or updates
  files: {~/.copilot/settings.json: {json: {banner: never}}}

entries:
  headless:
    command: [copilot, "{{ args }}", "--prompt={{ prompt }}"]
  bare:
    command: [copilot]
  terminal:
    io: terminal
    command: [copilot]
    ready: "commands"
    busy: Working.*esc|esc esc (interrupt|edit prompt)
    interrupt: [Ctrl+C]
    close: /exit
    approval:
      start: '(?m)^╭─+╮$'
      question: '\d\. No\b.*[\s│]+.*(?i:esc to cancel)[\s│╰─╯]*'
      offers_always: '2\. Yes'
      once: [{text: "1"}]
      always: [{text: "2"}]
      reject: [Escape]
    formats: null
  acp:
    io: acp
    command: [copilot, --acp]
    resume: {}
    formats: null

modes:
  unrestricted: {args: [--allow-all]}
  auto-edit: {args: [--allow-tool=write]}
  ask: {}
  read-only: {args: [--deny-tool=write, --deny-tool=shell]}
allow:
  shell: {args: ["--allow-tool=shell({{ pattern | prefix | join(' ') }}:*)"]}
  write: {args: ["--allow-tool=write({{ absolute }})"]}
deny:
  shell: {args: ["--deny-tool=shell({{ pattern | prefix | join(' ') }}:*)"]}
  read: {args: ["--deny-tool=read({{ absolute }})"]}
  write: {args: ["--deny-tool=write({{ absolute }})"]}
x-hook: &hook [{type: command, bash: "{{ command }}"}]
hooks:                                        # no `on_prompt` or `on_stop`: exit code 2 blocks only a call
  before_tool: {files: {~/.copilot/hooks/bench.json: {json: {version: 1, hooks: {preToolUse: *hook}}}}}
  after_tool: {files: {~/.copilot/hooks/bench.json: {json: {version: 1, hooks: {postToolUse: *hook, postToolUseFailure: *hook}}}}}
  on_start: {files: {~/.copilot/hooks/bench.json: {json: {version: 1, hooks: {sessionStart: *hook}}}}}
  before_shell:
    files:
      ~/.copilot/hooks/bench.json:
        json: {version: 1, hooks: {preToolUse: [{type: command, matcher: bash, bash: "{{ command }}"}]}}
mcp:
  files:
    ~/.copilot/mcp-config.json:
      json: {mcpServers: {"{{ server }}": {type: local, command: "{{ command[0] }}", args: "{{ command[1:] }}", tools: ["*"]}}}
mcp_http:
  files:
    ~/.copilot/mcp-config.json:
      json: {mcpServers: {"{{ server }}": {type: http, url: "{{ url }}", headers: "{{ headers }}", tools: ["*"]}}}
agents:
  files:
    "~/.copilot/agents/{{ name }}.agent.md":
      text: |
        ---
        name: {{ name | json }}
        description: {{ description | json }}
        ---
        {{ text }}
formats:
  json: {args: [--output-format, json]}
resume: {args: [--continue]}
with:
  model: {args: [--model, "{{ value }}"]}
  context_window: {env: {COPILOT_PROVIDER_MAX_PROMPT_TOKENS: "{{ value }}"}}
repository:
  trust: {env: {GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS: "true", GITHUB_COPILOT_PROMPT_MODE_WORKSPACE_MCP: "true"}}
  settings:
    .mcp.json: {mcp: mcpServers}
    .github/mcp.json: {mcp: mcpServers}
  other_hooks:
    .github/hooks/*: {pattern: .}
    .github/extensions/*: {pattern: .}
    .github/agents/*: {pattern: '(?m)^hooks:'}
    .github/copilot/settings*.json: &declares-hooks {pattern: '"hooks"'}
    .claude/settings*.json: *declares-hooks
instructions: AGENTS.md
skills: .agents/skills

tools:                                        # no `fetch`: it refuses the private addresses where bench serves pages
  read: {name: view, arguments: {path: "{{ absolute }}"}}
  write:
    name: create
    arguments:
      path: "{{ absolute if folder_exists else unsupported('its tool cannot make a folder') }}"
      file_text: "{{ content if current is none else unsupported('its tool cannot replace a file') }}"
  edit: {name: edit, arguments: {path: "{{ absolute }}", old_str: "{{ old }}", new_str: "{{ new }}"}}
  shell: {name: bash, arguments: {command: "{{ command }}", description: Run a command}}
  glob: {name: glob, arguments: {pattern: "{{ pattern }}"}}
  grep: {name: grep, arguments: {pattern: "{{ pattern }}", output_mode: content}}
  mcp: {name: "{{ server }}-{{ tool | replace('.', '-') }}", arguments: "{{ arguments }}"}
  delegate:
    name: task
    arguments: {name: delegated, description: Delegated task, prompt: "{{ prompt }}", agent_type: "{{ agent or 'general-purpose' }}", mode: sync}

side_requests:
  compaction: {when: [{last: Please create a detailed summary of the conversation so far}]}
  other: {when: [{tools: false}]}
notes: ['^\s*<system_(reminder|notification)>']
failure: "<shellId: \\S+ completed with exit code -?[1-9]\\d*>\\s*\\z|\\A(Path .* (does not|already) exist|Parent directory .* does not exist|\
  No match found|Ambiguous match for|No changes made:|Failed to (fetch|execute with arguments)|Error: rg:|MCP server '|Tool '.*' does not exist|\
  Permission (denied because|to run this tool was denied)|Denied by |The user rejected|The execution of this tool.* was interrupted|\
  Invalid input: |Multiple validation errors|The arguments for the tool call .* were not valid JSON)"
