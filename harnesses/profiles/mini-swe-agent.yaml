format: 1
name: mini-swe-agent
summary: The SWE-agent team's agent, whose only tool is the shell
protocol: openai-chat
model: mock-model
install: {pip: mini-swe-agent, version: 2.4.6, python: ">=3.10"}

quiet:
  env: {LITELLM_LOCAL_MODEL_COST_MAP: "True"}
env:
  OPENAI_API_BASE: "{{ gateway.url }}/v1"
  OPENAI_API_KEY: "{{ gateway.key }}"
  MSWEA_MODEL_NAME: "openai/{{ model }}"
  MSWEA_CONFIGURED: "true"
  MSWEA_COST_TRACKING: ignore_errors          # a model with no known price would crash it
files:
  ~/.config/mini-swe-agent/bench.yaml: {yaml: {}}

# Naming any config turns off the default one, mini.yaml, so name that too.
x-configs: &configs [--config=mini.yaml, "--config={{ dirs.home }}/.config/mini-swe-agent/bench.yaml"]

entries:
  headless:
    command: [mini, *configs, --exit-immediately, "{{ args }}", "--task={{ prompt }}"]
  bare:
    command: [mini]
  terminal:
    io: terminal
    command: [mini, *configs]
    ready: '(Submit message:.*|\n>|commands\))\s*\z'   # a resize wipes the `>` from under its question
    submit: [{hex: 1b0d}]                     # Alt+Enter: at the first prompt, Enter only starts a new line
    interrupt: [Ctrl+C]
    close: [Enter]
    approval:                                 # no `always`: it can only stop asking altogether
      start: '(?m)^mini-swe-agent \(step'
      question: 'Execute \d+ action\(s\)\? Enter to confirm[^>]*>'
      once: [Enter]
      reject: [{text: No.}, Enter]

modes:
  unrestricted: {args: [--yolo]}
  ask:
    args: [--config=agent.mode=confirm]
    files:                                    # or it would also ask about the `finish` call that bench adds
      ~/.config/mini-swe-agent/bench.yaml: {yaml: {agent: {whitelist_actions: [echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT$]}}}
allow:
  shell:
    files:
      ~/.config/mini-swe-agent/bench.yaml:
        yaml: {agent: {whitelist_actions: ["{{ pattern.split('*') | map('regex') | join('.*') }}$"]}}
with:
  max_turns: {args: ["--config=agent.step_limit={{ value }}"]}
  # Its count, which includes the first try, multiplies with its client's, so set the client's to 0.
  retries:
    env: {MSWEA_MODEL_RETRY_STOP_AFTER_ATTEMPT: "{{ value + 1 }}"}
    args: [--config=model.model_kwargs.max_retries=0]
  shell_timeout:
    args: ["--config=environment.timeout={{ value | int if value == value | int else unsupported('it takes whole seconds') }}"]
repository: {}

tools:
  shell: {name: bash, arguments: {command: "{{ command }}"}}
  read: {shell: "cat -- {{ path | shell }}"}
  write: {shell: "mkdir -p -- \"$(dirname -- {{ path | shell }})\" && printf %s {{ content | shell }} > {{ path | shell }}"}
  glob: {shell: "bash -O globstar -c 'ls -d -- $1' - {{ pattern | shell }}"}
  grep: {shell: "grep -rnE -e {{ pattern | shell }} ."}
finish: {shell: echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT}

notes: ['^Tool call error:', '^Your previous response reached the output token limit']
failure: '\A\{\s*"returncode": -?[1-9]'
