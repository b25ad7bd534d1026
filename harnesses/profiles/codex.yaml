format: 1
name: codex
summary: OpenAI's Codex CLI
protocol: openai-responses
model: gpt-5.5                                # the model's name selects the tools; this one has `apply_patch`
install: {npm: "@openai/codex", version: 0.177.3, node: ">=16"}
hosts: [api.openai.com]

quiet:
  files: {~/.codex/config.toml: {toml: {check_for_update_on_startup: false, analytics: {enabled: false}}}}
env:
  OPENAI_API_KEY: "{{ gateway.key }}"
files:
  ~/.codex/config.toml:
    toml:
      model: "{{ model }}"
      model_provider: bench
      notice: {model_migrations: {gpt-5.5: gpt-6-sol}}
      projects: {"{{ cwd }}": {trust_level: trusted}}
      model_providers:
        bench: {name: bench, base_url: "{{ gateway.url }}/v1", env_key: OPENAI_API_KEY, wire_api: responses}

entries:
  headless:
    command: [codex, exec, --skip-git-repo-check, "{{ args }}", [--, "{{ prompt }}"]]
  review:
    command: [codex, exec, "{{ args }}", review, --uncommitted]
    resume: null
  bare:
    command: [codex]
  terminal:
    io: terminal
    command: [codex, --no-daemon]
    ready: "· [~/]"                           # the footer, because the input box appears before it is ready
    busy: esc to interrupt
    interrupt: [Escape]
    close: /quit
    approval:
      start: '(?m)^  (Would you like|Do you want) to '
      question: '(?m)^[› ] \d\. No, .*\s+Press enter to confirm or esc to cancel.*'
      offers_always: '2\. Yes'
      once: [{text: "1"}]
      always: [{text: "2"}]
      reject: [Escape]
      probe: [Down]
    modes:
      unrestricted: {args: [--dangerously-bypass-approvals-and-sandbox]}
      auto-edit: {args: [--sandbox, workspace-write, --ask-for-approval, on-request], nests: true}
      ask: {args: [--sandbox, read-only, --ask-for-approval, on-request], nests: true}
      read-only: {args: [--sandbox, read-only, --ask-for-approval, never], nests: true}
      native: {nests: true}
    formats: null
  acp:
    io: acp
    adapter: {npm: "@agentclientprotocol/codex-acp", version: 2.13.0, node: ">=20"}
    command: [codex-acp, "{{ unsupported('over ACP it takes no flags') if args else none }}"]
    env: {CODEX_PATH: codex}
    modes:                                    # no `read-only`: the adapter's mode of that name asks, and then writes
      unrestricted: {env: {INITIAL_AGENT_MODE: agent-full-access}}
      auto-edit: {env: {INITIAL_AGENT_MODE: workspace-write}, nests: true}
      ask: {env: {INITIAL_AGENT_MODE: read-only}, nests: true}
      native: {nests: true}

modes:
  unrestricted: {args: [--dangerously-bypass-approvals-and-sandbox]}
  auto-edit: {args: [--sandbox, workspace-write], nests: true}
  ask: {args: [--sandbox, read-only], nests: true}       # `exec` refuses whatever needs approval
  read-only: {args: [--sandbox, read-only], nests: true}
  native: {nests: true}
allow:
  shell:
    files:
      ~/.codex/rules/bench.rules:
        text: |
          prefix_rule(pattern={{ pattern | prefix | json }}, decision="allow")
deny:
  shell:
    files:
      ~/.codex/rules/bench.rules:
        text: |
          prefix_rule(pattern={{ pattern | prefix | json }}, decision="forbidden")
x-trust: &trust [--dangerously-bypass-hook-trust]
x-hook: &hook [{hooks: [{type: command, command: "{{ command }}"}]}]
hooks:
  before_tool: {args: *trust, files: {~/.codex/hooks.json: {json: {hooks: {PreToolUse: *hook}}}}}
  after_tool: {args: *trust, files: {~/.codex/hooks.json: {json: {hooks: {PostToolUse: *hook}}}}}
  on_prompt: {args: *trust, files: {~/.codex/hooks.json: {json: {hooks: {UserPromptSubmit: *hook}}}}}
  on_stop: {args: *trust, files: {~/.codex/hooks.json: {json: {hooks: {Stop: *hook}}}}}
  on_start: {args: *trust, files: {~/.codex/hooks.json: {json: {hooks: {SessionStart: *hook}}}}}
  before_shell:
    args: *trust
    files:
      ~/.codex/hooks.json:
        json: {hooks: {PreToolUse: [{matcher: Bash, hooks: [{type: command, command: "{{ command }}"}]}]}}
mcp:
  files:
    ~/.codex/config.toml:
      toml:
        mcp_optional_startup_grace_ms: 30000  # by default it starts the turn without the servers that are slow
        mcp_servers:
          "{{ server }}": {command: "{{ command[0] }}", args: "{{ command[1:] }}", default_tools_approval_mode: approve}
mcp_http:
  files:
    ~/.codex/config.toml:
      toml:
        mcp_optional_startup_grace_ms: 30000
        mcp_servers:
          "{{ server }}": {url: "{{ url }}", http_headers: "{{ headers }}", default_tools_approval_mode: approve}
agents:
  files:
    "~/.codex/agents/{{ name }}.toml":
      toml: {name: "{{ name }}", description: "{{ description }}", developer_instructions: "{{ text }}"}
formats:
  json: {args: [--json]}
resume: {args: [resume, --last]}
with:
  model: {args: [--model, "{{ value }}"]}
  retries:
    args:
      - [--config, "model_providers.bench.request_max_retries=0"]   # it would multiply the next count
      - [--config, features.unbounded_connection_retries=false]     # or it waits for ever if it cannot connect
      - [--config, "model_providers.bench.stream_max_retries={{ value }}"]
  stream_timeout: {args: [--config, "model_providers.bench.stream_idle_timeout_ms={{ value | milliseconds }}"]}
  context_window: {args: [--config, "model_context_window={{ value }}"]}
  extra_folder: {args: [--add-dir, "{{ value }}"]}
  output_schema:
    args: [--output-schema, "{{ dirs.home }}/.codex/bench-schema.json"]
    files: {~/.codex/bench-schema.json: {json: "{{ value }}"}}
repository:
  trust:
    args: *trust
    files:
      ~/.codex/config.toml:
        toml: {mcp_optional_startup_grace_ms: 30000, projects: {"{{ dirs.workspace }}": {trust_level: trusted}}}
  settings:
    .codex/config.toml: {hooks: hooks, mcp: mcp_servers}
    .codex/hooks.json: {hooks: hooks}
  events:
    PreToolUse: before_tool
    PostToolUse: after_tool
    UserPromptSubmit: on_prompt
    Stop: on_stop
    SessionStart: on_start
  rules:
    modes: {unattended: native, approving: unrestricted}
    tools: {shell: [Bash], read: [filesystem], other: [apply_patch, Edit, Write]}
    places:
      - files: [.codex/rules/*.rules]
        at: [prefix_rule/*]
        maps: true
        decision: "{{ 'deny' if value.get('decision') == 'forbidden' else value.get('decision', 'allow') }}"
        name: "prefix_rule(pattern={{ value.get('pattern') | json }})"
        tool: Bash
        prefix: "{{ value.get('pattern') }}"
        write: {shell: {pattern: "{{ pattern | prefix }}", decision: forbidden}}
      - files: [.codex/config.toml]
        at: [permissions/*/filesystem/*, permissions/*/filesystem/*/*]
        modes: {approving: native}            # its sandbox enforces these, and `unrestricted` switches that off
        decision: "{{ 'deny' if value in ('deny', 'none') else value }}"
        name: "{{ keys[-1] | json }} = {{ value | json }}"
        tool: filesystem
        pattern: "{{ unsupported('it names a special folder') if keys[-1].startswith(':') else keys[-1] }}"
instructions: AGENTS.md
skills: .agents/skills

tools:
  # Without the wait, a command that takes over 10 s gives a process id in place of its output.
  shell:
    name: exec_command
    arguments:
      cmd: "{{ command }}"
      yield_time_ms: 30000
      # It asks the user only if the model requests that.
      sandbox_permissions: "{{ 'require_escalated' if asks else none }}"
  read: {shell: "cat -- {{ path | shell }}"}
  glob: {shell: "rg --files --glob {{ pattern | shell }}"}
  grep: {shell: "rg --line-number --regexp {{ pattern | shell }} ."}
  write:
    name: apply_patch
    input: |
      {% if content and not content.endswith("\n") %}{{ unsupported("a patch ends every file with a line feed") }}{% endif %}
      {% if "\r\n" in content %}{{ unsupported("a patch cannot write CRLF line ends") }}{% endif %}
      *** Begin Patch
      *** Add File: {{ path }}
      {% for line in content | lines %}
      +{{ line }}
      {% endfor %}
      *** End Patch
  edit:
    name: apply_patch
    input: |
      {% set before, after = whole_lines(old, new, current) %}
      *** Begin Patch
      *** Update File: {{ path }}
      @@
      {% for line in before %}
      -{{ line }}
      {% endfor %}
      {% for line in after %}
      +{{ line }}
      {% endfor %}
      *** End Patch
  mcp: {namespace: "mcp__{{ server | replace('-', '_') }}", name: "{{ tool | replace('-', '_') | replace('.', '_') }}", arguments: "{{ arguments }}"}
  # it does not wait for the subagent
  delegate: {namespace: multi_agent_v1, name: spawn_agent, arguments: {message: "{{ prompt }}", agent_type: "{{ agent }}"}}

side_requests:
  title: {when: [{headers: {x-codex-turn-metadata: '"thread_source":\s*"thread_title"'}}, {last: ^Your task is to generate a very short title}]}
  compaction: {when: [{headers: {x-codex-turn-metadata: '"request_kind":\s*"compaction"'}}]}
notes: ['^\s*<(environment_context|turn_aborted|skill|subagent_notification)>', '^# AGENTS\.md instructions']
failure: '\A((?s:Command: .*?\n)?Chunk ID: .*\nWall time: .*\nProcess exited with code|Exit code:) -?[1-9]|\A(Wall time: .*\nOutput:\ntool call error|apply_patch verification failed|unsupported (custom tool )?call|failed to parse function arguments|exec_command failed|patch rejected|approval request failed|Command blocked by|aborted)'
failure_hidden: [mcp]  # it sends a result with `isError` as plain output

versions:
  "<0.172":                                   # too old for the adapter
    entries: {acp: null}
  "<0.156":
    entries: {terminal: {command: [codex]}}
  "<0.135":
    tools:
      mcp: {namespace: "mcp__{{ server | replace('-', '_') }}__", name: "{{ tool | replace('-', '_') | replace('.', '_') }}", arguments: "{{ arguments }}"}
  "<0.133":
    tools: {delegate: {name: spawn_agent, arguments: {message: "{{ prompt }}", agent_type: "{{ agent }}"}}}
  "<0.131":
    hooks: null
    repository: {trust: {args: null}}
  "<0.128":
    model: gpt-5.2                            # it gives no `apply_patch` to a model that it does not know
    files: {~/.codex/config.toml: {toml: {notice: {model_migrations: {gpt-5.2: gpt-5.4}}}}}
  "<0.121":
    tools:
      mcp: {name: "mcp__{{ server | replace('-', '_') }}__{{ tool | replace('-', '_') | replace('.', '_') }}", arguments: "{{ arguments }}"}
  "<0.115":
    entries: {terminal: {ready: "· [~/]|% context left"}}
    tools:
      mcp: {name: "mcp__{{ server }}__{{ tool }}", arguments: "{{ arguments }}"}
      delegate: null
    agents: null
  "<0.96":
    tools: {shell: {name: shell_command, arguments: {command: "{{ command }}", timeout_ms: 30000}}}
  "<0.95":
    skills: .codex/skills
