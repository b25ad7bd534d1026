format: 1
name: cline
summary: The Cline CLI
protocol: openai-chat
model: mock-model
install: {npm: cline, version: 3.0.76, node: ">=22.15"}

env:
  CLINE_SESSION_BACKEND_MODE: local           # or a daemon that outlives the session would run the agent
files:
  ~/.cline/data/settings/providers.json:
    json:
      version: 1
      lastUsedProvider: openai-compatible
      providers:
        openai-compatible:
          updatedAt: "2026-01-01T00:00:00Z"
          settings: {provider: openai-compatible, baseUrl: "{{ gateway.url }}/v1", apiKey: "{{ gateway.key }}", model: "{{ model }}"}
quiet:
  env: {CLINE_NO_AUTO_UPDATE: "1", CLINE_TELEMETRY_DISABLED: "1", CLINE_DISABLE_CLINE_PASS_NOTICE: "1"}

entries:
  headless:
    # By default one prompt gets fewer tools, and must end in a call. It takes a single word for a subcommand, so that is piped in.
    command: [cline, --act, "{{ args }}", [--, "{{ prompt if prompt is matching('\\\\S\\\\s+\\\\S') else none }}"]]
    stdin: "{{ none if prompt is matching('\\\\S\\\\s+\\\\S') else prompt }}"
  bare:
    command: [cline]
  terminal:
    io: terminal
    command: [cline]
    ready: \(Tab\)
    busy: esc to cancel
    interrupt: [Escape]
    close: /quit
    approval:
      start: Cline needs permission
      question: '\[y\] Approve +\[n\] Deny(?s:.*)'
      once: [{text: "y"}]
      reject: [{text: "n"}]
    formats: null
  acp:
    io: acp
    command: [cline, --acp]
    env: {CLINE_PROVIDER: openai-compatible, CLINE_API_KEY: "{{ gateway.key }}", CLINE_MODEL: "{{ model }}"}
    files:                                    # here it takes only a model that it knows
      ~/.cline/data/settings/models.json: {json: {version: 1, providers: {openai-compatible: {models: {"{{ model }}": {id: "{{ model }}"}}}}}}
    modes:
      unrestricted: &unrestricted {args: [--auto-approve, "true"]}
      ask: {}
    resume: {}
    formats: null

modes:                                        # `--plan` is not `read-only`, because it runs any command that is not on its short blocklist
  unrestricted: *unrestricted
  ask: {args: [--auto-approve, "false"]}
# No `hooks`: they answer in JSON, and exit code 2 blocks nothing. No `commands`: its workflows have no place for arguments.
mcp:
  files:
    ~/.cline/data/settings/cline_mcp_settings.json:
      json: {mcpServers: {"{{ server }}": {command: "{{ command[0] }}", args: "{{ command[1:] }}", timeout: 60}}}
mcp_http:
  files:
    ~/.cline/data/settings/cline_mcp_settings.json:
      json: {mcpServers: {"{{ server }}": {type: streamableHttp, url: "{{ url }}", headers: "{{ headers }}"}}}
agents:
  files:
    "~/.cline/agents/{{ name }}.yaml":
      text: |
        ---
        name: {{ name | json }}
        description: {{ description | json }}
        ---
        {{ text }}
formats:
  json: {args: [--json]}
with:
  context_window:
    files: {~/.cline/data/settings/providers.json: {json: {providers: {openai-compatible: {settings: {contextWindow: "{{ value }}"}}}}}}
repository:
  other_hooks:
    .cline*/hooks/*: {pattern: .}
    .cline/plugins/*: {pattern: .}
instructions: AGENTS.md
skills: .agents/skills

tools:
  read: {name: read_files, arguments: {files: [{path: "{{ absolute }}"}]}}
  write:
    name: editor
    arguments:
      path: "{{ absolute if current is none else unsupported('its tool cannot replace a file') }}"
      new_text: "{{ unsupported('its tool takes at most 6000 characters') if content | string | length > 6000 else content }}"
  edit: {name: editor, arguments: {path: "{{ absolute }}", old_text: "{{ old }}", new_text: "{{ new }}"}}
  shell: {name: run_commands, arguments: {commands: ["{{ command }}"]}}
  glob: {shell: "rg --files --glob {{ pattern | shell }}"}
  grep: {name: search_codebase, arguments: {queries: ["{{ pattern }}"]}}
  fetch: {name: fetch_web_content, arguments: {requests: [{url: "{{ url }}", prompt: Give the page's text.}]}}
  mcp:
    name: "{{ unsupported('it adds a hash to such a name') if (server ~ tool) is matching('[^\\\\w-]|.{63}') else server }}__{{ tool }}"
    arguments: "{{ arguments }}"
  delegate:                                   # each named subagent is a tool of its own
    name: >-
      {{ unsupported('it asks before it starts a subagent') if asks
         else 'subagent_' ~ agent | lower | replace('-', '_') if agent else 'spawn_agent' }}
    arguments: "{{ {'prompt': prompt} if agent else {'systemPrompt': 'You do one task.', 'task': prompt} }}"

side_requests:
  compaction: {when: [{tools: false, last: Summarize this session for continuation}]}
  other: {when: [{tools: false}]}
failure: '\A\{"error":|"success":false\}\]?\z|"isError":true\}\z'
