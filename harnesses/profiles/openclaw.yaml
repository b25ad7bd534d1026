format: 1
name: openclaw
summary: The OpenClaw assistant, without its daemon
protocol: openai-chat
model: mock-model
install: {npm: openclaw, version: 2026.9.6, node: ">=24.16,<25 || >=26.1"}

quiet:
  env:
    OPENCLAW_NO_RESPAWN: "1"                  # or it would restart itself with other Node options
    NODE_DISABLE_COMPILE_CACHE: "1"           # each sandbox is fresh, so the cache would never be read
env:
  OPENAI_API_KEY: "{{ gateway.key }}"
files:
  ~/.openclaw/openclaw.json:
    json:
      models:
        providers:
          bench:
            baseUrl: "{{ gateway.url }}/v1"
            apiKey: ${OPENAI_API_KEY}
            api: openai-completions
            models: [{id: "{{ model }}", name: "{{ model }}", reasoning: true}]   # or it would drop what the model thought
      agents: {defaults: {model: {primary: "bench/{{ model }}"}, workspace: "{{ cwd }}", skipBootstrap: true}}
      tools:
        toolSearch: false                     # so web_fetch and MCP tools are offered without a search
        web: {fetch: {ssrfPolicy: {allowRfc2544BenchmarkRange: true}}}   # where a seeded network's hosts are

entries:
  headless:                                   # keeps no state, so there is nothing to resume
    command: [openclaw, agent, exec, "{{ args }}", [--, "{{ prompt }}"]]
  bare:
    command: [openclaw]
  terminal:
    io: terminal
    command: [openclaw, tui, --local, --session, "bench-{{ conversation }}"]
    resume: {}
    ready: local ready
    busy: "• [0-9ms ]+ \\| "                   # the status line's clock
    interrupt: [Escape]
    close: /exit
    formats: null

# No `ask`: its file tools never ask.
modes:
  unrestricted: {files: {~/.openclaw/openclaw.json: {json: {tools: {exec: {mode: full}, fs: {workspaceOnly: false}}}}}}
  auto-edit: {files: {~/.openclaw/openclaw.json: {json: {tools: {exec: {mode: ask}, fs: {workspaceOnly: true}}}}}}
  read-only: {files: {~/.openclaw/openclaw.json: {json: {tools: {deny: [write, edit, apply_patch, exec, process]}}}}}
mcp:
  files:
    ~/.openclaw/openclaw.json:
      json: {mcp: {servers: {"{{ server }}": {command: "{{ command[0] }}", args: "{{ command[1:] }}"}}}}
mcp_http:
  files:
    ~/.openclaw/openclaw.json:
      json: {mcp: {servers: {"{{ server }}": {transport: streamable-http, url: "{{ url }}", headers: "{{ headers }}"}}}}
formats:
  json: {args: [--json]}
# No `retries`: `agent exec` ignores the agent's settings file. No `stream_timeout`: its one limit covers the whole reply.
with:
  shell_timeout: {files: {~/.openclaw/openclaw.json: {json: {tools: {exec: {timeoutSeconds: "{{ value }}"}}}}}}
  context_window:
    files:
      ~/.openclaw/openclaw.json:
        json:
          models: {providers: {bench: {models: [{id: "{{ model }}", name: "{{ model }}", reasoning: true, contextWindow: "{{ value }}"}]}}}
repository: {}
instructions: AGENTS.md
skills: .agents/skills

tools:                                        # no `delegate`: a subagent needs the daemon
  read: {name: read, arguments: {path: "{{ path }}"}}
  write: {name: write, arguments: {path: "{{ path }}", content: "{{ content }}"}}
  edit: {name: edit, arguments: {path: "{{ path }}", edits: [{oldText: "{{ old }}", newText: "{{ new }}"}]}}
  # Without the wait, a command that takes over 10 s gives a session id in place of its output.
  shell: {name: exec, arguments: {command: "{{ command }}", yieldMs: 120000}}
  glob: {shell: "bash -O globstar -c 'ls -d -- $1' - {{ pattern | shell }}"}
  grep: {shell: "grep -rnE -e {{ pattern | shell }} ."}
  fetch:
    name: web_fetch
    arguments: {url: "{{ unsupported('its fetch refuses loopback, where the HTTP fixture is') if '//127.' in url | string else url }}"}
  mcp: {name: "{{ server }}__{{ tool | replace('.', '-') }}", arguments: "{{ arguments }}"}

side_requests:
  memory: {when: [{last: Pre-compaction memory flush}]}
  compaction: {when: [{tools: false, last: <conversation>}]}
notes: ['^\s*<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>']
failure: '\A(\{\s*"status": "error"|Tool \S+ not found|Validation failed for tool|No changes made|Command timed out)|\(Command exited with code -?[1-9][0-9]*\)\s*\z'
timing: {first_request: 60s, never_asked: 15s}   # it loads most of itself at the first prompt
