format: 1
name: pi
summary: The pi coding agent
protocol: openai-chat
model: mock-model
install: {npm: "@earendil-works/pi-coding-agent", version: 1.10.0, node: ">=22.19"}
versions:
  "<0.74":                                    # before the package was renamed
    install: {npm: "@mariozechner/pi-coding-agent", node: ">=20.6"}
  ">=0.79.1":
    files: {~/.pi/agent/settings.json: {json: {defaultProjectTrust: always}}}
  ">=0.99":
    modes:
      unrestricted: {args: [--tools, "read,write,edit,bash,grep,find,ls,mcp__*"]}
    mcp:
      files:
        ~/.pi/agent/mcp.json:
          json: {mcpServers: {"{{ server }}": {command: "{{ command[0] }}", args: "{{ command[1:] }}", exposure: direct}}}
    mcp_http:
      files:
        ~/.pi/agent/mcp.json:
          json: {mcpServers: {"{{ server }}": {url: "{{ url }}", headers: "{{ headers }}", exposure: direct}}}
    tools:
      mcp: {name: "{{ ('mcp__' ~ server ~ '__' ~ tool) | replace('-', '_') | replace('.', '_') }}", arguments: "{{ arguments }}"}

quiet:
  env: {PI_OFFLINE: "1"}
files:
  ~/.pi/agent/models.json:
    json:
      providers:
        bench: {baseUrl: "{{ gateway.url }}/v1", api: openai-completions, apiKey: "{{ gateway.key }}", models: [{id: "{{ model }}"}]}
  ~/.pi/agent/settings.json:
    json: {defaultProvider: bench, defaultModel: "{{ model }}"}

entries:
  headless:
    # It has no `--`, and takes a leading `-` for a flag and a leading `@` for a file. Such a prompt goes to stdin.
    command: [pi, "{{ args }}", --print, "{{ none if prompt is matching('^[-@]') else prompt }}"]
    stdin: "{{ prompt if prompt is matching('^[-@]') else none }}"
  bare:
    command: [pi]
  terminal:
    io: terminal
    command: [pi]
    ready: "[%?]/[0-9]"                       # the footer's share of the context window
    busy: Working\.\.\.
    interrupt: [Escape]
    close: [Ctrl+D]
    formats: null

modes:
  unrestricted: {args: [--tools, "read,write,edit,bash,grep,find,ls"]}
  read-only: {args: [--tools, "read,grep,find,ls"]}
commands:
  files: {"~/.pi/agent/prompts/{{ name }}.md": {text: "{{ slash_command(text, '$ARGUMENTS') }}"}}
formats:
  json: {args: [--mode, json]}
resume: {args: [--continue]}
with:
  model: {args: [--provider, bench, --model, "{{ value }}"]}
  retries:                                    # its count multiplies with its client's, so the client's is 0
    files: {~/.pi/agent/settings.json: {json: {retry: {maxRetries: "{{ value }}", provider: {maxRetries: 0}}}}}
  context_window:                             # adds the model again; of two with one id, it uses the later
    files: {~/.pi/agent/models.json: {json: {providers: {bench: {models: [{id: "{{ model }}", contextWindow: "{{ value }}"}]}}}}}
repository:
  settings:
    .pi/mcp.json: {mcp: mcpServers}
  other_hooks:                                # its hooks are extensions, which run inside it
    .pi/extensions/*: {pattern: .}
instructions: AGENTS.md
skills: .agents/skills

tools:
  read: {name: read, arguments: {path: "{{ path }}"}}
  write: {name: write, arguments: {path: "{{ path }}", content: "{{ content }}"}}
  edit: {name: edit, arguments: {path: "{{ path }}", edits: [{oldText: "{{ old }}", newText: "{{ new }}"}]}}
  shell: {name: bash, arguments: {command: "{{ command }}"}}
  # Its `find` tool downloads `fd` at first use, which a sandbox without a network cannot allow.
  glob: {shell: "bash -O globstar -c 'ls -d -- $1' - {{ pattern | shell }}"}
  grep: {name: grep, arguments: {pattern: "{{ pattern }}"}}

side_requests:
  compaction: {when: [{tools: false, system: summarization assistant}]}
failure: 'Command exited with code -?[1-9][0-9]*\s*\z|Command (aborted|timed out after \S+ seconds)\s*\z|\A(Tool \S+ not found|Validation failed for tool|E[A-Z]+: |Could not (find|edit) |Found [0-9]+ occurrences|No changes made|Path not found|Offset [0-9]+ is beyond)'
