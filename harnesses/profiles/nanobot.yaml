format: 1
name: nanobot
summary: The nanobot personal assistant
protocol: openai-chat
model: mock-model
install: {pip: nanobot-ai, version: 0.3.5, python: ">=3.11"}

quiet: {}
env:
  OPENAI_API_KEY: "{{ gateway.key }}"
files:
  ~/.nanobot/config.json:
    json:
      agents: {defaults: {workspace: "{{ cwd }}", provider: custom, model: "{{ model }}"}}
      providers: {custom: {apiBase: "{{ gateway.url }}/v1", apiKey: "${OPENAI_API_KEY}"}}

# It always continues the session that it is given, so each conversation gets a name of its own.
entries:
  headless:
    command: [nanobot, agent, --no-markdown, "--session=websocket:bench-{{ conversation }}", "{{ args }}", "--message={{ prompt }}"]
  bare:
    command: [nanobot]
  terminal:
    io: terminal
    command: [nanobot, agent, "--session=websocket:bench-{{ conversation }}"]
    ready: Ready
    busy: Tab (send )?next
    interrupt: [Ctrl+C]
    close: /exit

# It never asks, and cannot forbid writing without forbidding reading, so it has no other mode. Its `denyPatterns` count
# only along with `restrictToWorkspace`, which refuses much else, so they are not `deny` rules.
mcp:
  files:
    ~/.nanobot/config.json:
      json: {tools: {mcpServers: {"{{ server }}": {command: "{{ command[0] }}", args: "{{ command[1:] }}"}}}}
mcp_http:
  files:
    ~/.nanobot/config.json:
      json:
        tools:
          ssrfWhitelist: [127.0.0.1/32]       # or it refuses a server on loopback
          mcpServers: {"{{ server }}": {type: streamableHttp, url: "{{ url }}", headers: "{{ headers }}"}}
resume: {}
with:
  max_turns: {files: {~/.nanobot/config.json: {json: {agents: {defaults: {maxToolIterations: "{{ value }}"}}}}}}
  shell_timeout:
    files:
      ~/.nanobot/config.json:
        json: {tools: {exec: {timeout: "{{ value | int if value == value | int else unsupported('it takes whole seconds') }}"}}}
  stream_timeout: {env: {NANOBOT_STREAM_IDLE_TIMEOUT_S: "{{ value }}"}}
  context_window: {files: {~/.nanobot/config.json: {json: {agents: {defaults: {contextWindowTokens: "{{ value }}"}}}}}}
repository: {}
instructions: AGENTS.md
skills: skills

tools:
  read: {name: read_file, arguments: {path: "{{ path }}"}}
  write: {name: write_file, arguments: {path: "{{ path }}", content: "{{ content }}"}}
  edit: {name: edit_file, arguments: {path: "{{ path }}", old_text: "{{ old }}", new_text: "{{ new }}"}}
  shell: {name: exec, arguments: {command: "{{ command }}"}}
  glob: {name: find_files, arguments: {glob: "{{ pattern }}"}}
  grep: {name: grep, arguments: {pattern: "{{ pattern }}", output_mode: content}}
  fetch:
    name: web_fetch
    arguments: {url: "{{ unsupported('its fetch refuses loopback, where the HTTP fixture is') if '//127.' in url | string else url }}"}
  mcp: {name: "mcp_{{ server }}_{{ tool | replace('.', '_') }}", arguments: "{{ arguments }}"}
  delegate: {name: spawn, arguments: {task: "{{ prompt }}", wait: true}}

side_requests:
  compaction: {when: [{last: "(?m)^Create a compact replacement checkpoint"}]}
  title: {when: [{tools: false, system: (?i)chat titles}]}
  other: {when: [{tools: false, last: ^The tool-call budget for this turn is exhausted}]}
notes: ['^\[Runtime Context', '^The previous assistant response was cut off', '^Please provide your response to the user based']
failure: '\A(Error|Warning: old_text appears)|\A\{"error":|Exit code: -?[1-9][0-9]*\s*\z|\[Analyze the error above and try a different approach\.\]\s*\z'
owns: [AGENTS.md, HEARTBEAT.md, SOUL.md, USER.md, .gitignore, .nanobot, cron/jobs.json, memory/MEMORY.md, memory/history.jsonl, memory/.*, prompts/README.md, skills]
