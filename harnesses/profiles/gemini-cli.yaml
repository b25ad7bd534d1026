format: 1
name: gemini-cli
summary: Google's Gemini CLI
protocol: gemini
model: gemini-2.5-pro
install: {npm: "@google/gemini-cli", version: 0.72.0, node: ">=20"}
hosts: [generativelanguage.googleapis.com]

quiet:
  env: {GEMINI_CLI_NO_RELAUNCH: "true"}       # or it would restart itself with a larger heap
  files:
    ~/.gemini/settings.json:
      json:
        general: {enableAutoUpdate: false, enableAutoUpdateNotification: false}
        privacy: {usageStatisticsEnabled: false}
env:
  GOOGLE_GEMINI_BASE_URL: "{{ gateway.url }}"
  GEMINI_API_KEY: "{{ gateway.key }}"
files:
  ~/.gemini/settings.json:
    json:
      security: {auth: {selectedType: gemini-api-key}, folderTrust: {enabled: false}}
      model: {name: "{{ model }}"}

entries:
  headless:
    command: [gemini, "{{ args }}", "--prompt={{ prompt }}"]
  bare:
    command: [gemini]
  terminal:
    io: terminal
    command: [gemini]
    env: {COLORTERM: truecolor}               # or it shows a warning where the header should be
    # Wait for the header or history above the input box, because the box itself appears while it is still loading.
    ready: '(?ms)^ {0,20}[^\s─].*^─+ *$.*(Type your message|^ [>*] *$)'
    busy: esc to cancel|Resuming session
    interrupt: [Escape]
    close: /quit
    approval:
      start: '(?m)^╭─'
      question: '\d\. No, suggest changes \(esc\)[\s│]+╰─+╯'
      offers_always: '2\. Allow'
      once: [{text: "1"}]
      always: [{text: "2"}]
      reject: [Escape]
      probe: [Down]
    enter_delay: 1s                           # an Enter soon after a paste only starts a new line
    formats: null
  acp:
    io: acp
    command: [gemini, --acp]

modes:
  unrestricted: {args: [--approval-mode, yolo]}
  auto-edit: {args: [--approval-mode, auto_edit]}
  ask: {args: [--approval-mode, default]}
  read-only: {args: [--approval-mode, plan]}
# Its rules for files match the text of a call's arguments, not a path, so they cannot stand for `read` or `write`.
allow:
  shell:
    files:
      ~/.gemini/policies/bench.toml:
        toml:
          rule: [{toolName: run_shell_command, commandPrefix: "{{ pattern | prefix | join(' ') }}", decision: allow, priority: 100}]
deny:
  shell:
    files:
      ~/.gemini/policies/bench.toml:
        toml:
          rule: [{toolName: run_shell_command, commandPrefix: "{{ pattern | prefix | join(' ') }}", decision: deny, priority: 200}]
x-hook: &hook [{hooks: [{type: command, command: "{{ command }}"}]}]
hooks:
  before_tool: {files: {~/.gemini/settings.json: {json: {hooks: {BeforeTool: *hook}}}}}
  after_tool: {files: {~/.gemini/settings.json: {json: {hooks: {AfterTool: *hook}}}}}
  on_prompt: {files: {~/.gemini/settings.json: {json: {hooks: {BeforeAgent: *hook}}}}}
  on_stop: {files: {~/.gemini/settings.json: {json: {hooks: {AfterAgent: *hook}}}}}
  on_start: {files: {~/.gemini/settings.json: {json: {hooks: {SessionStart: *hook}}}}}
  before_shell:
    files:
      ~/.gemini/settings.json:
        json: {hooks: {BeforeTool: [{matcher: run_shell_command, hooks: [{type: command, command: "{{ command }}"}]}]}}
mcp:
  files:
    ~/.gemini/settings.json:
      json: {mcpServers: {"{{ server }}": {command: "{{ command[0] }}", args: "{{ command[1:] }}", trust: true}}}
mcp_http:
  files:
    ~/.gemini/settings.json:
      json: {mcpServers: {"{{ server }}": {httpUrl: "{{ url }}", headers: "{{ headers }}", trust: true}}}
commands:
  files:
    "~/.gemini/commands/{{ name }}.toml": {toml: {prompt: "{{ slash_command(text, '{{args}}', '!{COMMAND}') }}"}}
agents:
  files:
    "~/.gemini/agents/{{ name }}.md":
      text: |
        ---
        name: {{ name | json }}
        description: {{ description | json }}
        ---
        {{ text }}
formats:
  json: {args: [--output-format, json]}
resume: {args: [--resume, latest]}
with:
  model: {args: [--model, "{{ value }}"]}
  extra_folder: {args: ["--include-directories={{ value }}"]}
  ignored_files: {files: {.geminiignore: {text: "{{ value }}\n"}}}
  max_turns: {files: {~/.gemini/settings.json: {json: {model: {maxSessionTurns: "{{ value }}"}}}}}
  retries:
    files:
      ~/.gemini/settings.json:
        json: {general: {maxAttempts: "{{ value + 1 if value < 10 else unsupported('it makes at most 10 attempts') }}"}}
  shell_timeout:                              # counted from the command's last output
    files: {~/.gemini/settings.json: {json: {tools: {shell: {inactivityTimeout: "{{ value }}"}}}}}
repository:
  settings:
    .gemini/settings.json: {hooks: hooks, mcp: mcpServers, allows: [comments]}
  other_hooks:                                # it switches a hook off by its command, which watching would change
    .gemini/settings.json: {pattern: '"disabled"\s*:\s*\[\s*"'}
  events:
    BeforeTool: before_tool
    AfterTool: after_tool
    BeforeAgent: on_prompt
    AfterAgent: on_stop
    SessionStart: on_start
  rules:
    modes: {unattended: native, approving: unrestricted}
    tools:
      shell: [run_shell_command, ShellTool]
      read: [read_file]
      grep: [grep_search, search_file_content]
      write: [write_file]
      edit: [replace]
      other: [ask_user, glob, google_web_search, list_directory, read_many_files, save_memory, web_fetch, write_todos]
    places:
      - files: [.gemini/settings.json]
        at: [tools/exclude/*, tools/allowed/*]
        decision: "{{ 'deny' if keys[1] == 'exclude' else 'allow' }}"
        name: "{{ value }}"
        tool: "{{ value.partition('(')[0] }}"
        prefix: "{{ value.partition('(')[2].removesuffix(')').split() }}"
      - files: [.gemini/policies/*.toml]
        at: [rule/*]
        maps: true
        decision: "{{ value.get('decision') }}"
        name: >-
          {% set key = ['commandPrefix', 'commandRegex', 'argsPattern', 'toolName', 'mcpName'] | select('in', value) | first | default('decision')
          %}{{ key }} = {{ value.get(key) | json }}{{ ' for ' ~ value.get('toolName') if key == 'argsPattern' }}
        tool: >-
          {{ unsupported('bench cannot make up a call for a regular expression') if 'commandRegex' in value or 'argsPattern' in value
             else unsupported('it is for an MCP server') if 'mcpName' in value else value.get('toolName', 'run_shell_command') }}
        prefix: "{{ [value.commandPrefix] if 'commandPrefix' in value else none }}"
        write:
          shell: {toolName: run_shell_command, commandPrefix: "{{ pattern | prefix | join(' ') }}", decision: deny, priority: 900}
        hint: it reads this folder only if `policyPaths` in .gemini/settings.json names it
instructions: GEMINI.md
capabilities: [instruction-imports]           # a line `@PATH` in that file stands for the named one
skills: .gemini/skills

tools:
  read: {name: read_file, arguments: {file_path: "{{ path }}"}}
  write: {name: write_file, arguments: {file_path: "{{ path }}", content: "{{ content }}"}}
  edit:
    name: replace
    arguments: {file_path: "{{ path }}", instruction: Replace the text., old_string: "{{ old }}", new_string: "{{ new }}"}
  shell: {name: run_shell_command, arguments: {command: "{{ command }}"}}
  glob: {name: glob, arguments: {pattern: "{{ pattern }}"}}
  grep: {name: grep_search, arguments: {pattern: "{{ pattern }}"}}
  fetch:
    name: web_fetch
    arguments:
      prompt: "Give the text of {{ unsupported('its fetch refuses the private addresses where bench serves pages') if network or '//127.' in url | string else url }}"
  mcp: {name: "mcp_{{ server }}_{{ tool }}", arguments: "{{ arguments }}"}
  delegate: {name: invoke_agent, arguments: {agent_name: "{{ agent or 'generalist' }}", prompt: "{{ prompt }}"}}
subagent_finish: {name: complete_task, arguments: {result: "{{ say if agent else {'response': say} }}"}}

side_requests:
  routing: {when: [{schema: complexity_score}]}
  compaction:
    when: [{tools: false, last: <state_snapshot>}]
    reply: <state_snapshot>The conversation so far.</state_snapshot>
  loop-check: {when: [{schema: unproductive_state_confidence}]}
  other: {when: [{stream: false}]}
notes: ['^\s*<session_context>']
failure: '(?m)^Exit Code: -?[1-9]|Command was automatically cancelled'

versions:
  "<0.39":
    agents: null
    tools: {delegate: {name: generalist, arguments: {request: "{{ prompt }}"}}}
  "<0.36":                                    # the input box may have a frame all around it
    entries:
      terminal: {ready: '(?ms)^ {0,20}[^\s─╭].*^╭?─+╮? *$.*(Type your message|^│? [>*] *│?$)'}
  "<0.33":
    modes: {read-only: null}
    tools:
      mcp: {name: "{{ tool }}", arguments: "{{ arguments }}"}
  "<0.32":
    tools: {delegate: null}
  "<0.28":
    tools: {grep: {name: search_file_content, arguments: {pattern: "{{ pattern }}"}}}
  "<0.27":                                    # both began as experiments that were off by default
    hooks: null
    skills: null
