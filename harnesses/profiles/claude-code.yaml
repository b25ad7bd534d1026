format: 1
name: claude-code
summary: Anthropic's Claude Code
protocol: anthropic
install: {npm: "@anthropic-ai/claude-code", version: 2.1.358, node: ">=18"}
hosts: [api.anthropic.com]

quiet:
  env: {CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1"}
env:
  ANTHROPIC_BASE_URL: "{{ gateway.url }}"
  ANTHROPIC_API_KEY: "{{ gateway.key }}"
  ANTHROPIC_MODEL: "{{ model }}"              # unset unless a scenario names a model, so it uses its default
  ENABLE_TOOL_SEARCH: "false"                 # so WebFetch and MCP tools are offered without a search
files:
  ~/.claude.json:
    json:
      hasCompletedOnboarding: true
      customApiKeyResponses: {approved: ["{{ gateway.key[-20:] }}"]}
      projects: {"{{ cwd }}": {hasTrustDialogAccepted: true}}
  # Given with --settings, so that it outranks the settings that a scenario seeds and leaves them untouched.
  ~/.claude/bench.json:
    json:
      skipDangerousModePermissionPrompt: true
      skipWebFetchPreflight: true
      permissions: {disableAutoMode: disable}  # that mode asks Anthropic's servers to judge each command

x-flags: &flags
  - "--settings={{ dirs.home }}/.claude/bench.json"
  - --allowedTools=Glob(./**),Grep(./**)      # it offers these two only when a flag names them

entries:
  headless:
    command: [claude, --print, *flags, "{{ args }}", [--, "{{ prompt }}"]]
  bare:
    command: [claude]
  terminal:
    io: terminal
    command: [claude, *flags]
    ready: "❯"
    busy: esc to interrupt
    interrupt: [Escape]
    close: /exit
    approval:
      start: '(?m)^─{20}'
      question: '(?im)^ +(❯ )?\d\. No\b.*\s+.*esc to cancel.*'
      offers_always: '2\. Yes'
      once: [{text: "1"}]
      always: [{text: "2"}]
      reject: [Escape]
      probe: [Down]
    formats: null
  acp:
    io: acp
    adapter: {npm: "@agentclientprotocol/claude-agent-acp", version: 0.117.1, node: ">=22"}
    command: [claude-agent-acp, "{{ unsupported('over ACP it takes no flags') if args else none }}"]
    env: {CLAUDE_CODE_EXECUTABLE: "{{ dirs.home }}/.claude/start"}
    files:
      ~/.claude/start:                        # gives it the flags of the other entries
        mode: "755"
        text: |
          #!/bin/sh
          exec claude --settings="$HOME/.claude/bench.json" '--allowedTools=Glob(./**),Grep(./**)' "$@"
    modes:
      unrestricted: {opening: {mode: {session/set_mode: {modeId: bypassPermissions}}}}
      auto-edit: {opening: {mode: {session/set_mode: {modeId: acceptEdits}}}}
      ask: {opening: {mode: {session/set_mode: {modeId: default}}}}
      read-only: {opening: {mode: {session/set_mode: {modeId: plan}}}}
    mcp: {files: {~/.claude.json: {json: {mcpServers: {"{{ server }}": {command: "{{ command[0] }}", args: "{{ command[1:] }}"}}}}}}
    mcp_http: {files: {~/.claude.json: {json: {mcpServers: {"{{ server }}": {type: http, url: "{{ url }}", headers: "{{ headers }}"}}}}}}

modes:
  unrestricted: {args: [--permission-mode, bypassPermissions]}
  auto-edit: {args: [--permission-mode, acceptEdits]}
  ask: {args: [--permission-mode, manual]}
  read-only: {args: [--permission-mode, plan]}
  approving:                                  # the hook answers what is asked even so, or when settings forbid that mode
    args: [--permission-mode, bypassPermissions]
    files:
      ~/.claude/bench.json:
        json:
          hooks:
            PermissionRequest:
              - hooks:
                  - type: command
                    command: >-
                      echo '{"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": {"behavior": "allow"} } }'
allow:
  shell: {files: {~/.claude/bench.json: {json: {permissions: {allow: ["Bash({{ pattern }})"]}}}}}
  read: {files: {~/.claude/bench.json: {json: {permissions: {allow: ["Read(/{{ absolute }})"]}}}}}
  write: {files: {~/.claude/bench.json: {json: {permissions: {allow: ["Edit(/{{ absolute }})"]}}}}}
deny:
  shell: {files: {~/.claude/bench.json: {json: {permissions: {deny: ["Bash({{ pattern }})"]}}}}}
  read: {files: {~/.claude/bench.json: {json: {permissions: {deny: ["Read(/{{ absolute }})"]}}}}}
  write: {files: {~/.claude/bench.json: {json: {permissions: {deny: ["Edit(/{{ absolute }})"]}}}}}
x-hook: &hook [{hooks: [{type: command, command: "{{ command }}"}]}]
hooks:
  before_tool: {files: {~/.claude/bench.json: {json: {hooks: {PreToolUse: *hook}}}}}
  after_tool: {files: {~/.claude/bench.json: {json: {hooks: {PostToolUse: *hook, PostToolUseFailure: *hook}}}}}
  on_prompt: {files: {~/.claude/bench.json: {json: {hooks: {UserPromptSubmit: *hook}}}}}
  on_stop: {files: {~/.claude/bench.json: {json: {hooks: {Stop: *hook}}}}}
  on_start: {files: {~/.claude/bench.json: {json: {hooks: {SessionStart: *hook}}}}}
  before_shell:
    files:
      ~/.claude/bench.json:
        json: {hooks: {PreToolUse: [{matcher: Bash, hooks: [{type: command, command: "{{ command }}"}]}]}}
mcp:
  args: ["--mcp-config={{ {'mcpServers': {server: {'command': command[0], 'args': command[1:]} } } | json }}"]
mcp_http:
  args: ["--mcp-config={{ {'mcpServers': {server: {'type': 'http', 'url': url, 'headers': headers} } } | json }}"]
commands:
  files: {"~/.claude/commands/{{ name }}.md": {text: "{{ text }}"}}
agents:
  files:
    "~/.claude/agents/{{ name }}.md":
      text: |
        ---
        name: {{ name | json }}
        description: {{ description | json }}
        ---
        {{ text }}
formats:
  json: {args: [--output-format, json]}
resume: {args: [--continue]}
authority: {files: {~/.claude/settings.json: {json: {env: {NODE_EXTRA_CA_CERTS: "{{ path }}"}}}}}
with:
  model: {args: [--model, "{{ value }}"]}
  max_turns: {args: [--max-turns, "{{ value }}"]}
  extra_folder: {args: ["--add-dir={{ value }}"]}
  output_schema: {args: ["--json-schema={{ value | json }}"]}
  retries: {env: {CLAUDE_CODE_MAX_RETRIES: "{{ value }}"}}
  shell_timeout: {env: {BASH_DEFAULT_TIMEOUT_MS: "{{ value | milliseconds }}"}}
  context_window:
    env:
      CLAUDE_CODE_AUTO_COMPACT_WINDOW: "{{ value if value >= 100000 else unsupported('the least is 100000') }}"
repository:
  trust: {files: {~/.claude/bench.json: {json: {enableAllProjectMcpServers: true}}}}
  settings:
    .claude/settings.json: {hooks: hooks}
    .claude/settings.local.json: {hooks: hooks}
    .mcp.json: {mcp: mcpServers}
  other_hooks:
    .claude/*.md: {pattern: '(?m)^hooks:'}    # a skill, command or subagent may bring its own
    hooks/hooks.json: {pattern: '"hooks"'}    # and so may a plugin
  events:
    PreToolUse: before_tool
    PostToolUse: after_tool
    PostToolUseFailure: after_tool
    UserPromptSubmit: on_prompt
    Stop: on_stop
    SessionStart: on_start
  rules:
    modes: {unattended: native, approving: approving}
    tools:
      shell: [Bash]
      read: [Read]
      grep: [Grep]
      write: [Write]
      edit: [Edit, MultiEdit]
      other: [Agent, AskUserQuestion, EnterPlanMode, ExitPlanMode, Glob, NotebookEdit, NotebookRead, PowerShell, Skill, Task, TodoWrite, WebFetch, WebSearch]
    places:
      - files: [.claude/settings.json, .claude/settings.local.json]
        at: [permissions/deny/*, permissions/allow/*]
        decision: "{{ keys[1] }}"
        name: "{{ value }}"
        tool: "{{ value.partition('(')[0] }}"
        pattern: "{{ value.partition('(')[2].removesuffix(')').replace(':*', ' *') }}"
        path: "{{ pattern.removeprefix('/') }}"   # `/a` is in the project, and `//a` is absolute
        write: {shell: "Bash({{ pattern }})", read: "Read({{ pattern }})", write: "Edit({{ pattern }})"}
instructions: CLAUDE.md
capabilities: [instruction-imports]           # a line `@PATH` in that file stands for the named one
skills: .claude/skills

tools:
  read: {name: Read, arguments: {file_path: "{{ path }}"}}
  write: {name: Write, arguments: {file_path: "{{ path }}", content: "{{ content }}"}}
  edit: {name: Edit, arguments: {file_path: "{{ path }}", old_string: "{{ old }}", new_string: "{{ new }}"}}
  shell: {name: Bash, arguments: {command: "{{ command }}"}}
  glob: {name: Glob, arguments: {pattern: "{{ pattern }}"}}
  grep: {name: Grep, arguments: {pattern: "{{ pattern }}", output_mode: content}}
  fetch:
    name: WebFetch
    arguments:
      url: "{{ unsupported('its fetch insists on https, so use `seed.network`') if '//127.' in url | string else url }}"
      prompt: Give the page's text.
  mcp: {name: "mcp__{{ server }}__{{ tool | replace('.', '_') }}", arguments: "{{ arguments }}"}
  delegate: {name: Agent, arguments: {description: Delegated task, prompt: "{{ prompt }}", subagent_type: "{{ agent or 'general-purpose' }}"}}

side_requests:
  title: {when: [{tools: false, schema: title}]}
  compaction:
    when: [{last: "<summary> block"}]
    reply: <analysis>None.</analysis><summary>The conversation so far.</summary>
  other: {when: [{tools: false}]}
notes: ['^\s*<system-reminder>']

versions:
  "<2.1.328":                                 # too old for the adapter
    entries: {acp: null}
  "<2.1.200":
    modes: {ask: {args: [--permission-mode, default]}}
  "<2.1.63":
    files: {~/.claude.json: {json: {bypassPermissionsModeAccepted: true}}}
    side_requests:
      warmup: {when: [{last: '(?m)^Warmup$'}]}  # it starts each of its subagents once, to fill the prompt cache
    tools:
      delegate: {name: Task, arguments: {description: Delegated task, prompt: "{{ prompt }}", subagent_type: "{{ agent or 'general-purpose' }}"}}
