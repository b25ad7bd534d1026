format: 1
name: aider
summary: The aider pair programmer, which takes edits as text and has no tools
protocol: openai-chat
model: mock-model
install: {pip: aider-chat, version: 0.86.2, python: ">=3.10,<3.13"}

quiet:
  env: {LITELLM_LOCAL_MODEL_COST_MAP: "True"}
  files: {~/.aider.conf.yml: {yaml: {analytics: false, check-update: false}}}
env:
  OPENAI_API_BASE: "{{ gateway.url }}/v1"
  OPENAI_API_KEY: "{{ gateway.key }}"
files:
  ~/.aider.conf.yml:
    yaml:
      model: "openai/{{ model }}"
      edit-format: diff
      git: false                              # else it makes a repository and commits; `args: [--git]` allows that
      # one file per conversation, since it restores the whole file
      chat-history-file: ".aider.chat.history.{{ conversation }}.md"
      show-release-notes: false
      show-model-warnings: false
      detect-urls: false
  ~/.aider.model.metadata.json:
    json:
      "openai/{{ model }}": {litellm_provider: openai, mode: chat, max_input_tokens: 128000, max_output_tokens: 8192}

entries:
  headless:
    command: [aider, --no-pretty, "{{ args }}", "--message={{ prompt }}"]
  bare:
    command: [aider]
  terminal:
    io: terminal
    command: [aider]
    ready: '\n[a-z]*>\s*\z'
    interrupt: [Ctrl+C]
    close: /exit

# No `ask`: it edits a file that is in the chat unasked, and takes the end of its input for a yes.
modes:
  unrestricted: {args: [--yes-always]}
  read-only: {args: [--chat-mode, ask]}
resume: {args: [--restore-chat-history]}
with:
  model: {args: [--model, "openai/{{ value }}"]}
  context_window: {files: {~/.aider.model.metadata.json: {json: {"openai/{{ model }}": {max_input_tokens: "{{ value }}"}}}}}

# The model cannot read, search or run anything, so a scenario that does is skipped.
one_reply: true
tools:
  write:
    text: |
      {% if not content.endswith("\n") %}{{ unsupported("a block ends every file with a line feed") }}{% endif %}
      {% set both = (current or "") ~ "\n" ~ content %}
      {% if content is matching('[\r\v\f\x1c-\x1e\x85\u2028\u2029]') %}{{ unsupported("a block's only line end is a line feed") }}{% endif %}
      {% if both is matching('(?m)^[[:space:]]*(```|={5,9}[[:space:]]*$|<{5,9} SEARCH|>{5,9} REPLACE)') %}{{ unsupported("a block cannot hold its own markers") }}{% endif %}
      {% if current and not current.strip() %}{{ unsupported("a block cannot replace a file of blank lines") }}{% endif %}
      {{ path }}
      ```
      <<<<<<< SEARCH
      {% for line in (current or "") | replace("\r\n", "\n") | lines %}
      {{ line }}
      {% endfor %}
      =======
      {{ content }}>>>>>>> REPLACE
      ```
  edit:
    text: |
      {% set before, after = whole_lines(old, new, current) %}
      {% if (old ~ "\n" ~ new) is matching('(?m)^[[:space:]]*(```|={5,9}[[:space:]]*$|<{5,9} SEARCH|>{5,9} REPLACE)') %}{{ unsupported("a block cannot hold its own markers") }}{% endif %}
      {% if not old.strip() %}{{ unsupported("a block cannot look for blank lines") }}{% endif %}
      {{ path }}
      ```
      <<<<<<< SEARCH
      {% for line in before %}
      {{ line }}
      {% endfor %}
      =======
      {% for line in after %}
      {{ line }}
      {% endfor %}
      >>>>>>> REPLACE
      ```

repository: {}
side_requests:
  commit: {when: [{system: generates concise.* Git commit messages}]}
  compaction: {when: [{system: summarize this partial conversation}]}
owns: [.aider.chat.history.*, .aider.input.history, .aider.tags.cache.*]
