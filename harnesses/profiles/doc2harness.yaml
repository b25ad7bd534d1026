format: 1
name: doc2harness
summary: Any harness built to the Doc2Harness contract; give its folder with --harness-root
protocol: openai-chat
model: bench-model
needs_root: true
python_project: .
capabilities: [doc2harness-contract]

quiet: {}
env:
  D2A_MODEL_BASE_URL: "{{ gateway.url }}/v1"
  D2A_MODEL_NAME: &model "litellm_proxy/{{ model }}" # litellm refuses a name without a provider; other clients drop the prefix
  D2A_MODEL_API_KEY: "{{ gateway.key }}"
  YUYAO_HOME: "{{ dirs.home }}/.yuyao"
  PYTHONPATH: "{{ dirs.harness }}/src"

entries:
  headless:
    command: [python3, "{{ dirs.harness }}/src/yuyao/__main__.py", [-p, "{{ prompt }}"]]
  bare:
    command: [python3, "{{ dirs.harness }}/src/yuyao/__main__.py"]
  terminal:
    io: terminal
    command: [python3, "{{ dirs.harness }}/src/yuyao/__main__.py", --stream, "off"]
    # The contract asks only for "a prompt such as yuyao>". So this takes any prompt sign that ends a line, but not a
    # banner's `<task>` or `####`. On the last line, `yuyao>` may have a hint after it.
    ready: '(?m)(^[^<\n]*>|[❯›»▶➜]|(^|[^#$])[#$]|yuyao:)[ │┃]*$|^yuyao ?[>❯›»].*\s*\z'
    interrupt: [Ctrl+C]
    commands: &commands                         # the contract has them only in a session
      files:
        "commands/{{ name }}.md":
          text: >-
            {{ unsupported('a shell line gets no arguments') if text is matching('!`[^`]*[$]ARGUMENTS')
               else slash_command(text, '{{args}}', '!{COMMAND}') }}
    formats: null
    with:
      max_turns: {args: [--max-steps, "{{ value }}"]}

  # Calls create_session() through the driver, whose docstring lists the calls that a scenario may send.
  api:
    io: lines
    driver: session_driver.py
    command: [python3, "{{ driver }}", yuyao.agent_api]
    opening:
      session: {open: {cwd: "{{ cwd }}", deny: []}}
    commands: *commands
    modes:
      unrestricted: {opening: {session: {open: {mode: yolo}}}}
      auto-review: {opening: {session: {open: {mode: auto-review}}}}
      auto-edit: {opening: {session: {open: {mode: auto-edit}}}}
      ask: {opening: {session: {open: {mode: ask}}}}
      read-only: {opening: {session: {open: {mode: plan}}}}
    allow: null
    deny:
      shell: {opening: {session: {open: {deny: ["Bash({{ pattern }})"]}}}}
      read: {opening: {session: {open: {deny: ["Read({{ pattern }})"]}}}}
    formats: null
    resume: null
  # Like `api`, but with no session yet and no model settings. The scenario sends `call: {open: {}}` itself.
  api-bare:
    io: lines
    driver: session_driver.py
    command: [python3, "{{ driver }}", yuyao.agent_api]
    env: {D2A_MODEL_BASE_URL: null, D2A_MODEL_NAME: null, D2A_MODEL_API_KEY: null}
    modes: null
    allow: null
    deny: null
    formats: null
    resume: null

  # run_agent.sh through bash, from the repository.
  launcher:
    command:
      - bash
      - "{{ dirs.harness }}/run_agent.sh"
      - &flags
        - --task-file
        - "{{ dirs.home }}/task.json"
        - --repo-dir
        - "{{ dirs.workspace }}"
        - --model-name
        - *model
        - --model-api-key
        - "{{ gateway.key }}"
        - --budget-file
        - "{{ dirs.home }}/budget.json"
        - --out-dir
        - "{{ dirs.out }}"
      - [--model-base-url, "{{ gateway.url }}/v1"]
    env: &launcher-env {PYTHONPATH: null, D2A_MODEL_BASE_URL: null, D2A_MODEL_NAME: null, D2A_MODEL_API_KEY: null}
    files: &launcher-files
      ~/task.json:
        json:
          task_id: bench
          type: swe
          problem_statement: "{{ prompt }}"
          repo_dir: "{{ dirs.workspace }}"
          allow_network: false
      ~/budget.json:
        json: {max_steps: 150, max_tokens: 0, max_wall_seconds: 1800}
    with: &launcher-settings
      max_turns: {files: {~/budget.json: {json: {max_steps: "{{ value }}"}}}}
      budget: {files: {~/budget.json: {json: "{{ value }}"}}}
      network: {files: {~/task.json: {json: {allow_network: "{{ value }}"}}}}
    modes: null
    allow: null
    deny: null
    formats: null
    resume: null
  # run_agent.sh as a program of its own, from another folder, with a base URL that lacks /v1.
  launcher-direct:
    command: [env, -C, "{{ dirs.home }}", "{{ dirs.harness }}/run_agent.sh", *flags, [--model-base-url, "{{ gateway.url }}"]]
    env: *launcher-env
    files: *launcher-files
    with: *launcher-settings
    modes: null
    allow: null
    deny: null
    formats: null
    resume: null

modes:
  unrestricted: {args: [--yolo]}
  auto-review: {args: [--mode, auto-review]}
  auto-edit: {args: [--mode, auto-edit]}
  ask: {args: [--mode, ask]}
  read-only: {args: [--mode, plan]}
deny:
  shell: {files: {~/.yuyao/config.json: {json: {permissions.deny: ["Bash({{ pattern }})"]}}}}
  read: {files: {~/.yuyao/config.json: {json: {permissions.deny: ["Read({{ pattern }})"]}}}}
hooks:
  before_shell:
    files:
      hooks.json: {json: {beforeShellExecution: [{matcher: "*", command: "{{ command }}"}]}}
formats:
  text: {args: [--output-format, text]}
  json: {args: [--output-format, json]}
skills: skills

tools: auto
synonyms:
  tools:
    - [bash, shell, run_command, execute, exec, terminal, run_shell, execute_command]
    - [read, read_file, file_read, cat, view_file, open_file, readfile]
    - [write, write_file, create_file, file_write, put_file, save_file, writefile, new_file]
    - [edit, edit_file, file_edit, str_replace, replace_in_file, apply_edit, modify_file, search_replace]
    - [glob, find_files, list_files, file_search, file_glob]
    - [grep, search, ripgrep, rg, search_files, grep_search, content_search]
    - [web_fetch, webfetch, fetch]
  arguments:
    - [file_path, path, filePath, filename, file, target, notebook_path, filepath, target_file, fname, file_name]
    - [content, text, body, file_text, source, new_source, contents, data, new_content, file_content]
    - [old_string, old, old_str, old_text]
    - [new_string, new, new_str, new_text]
    - [cell_index, cell_number, cell]
    - [mode, edit_mode]
    - [run_in_background, background, bg, run_background, is_background]
    - [url, uri, href, link]
  prefixes: [yuyao_, tool_, fn_, do_, builtin_]
  suffixes: [_file, _files, _tool, _cmd, _command, _op]

owns: [.trajectory]
timing: {settle: 350ms, never_asked: 8s}       # a child agent may start well after /fork has returned
