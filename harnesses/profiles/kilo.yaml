format: 1
name: kilo
summary: The Kilo Code CLI, a fork of opencode
protocol: openai-chat
model: mock-model                             # the model's name selects the tools; this one has `write` and `edit`
install: {npm: "@kilocode/cli", version: 7.7.7, node: ">=18"}

quiet:
  env: {KILO_DISABLE_MODELS_FETCH: "1", KILO_DISABLE_LSP_DOWNLOAD: "1", KILO_DISABLE_DEFAULT_PLUGINS: "1", KILO_TELEMETRY_LEVEL: "off"}
  files: {~/.config/kilo/bench.json: {json: {autoupdate: false, share: disabled}}}
env:
  OPENAI_API_KEY: "{{ gateway.key }}"
  # Pass this file by name, so that it overrides the user's own settings without changing them.
  KILO_CONFIG: "{{ dirs.home }}/.config/kilo/bench.json"
files:
  ~/.config/kilo/bench.json:
    json:
      $schema: https://app.kilo.ai/config.json
      model: "bench/{{ model }}"
      enabled_providers: [bench]
      provider:
        bench:
          npm: "@ai-sdk/openai-compatible"
          options: {baseURL: "{{ gateway.url }}/v1", apiKey: "{env:OPENAI_API_KEY}"}
          models: {"{{ model }}": {}}

entries:
  headless:
    command: [kilo, run, "{{ args }}", [--, "{{ prompt }}"]]
    commands:                                 # `run` takes a command's name in a flag, and its arguments word by word
      files: &command-file {"~/.config/kilo/command/{{ name }}.md": {text: "{{ text }}"}}
      command:
        - kilo
        - run
        - "{{ args }}"
        - "--command={{ prompt.split()[0][1:] if prompt is matching('^/[^/ ]+( |$)') else none }}"
        - [--, "{{ prompt.split(' ')[1:] if prompt is matching('^/[^/ ]+( |$)') else prompt }}"]
  bare:
    command: [kilo]
  terminal:
    io: terminal
    command: [kilo]
    ready: ctrl\+p
    busy: esc (again to )?interrupt
    interrupt: [Escape, Escape]
    close: [Ctrl+D]
    approval:
      start: △ Permission required
      offers_always: Allow always
      question: 'Allow( once)? +(Allow always +)?Reject[\s┃]+ctrl\+f .*enter confirm[\s┃]*'
      once: [Enter]
      always: [Right, Enter]
      reject: [Escape]
      interrupt: [Ctrl+C]                     # here Escape asks for a reason to reject, and a second one goes back
      confirm: '(Confirm +Cancel.*enter confirm|enter confirm +esc cancel)[\s┃]*'   # after `always` and `reject`
    formats: null
  acp:
    io: acp
    command: [kilo, acp, "{{ unsupported('over ACP it takes no flags') if args else none }}"]
    modes:                                    # it has no `--auto` here, so allow each thing that it asks about by default
      unrestricted: {files: {~/.config/kilo/bench.json: {json: {permission: {bash: {"*": allow}, external_directory: allow, doom_loop: allow, read: {"*": allow}}}}}}
      auto-edit: &auto-edit {files: {~/.config/kilo/bench.json: {json: {permission: {bash: {"*": ask}}}}}}
      ask: &ask {files: {~/.config/kilo/bench.json: {json: {permission: {bash: {"*": ask}, edit: {"*": ask}}}}}}
      read-only: &read-only {files: {~/.config/kilo/bench.json: {json: {permission: {bash: {"*": deny}, edit: {"*": deny}}}}}}

modes:
  unrestricted: {args: [--auto]}
  auto-edit: *auto-edit
  ask: *ask
  # Its `plan` agent is not used for this, because that still runs any command.
  read-only: *read-only

# It matches a file by its path from the repository's root, or from `/` if there is none, so each rule is given both ways.
x-paths:
  - &from-root "{{ absolute[1:] }}"
  - &from-workspace >-
    {{ absolute[dirs.workspace | length + 1:] if absolute.startswith(dirs.workspace ~ '/')
       else unsupported('outside the workspace its rules cover whole folders, for reading and writing alike') }}
allow:
  shell: {files: {~/.config/kilo/bench.json: {json: {permission: {bash: {"{{ pattern }}": allow}}}}}}
  read: {files: {~/.config/kilo/bench.json: {json: {permission: {read: {*from-root : allow, *from-workspace : allow}}}}}}
  write: {files: {~/.config/kilo/bench.json: {json: {permission: {edit: {*from-root : allow, *from-workspace : allow}}}}}}
deny:
  shell: {files: {~/.config/kilo/bench.json: {json: {permission: {bash: {"{{ pattern }}": deny}}}}}}
  read: {files: {~/.config/kilo/bench.json: {json: {permission: {read: {*from-root : deny, *from-workspace : deny}}}}}}
  write: {files: {~/.config/kilo/bench.json: {json: {permission: {edit: {*from-root : deny, *from-workspace : deny}}}}}}
mcp:
  files:
    ~/.config/kilo/bench.json:
      json: {mcp: {"{{ server }}": {type: local, command: "{{ command }}"}}}
mcp_http:
  files:
    ~/.config/kilo/bench.json:
      json: {mcp: {"{{ server }}": {type: remote, url: "{{ url }}", headers: "{{ headers }}", oauth: false}}}
commands: {files: *command-file}
agents:
  files:
    "~/.config/kilo/agent/{{ name }}.md":
      text: |
        ---
        mode: subagent
        description: {{ description | json }}
        ---
        {{ text }}
formats:
  json: {args: [--format, json]}
resume: {args: [--continue]}
# No `max_turns`: its `steps` setting only advises the model to stop.
with:
  model: {args: [--model, "bench/{{ value }}"]}
  retries: {env: {KILO_SESSION_RETRY_LIMIT: "{{ value if value > 0 else unsupported('the least is 1') }}"}}
  shell_timeout: {env: {KILO_EXPERIMENTAL_BASH_DEFAULT_TIMEOUT_MS: "{{ value | milliseconds }}"}}
  stream_timeout:
    files:
      ~/.config/kilo/bench.json:
        json: {provider: {bench: {options: {headerTimeout: "{{ value | milliseconds }}", chunkTimeout: "{{ value | milliseconds }}"}}}}
  context_window:
    files:
      ~/.config/kilo/bench.json:
        json: {provider: {bench: {models: {"{{ model }}": {limit: {context: "{{ value }}", output: "{{ [value // 4, 32000] | min }}"}}}}}}
repository:
  settings:
    kilo.json: &settings {mcp: mcp, allows: [comments, trailing-commas]}
    kilo.jsonc: *settings
    opencode.json: *settings
    opencode.jsonc: *settings
  other_hooks:                                # its hooks are plugins, which run inside it
    .kilo*/plugin*/*: {pattern: .}
    kilo.json*: &plugin {pattern: '"plugin"\s*:\s*\[\s*[^\s\]]'}
    opencode.json*: *plugin
instructions: AGENTS.md
skills: .agents/skills

tools:
  read: {name: read, arguments: {filePath: "{{ path }}"}}
  write: {name: write, arguments: {filePath: "{{ path }}", content: "{{ content }}"}}
  edit: {name: edit, arguments: {filePath: "{{ path }}", oldString: "{{ old }}", newString: "{{ new }}"}}
  shell: {name: bash, arguments: {command: "{{ command }}"}}
  glob: {name: glob, arguments: {pattern: "{{ pattern }}"}}
  grep: {name: grep, arguments: {pattern: "{{ pattern }}"}}
  fetch: {name: webfetch, arguments: {url: "{{ url }}"}}
  mcp: {name: "{{ server }}_{{ tool | replace('.', '_') }}", arguments: "{{ arguments }}"}
  delegate: {name: task, arguments: {description: Delegated task, prompt: "{{ prompt }}", subagent_type: "{{ agent or 'general' }}"}}

side_requests:
  title: {when: [{tools: false, system: title generator}]}
  compaction:                                 # a history that overflows is summarised in chunks, and those again
    when:
      - {tools: false, last: <conversation>}
      - {tools: false, last: Summarize conversation chunk}
      - {tools: false, last: <partial-summary}
notes: ['^\s*<(system-reminder|environment_details)>']
failure_hidden: [shell, mcp]                  # a result holds neither a command's exit code nor `isError`
failure: "<shell_metadata>\\s*(shell tool terminated|User aborted)|\\A(Error: )?(Model tried to call unavailable|File (not found|.* not found)|Could not find oldString|\
  Found multiple matches|No changes to apply|Cannot read binary|\\w+: FileSystem\\.|The arguments provided to the tool are invalid|\
  The \\S+ tool was called with invalid|The user (rejected|has specified a rule)|Tool execution aborted)"
timing: {first_request: 60s, never_asked: 15s}   # after the first prompt, it loads for a while and does not look busy
