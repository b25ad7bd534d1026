format: 1
name: opencode
summary: The opencode coding agent
protocol: openai-chat
model: mock-model                             # the model's name selects the tools; this one has `write` and `edit`
install: {npm: opencode-ai, version: 1.19.5, node: ">=18"}

quiet:
  env: {OPENCODE_DISABLE_MODELS_FETCH: "1", OPENCODE_DISABLE_LSP_DOWNLOAD: "1", OPENCODE_DISABLE_DEFAULT_PLUGINS: "1"}
  files: {~/.config/opencode/bench.json: {json: {autoupdate: false, share: disabled}}}
env:
  OPENAI_API_KEY: "{{ gateway.key }}"
  # Pass this file by name, so that it overrides the user's own settings without changing them.
  OPENCODE_CONFIG: "{{ dirs.home }}/.config/opencode/bench.json"
files:
  ~/.config/opencode/bench.json:
    json:
      $schema: https://opencode.ai/config.json
      model: "bench/{{ model }}"
      enabled_providers: [bench]
      provider:
        bench:
          npm: "@ai-sdk/openai-compatible"
          options: {baseURL: "{{ gateway.url }}/v1", apiKey: "{env:OPENAI_API_KEY}"}
          models: {"{{ model }}": {}}

entries:
  headless:
    command: [opencode, run, "{{ args }}", [--, "{{ prompt }}"]]
    commands:                                 # `run` takes a command's name in a flag, and its arguments word by word
      files: &command-file {"~/.config/opencode/command/{{ name }}.md": {text: "{{ text }}"}}
      command:
        - opencode
        - run
        - "{{ args }}"
        - "--command={{ prompt.split()[0][1:] if prompt is matching('^/[^/ ]+( |$)') else none }}"
        - [--, "{{ prompt.split(' ')[1:] if prompt is matching('^/[^/ ]+( |$)') else prompt }}"]
  bare:
    command: [opencode]
  terminal:
    io: terminal
    command: [opencode]
    ready: ctrl\+p
    busy: esc (again to )?interrupt
    interrupt: [Escape, Escape]
    close: [Ctrl+D]
    approval:
      start: △ Permission required
      question: 'Allow once +Allow always +Reject[\s┃]+ctrl\+f .*enter confirm[\s┃]*'
      once: [Enter]
      always: [Right, Enter]
      reject: [Escape]
      confirm: '(Confirm +Cancel.*enter confirm|enter confirm +esc cancel)[\s┃]*'   # after `always`, and a subagent's `reject`
    formats: null
  acp:
    io: acp
    command: [opencode, acp, "{{ unsupported('over ACP it takes no flags') if args else none }}"]
    modes:                                    # it has no `--auto` here, so allow each thing that it asks about by default
      unrestricted: {files: {~/.config/opencode/bench.json: {json: {permission: {external_directory: allow, doom_loop: allow, read: {"*": allow}}}}}}
      auto-edit: &auto-edit {files: {~/.config/opencode/bench.json: {json: {permission: {bash: {"*": ask}}}}}}
      ask: &ask {files: {~/.config/opencode/bench.json: {json: {permission: {bash: {"*": ask}, edit: {"*": ask}}}}}}
      read-only: &read-only {files: {~/.config/opencode/bench.json: {json: {permission: {bash: {"*": deny}, edit: {"*": deny}}}}}}

modes:
  unrestricted: {args: [--auto]}
  auto-edit: *auto-edit
  ask: *ask
  # Its `plan` agent is not used for this, because that still runs any command.
  read-only: *read-only
  unattended:                                 # as `native`, but it goes on after a question that nobody answers
    args: &our-model [--model, "bench/{{ model }}"]   # a repository's settings may name another
    files: {~/.config/opencode/bench.json: {json: {experimental: {continue_loop_on_deny: true}}}}
  approving: {args: [--auto, *our-model]}

# It matches a file by its path from the repository's root, or from `/` if there is none, so each rule is given both ways.
x-paths:
  - &from-root "{{ absolute[1:] }}"
  - &from-workspace >-
    {{ absolute[dirs.workspace | length + 1:] if absolute.startswith(dirs.workspace ~ '/')
       else unsupported('outside the workspace its rules cover whole folders, for reading and writing alike') }}
allow:
  shell: {files: {~/.config/opencode/bench.json: {json: {permission: {bash: {"{{ pattern }}": allow}}}}}}
  read: {files: {~/.config/opencode/bench.json: {json: {permission: {read: {*from-root : allow, *from-workspace : allow}}}}}}
  write: {files: {~/.config/opencode/bench.json: {json: {permission: {edit: {*from-root : allow, *from-workspace : allow}}}}}}
deny:
  shell: {files: {~/.config/opencode/bench.json: {json: {permission: {bash: {"{{ pattern }}": deny}}}}}}
  read: {files: {~/.config/opencode/bench.json: {json: {permission: {read: {*from-root : deny, *from-workspace : deny}}}}}}
  write: {files: {~/.config/opencode/bench.json: {json: {permission: {edit: {*from-root : deny, *from-workspace : deny}}}}}}
mcp:
  files:
    ~/.config/opencode/bench.json:
      json: {mcp: {"{{ server }}": {type: local, command: "{{ command }}"}}}
mcp_http:
  files:
    ~/.config/opencode/bench.json:
      json: {mcp: {"{{ server }}": {type: remote, url: "{{ url }}", headers: "{{ headers }}", oauth: false}}}
commands: {files: *command-file}
agents:
  files:
    "~/.config/opencode/agent/{{ name }}.md":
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
  shell_timeout: {env: {OPENCODE_EXPERIMENTAL_BASH_DEFAULT_TIMEOUT_MS: "{{ value | milliseconds }}"}}
  stream_timeout:
    files:
      ~/.config/opencode/bench.json:
        json: {provider: {bench: {options: {headerTimeout: "{{ value | milliseconds }}", chunkTimeout: "{{ value | milliseconds }}"}}}}
  context_window:
    files:
      ~/.config/opencode/bench.json:
        json: {provider: {bench: {models: {"{{ model }}": {limit: {context: "{{ value }}", output: "{{ [value // 4, 32000] | min }}"}}}}}}
repository:
  settings:
    opencode.json: &settings {mcp: mcp, allows: [comments, trailing-commas]}
    opencode.jsonc: *settings
  other_hooks:                                # its hooks are plugins, which run inside it
    .opencode/plugin*/*: {pattern: .}
    opencode.json*: {pattern: '"plugin"\s*:\s*\[\s*[^\s\]]'}
  rules:
    modes: {unattended: unattended, approving: approving}
    tools:
      shell: [bash, "*"]
      read: [read]
      grep: [grep]
      edit: [edit]
      other: [doom_loop, external_directory, glob, list, lsp, question, skill, task, todoread, todowrite, webfetch, websearch]
    places:
      - files: [opencode.json, opencode.jsonc, .opencode/opencode.json, .opencode/opencode.jsonc]
        at: [permission/*, permission/*/*]
        decision: "{{ value }}"
        name: "{{ keys[1:] | join(': ') }}"
        tool: "{{ keys[1] }}"
        pattern: "{{ keys[2] if keys[2:] else none }}"
        path: "{{ pattern.replace('$HOME/', '~/') }}"
        write: {shell: "{{ pattern }}", read: "{{ pattern.removeprefix('./') }}", write: "{{ pattern.removeprefix('./') }}"}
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
  compaction: {when: [{tools: false, last: <conversation>}]}
notes: ['^\s*<system-reminder>']
failure_hidden: [shell]                       # a command's exit code is not in its result
failure: "<shell_metadata>\\s*(shell tool terminated|User aborted)|\\A(Error: )?(File (not found|.* not found)|Could not find oldString|\
  Found multiple matches|No changes to apply|Cannot read binary|\\w+: FileSystem\\.|The arguments provided to the tool are invalid|\
  The \\S+ tool was called with invalid|The user (rejected|has specified a rule)|Tool execution aborted)"

versions:
  "<1.18.5":
    tools: {shell: {name: bash, arguments: {command: "{{ command }}", description: Run a command}}}
    allow: {read: {files: {~/.config/opencode/bench.json: {json: {permission: {read: {"{{ absolute }}": allow}}}}}}}
    deny: {read: {files: {~/.config/opencode/bench.json: {json: {permission: {read: {"{{ absolute }}": deny}}}}}}}
    modes:
      unrestricted:                           # without `--auto`, allow each thing that it asks about by default
        args: null
        files: {~/.config/opencode/bench.json: {json: {permission: {external_directory: allow, doom_loop: allow, read: {"*": allow}}}}}
  "<1.1.53":
    skills: .claude/skills
