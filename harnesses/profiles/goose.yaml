# No registry that bench installs from has goose. Download its makers' release, and name the folder that holds the binary:
#   bench exec @portable -H goose --harness-root ~/Downloads/goose
# The whole folder is shown to the harness, so give it one of its own.
format: 1
name: goose
summary: The goose agent; give the folder of its binary with --harness-root
unverified: written from its makers' documentation, and never run on the real binary
protocol: openai-chat
model: mock-model
needs_root: true

quiet:
  env: {GOOSE_DISABLE_SESSION_NAMING: "true", GOOSE_TELEMETRY_ENABLED: "false"}
env:
  GOOSE_PROVIDER: openai
  GOOSE_MODEL: "{{ model }}"
  OPENAI_HOST: "{{ gateway.url }}"
  OPENAI_API_KEY: "{{ gateway.key }}"
  GOOSE_DISABLE_KEYRING: "1"

# No `terminal`: the documentation does not say what the screen shows when it is ready or busy.
entries:
  headless:
    command: ["{{ dirs.harness }}/goose", run, --with-builtin, developer, "{{ args }}", "--text={{ prompt }}"]
  bare:
    command: ["{{ dirs.harness }}/goose"]
  acp:
    io: acp
    command: ["{{ dirs.harness }}/goose", acp, --with-builtin, developer, "{{ unsupported('over ACP it takes no flags') if args else none }}"]

# Its `chat` mode cannot read either, so it is not `read-only`; its rules name whole tools, so they are not `allow` or `deny`.
modes:
  unrestricted: {env: {GOOSE_MODE: auto}}
  ask: {env: {GOOSE_MODE: approve}}
x-plugin: &plugin {json: {name: bench, version: 1.0.0, description: The scenario's hooks.}}
x-hook: &hook [{hooks: [{type: command, command: "{{ command }}"}]}]
hooks:                                        # no `on_prompt`: its hook for a prompt cannot block
  before_shell:
    files:
      ~/.agents/plugins/bench/plugin.json: *plugin
      ~/.agents/plugins/bench/hooks/hooks.json:
        json: {hooks: {PreToolUse: [{matcher: ^shell$, hooks: [{type: command, command: "{{ command }}"}]}]}}
  before_tool:
    files:
      ~/.agents/plugins/bench/plugin.json: *plugin
      ~/.agents/plugins/bench/hooks/hooks.json: {json: {hooks: {PreToolUse: *hook}}}
  after_tool:
    files:
      ~/.agents/plugins/bench/plugin.json: *plugin
      ~/.agents/plugins/bench/hooks/hooks.json: {json: {hooks: {PostToolUse: *hook, PostToolUseFailure: *hook}}}
  on_stop:
    files:
      ~/.agents/plugins/bench/plugin.json: *plugin
      ~/.agents/plugins/bench/hooks/hooks.json: {json: {hooks: {Stop: *hook}}}
  on_start:
    files:
      ~/.agents/plugins/bench/plugin.json: *plugin
      ~/.agents/plugins/bench/hooks/hooks.json: {json: {hooks: {SessionStart: *hook}}}
mcp:
  files:
    ~/.config/goose/config.yaml:
      yaml:
        extensions:
          "{{ server }}": {type: stdio, name: "{{ server }}", enabled: true, cmd: "{{ command[0] }}", args: "{{ command[1:] }}", timeout: 300}
mcp_http:
  files:
    ~/.config/goose/config.yaml:
      yaml:
        extensions:
          "{{ server }}": {type: streamable_http, name: "{{ server }}", enabled: true, uri: "{{ url }}", headers: "{{ headers }}", timeout: 300}
formats:
  json: {args: [--output-format, json]}
resume: {args: [--resume]}
with:
  max_turns: {args: [--max-turns, "{{ value }}"]}
  context_window: {env: {GOOSE_CONTEXT_LIMIT: "{{ value }}"}}
repository:
  settings:
    .agents/plugins/*/hooks/hooks.json: {hooks: hooks}
  events: {PreToolUse: before_tool, PostToolUse: after_tool, PostToolUseFailure: after_tool, Stop: on_stop, SessionStart: on_start}
instructions: AGENTS.md
skills: .agents/skills

tools:
  shell: {name: shell, arguments: {command: "{{ command }}"}}
  write: {name: write, arguments: {path: "{{ path }}", content: "{{ content }}"}}
  edit: {name: edit, arguments: {path: "{{ path }}", before: "{{ old }}", after: "{{ new }}"}}
  read: {shell: "cat -- {{ path | shell }}"}
  glob: {shell: "bash -O globstar -c 'ls -d -- $1' - {{ pattern | shell }}"}
  grep: {shell: "grep -rnE -e {{ pattern | shell }} ."}
  mcp: {name: "{{ server }}__{{ tool }}", arguments: "{{ arguments }}"}

side_requests:
  other: {when: [{tools: false}]}
