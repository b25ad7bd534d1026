format: 1
name: continue
summary: The Continue CLI
protocol: openai-chat
model: mock-model                             # the model's name selects the tools; this one has `Edit`
install: {npm: "@continuedev/cli", version: 1.5.47, node: ">=18"}

files:
  ~/.continue/config.yaml:
    yaml:
      name: bench
      version: 1.0.0
      schema: v1
      models:
        - {name: bench, provider: openai, model: "{{ model }}", apiBase: "{{ gateway.url }}/v1", apiKey: "{{ gateway.key }}"}
  ~/.continue/.onboarding_complete: {text: "yes"}
quiet: {}

entries:
  headless:
    command: [cn, --print, "{{ args }}", [--, "{{ prompt }}"]]
  bare:
    command: [cn]
  terminal:
    io: terminal
    command: [cn]
    ready: Ask anything
    busy: esc to interrupt
    interrupt: [Escape]
    close: /exit
    approval:
      start: '(?m)^╭─+╮$'
      question: 'No, and tell Continue what to do differently \(esc\)(?s:.*)'
      once: [Tab]
      always: [{text: "\e[Z"}]                # Shift+Tab
      reject: [Escape]
    allow:                                    # headless, it withholds the shell unless every command is allowed
      shell: {args: ["--allow=Bash({{ pattern }})"]}
    modes:
      unrestricted: &unrestricted {args: [--allow=*]}   # `--auto` would switch off the deny rules too
      auto-edit: {args: &edits [--allow=Write, --allow=Edit, --allow=MultiEdit]}
      ask: {}
      # `--readonly` is not used for this, because that still runs any command.
      read-only: &read-only {args: [--exclude=Write, --exclude=Edit, --exclude=MultiEdit, --exclude=Bash]}
    formats: null

modes:                                        # headless, it runs any command by default
  unrestricted: *unrestricted
  auto-edit: {args: [*edits, --ask=Bash]}
  ask: {args: [--ask=Bash]}
  read-only: *read-only
# No rules for files: those for `Read` and `Write` look at an argument that these tools do not have. No `hooks`: it never runs them.
deny:
  shell: {args: ["--exclude=Bash({{ pattern }})"]}
mcp:
  files: {~/.continue/config.yaml: {yaml: {mcpServers: [{name: "{{ server }}", command: "{{ command[0] }}", args: "{{ command[1:] }}"}]}}}
mcp_http:
  files:
    ~/.continue/config.yaml:
      yaml: {mcpServers: [{name: "{{ server }}", type: streamable-http, url: "{{ url }}", requestOptions: {headers: "{{ headers }}"}}]}
# No subagents: they are a beta feature, and fail with "No active session found".
formats:
  json: {args: [--format, json]}
resume: {args: [--resume]}
repository: {}
instructions: AGENTS.md
skills: .continue/skills

tools:
  read: {name: Read, arguments: {filepath: "{{ path }}"}}
  write: {name: Write, arguments: {filepath: "{{ path }}", content: "{{ content }}"}}
  edit: {name: Edit, arguments: {file_path: "{{ path }}", old_string: "{{ old }}", new_string: "{{ new }}"}}
  shell: {name: Bash, arguments: {command: "{{ command }}"}}
  glob: {shell: "rg --files --glob {{ pattern | shell }}"}
  grep: {name: Search, arguments: {pattern: "{{ pattern }}"}}
  fetch: {name: Fetch, arguments: {url: "{{ url }}"}}
  mcp: {name: "{{ tool }}", arguments: "{{ arguments }}"}

side_requests:
  compaction: {when: [{last: Please provide a concise summary of our conversation so far}]}
  other: {when: [{tools: false}]}
failure_hidden: [shell, mcp]                  # it reports a command's exit code only with text on stderr, and drops `isError`
failure: "\\A(Error (executing tool|checking permissions)|Command blocked by security policy|Permission denied by user|Tool cancelled|\
  Tool \\S+ not found|Required parameter|\\S+ is not a function|E[A-Z]+: |File .* does not exist|You must use the Read tool|\
  Reading or Editing .* is not allowed|Edit at index \\d|old_string and new_string must)|\\[Command timed out after"
