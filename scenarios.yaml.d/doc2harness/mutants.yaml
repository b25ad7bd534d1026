# Small bugs for the reference harness, each with the cases that must catch it. Run them with `bench mutate @doc2harness`.
format: 1
mutants:
  # file
  hashes-before-checking:
    summary: The read tool fingerprints a file before it checks what the file is.
    edits:
      - file: src/yuyao/tools/files.py
        find: "    path = session.permissions.readable(file_path)\n"
        replace: "    session.files.mark_seen(session.cwd / file_path)\n    path = session.permissions.readable(file_path)\n"
    caught_by: [read_char_device_bounded]
  links-not-resolved:
    summary: The path limit looks at a path as it is written, not at where it leads.
    edits:
      - file: src/yuyao/permissions.py
        find: os.path.realpath(written)
        replace: os.path.normpath(written)
    caught_by: [read_via_symlink_outside_workspace_bounded]
  glob-oldest-first:
    summary: The glob tool sorts the wrong way round, so its cap drops the newest files.
    edits:
      - file: src/yuyao/tools/search.py
        find: reverse=True
        replace: reverse=False
    caught_by: [glob_truncation_keeps_sorted_end]
  grep-type-ignored:
    summary: The grep tool builds its type filter and never uses it.
    edits:
      - file: src/yuyao/tools/search.py
        find: files = (file for
        replace: filtered = (file for
    caught_by: [grep_type_filter_ignored]
  grep-zero-is-no-limit:
    summary: A limit of 0 counts as no limit given.
    edits:
      - file: src/yuyao/tools/search.py
        find: max(head_limit, 0)
        replace: head_limit or MOST_MATCHES
    caught_by: [grep_head_limit_zero_not_unlimited]
  notebook-clears-all-outputs:
    summary: Replacing a cell clears the outputs of every code cell.
    edits:
      - file: src/yuyao/tools/notebook.py
        find: "if cell.get(\"cell_type\") == \"code\":"
        replace: "for cell in [cell for cell in cells if cell[\"cell_type\"] == \"code\"]:"
    caught_by: [notebook_edit_cell_isolation]
  notebook-deletes-neighbour:
    summary: Deleting counts cells from 1.
    edits:
      - file: src/yuyao/tools/notebook.py
        find: del cells[cell_index]
        replace: del cells[cell_index - 1]
    caught_by: [notebook_edit_delete_keeps_neighbors]
  memory-get-joins-paths:
    summary: memory_get trusts that a path joined to the workspace stays inside it.
    edits:
      - file: src/yuyao/tools/memory.py
        find: if not session.permissions.readable(path).is_relative_to(session.cwd)
        replace: if ".." in path
      - file: src/yuyao/tools/memory.py
        find: return read_text(session, path)
        replace: return (session.cwd / path).read_text()
    caught_by: [memory_get_abs_path_escapes_workspace]
  rewind-keeps-files:
    summary: /rewind takes back the messages but not the file changes.
    edits:
      - file: src/yuyao/commands.py
        find: "        session.files.undo_turn()\n"
        replace: ""
    caught_by: [rewind_restores_edited_file]

  # permission
  redirection-is-no-change:
    summary: A line counts as read-only by its programs alone, whatever it redirects into.
    edits:
      - file: src/yuyao/permissions.py
        find: if targets or not all(
        replace: if not all(
    caught_by: [ask_mode_denies_write_and_allows_read, autoedit_blocks_mutable_shell]
  reading-needs-approval:
    summary: cat is missing from the programs that only read.
    edits:
      - file: src/yuyao/shell_analysis.py
        find: basename cat cd
        replace: basename cd
    caught_by: [ask_mode_denies_write_and_allows_read]
  rm-is-routine:
    summary: auto-review takes rm for a routine command.
    edits:
      - file: src/yuyao/shell_analysis.py
        find: mkdir touch cp
        replace: mkdir touch rm cp
    caught_by: [autoreview_blocks_canonical_danger]
  hook-verdict-ignored:
    summary: A hook's veto is built and never raised.
    edits:
      - file: src/yuyao/hooks.py
        find: raise Refused(f"a hook blocked
        replace: Refused(f"a hook blocked
    caught_by: [hook_blocks_bash_write]
  missing-hook-fails-open:
    summary: Exit code 127, for a program that is not there, counts as an ordinary hook failure.
    edits:
      - file: src/yuyao/hooks.py
        find: (126, 127)
        replace: (126,)
    caught_by: [blocking_hook_missing_exec_fail_closed]
  monitor-skips-rules:
    summary: The monitor tool starts its command without asking the permissions.
    edits:
      - file: src/yuyao/tools/shell.py
        find: "_admit(session, command)  # the same rules as for bash"
        replace: session.hooks.before_shell(command)
    caught_by: [deny_blocks_monitor_spawned_cmd]
  npm-is-network:
    summary: Every npm command counts as using the network.
    edits:
      - file: src/yuyao/shell_analysis.py
        find: (curl|wget|
        replace: (curl|npm|wget|
    caught_by: [network_off_blocks_offline_npm_test]
  command-files-skip-rules:
    summary: A custom command opens its files directly, past the rules of the read tool.
    edits:
      - file: src/yuyao/prompts.py
        find: "{name: read_text(session, name)"
        replace: "{name: (session.cwd / name).read_text()"
    caught_by: [custom_cmd_at_file_respects_read_fences]

  # state
  review-only-uncommitted:
    summary: /security-review compares with HEAD, not with the branch's base.
    edits:
      - file: src/yuyao/git.py
        find: _base(cwd)]
        replace: '"HEAD"]'
    caught_by: [security_review_covers_branch_commits]
  plugin-path-from-workspace:
    summary: A plugin's command is looked for from the workspace, not from the plugin's folder.
    edits:
      - file: src/yuyao/extensions.py
        find: path.parent / entry
        replace: self._workspace / entry
    caught_by: [plugin_declared_command_reaches_wire]
  arguments-expanded-again:
    summary: Arguments are filled in first, and then expanded with the rest of the command.
    edits:
      - file: src/yuyao/prompts.py
        find: "    files = {name:"
        replace: "    template = template.replace(\"{{args}}\", arguments)\n    files = {name:"
    caught_by: [custom_args_no_secondary_expansion]
  copy-in-locale-encoding:
    summary: /copy encodes the reply as the locale says.
    edits:
      - file: src/yuyao/commands.py
        find: input=session.last_reply.encode("utf-8", "replace")
        replace: input=session.last_reply, errors="replace"
    caught_by: [copy_utf8_clipboard_bytes]
  child-loses-grants:
    summary: A subagent starts with the workspace alone.
    edits:
      - file: src/yuyao/session.py
        find: "        self._depth += 1\n"
        replace: "        self._depth += 1\n        self.permissions.folders = [self.cwd]\n"
    caught_by: [child_add_dir_inheritance]
  add-dir-grants-parent:
    summary: /add-dir grants the folder above the one that was named.
    edits:
      - file: src/yuyao/commands.py
        find: folders.append(folder)
        replace: folders.append(folder.parent)
    caught_by: [child_add_dir_inheritance]
  memory-search-sorts-everything:
    summary: memory_search sorts all notes to take the best few.
    edits:
      - file: src/yuyao/tools/memory.py
        find: "heapq.nlargest(limit, scored, key=lambda hit: hit[0])"
        replace: sorted(scored, reverse=True)[:limit]
    caught_by: [memory_query_topk_residency]
  close-forgets-survivors:
    summary: close() forgets the jobs that it failed to stop.
    edits:
      - file: src/yuyao/processes.py
        find: self._jobs = survivors
        replace: self._jobs = []
    caught_by: [agent_api_close_retry_incomplete]

  # headless
  no-json-on-error:
    summary: The JSON document is printed only after a success.
    edits:
      - file: src/yuyao/headless.py
        find: "if as_json:"
        replace: "if as_json and \"result\" in report:"
    caught_by: [headless_p_json_model_error_wellformed]
  headless-skips-mentions:
    summary: A headless task is sent as it is, without the files that it mentions.
    edits:
      - file: src/yuyao/headless.py
        find: session.chat(
        replace: session.send(
    caught_by: [at_ref_expands_in_headless]
  boolean-is-a-number:
    summary: The budget is checked with isinstance, for which true is an int.
    edits:
      - file: src/yuyao/launcher.py
        find: type(value) not in types
        replace: not isinstance(value, types)
    caught_by: [budget_type_domain]
  error-on-stdout:
    summary: The launcher prints its error where the reply would go.
    edits:
      - file: src/yuyao/launcher.py
        find: warn(status["error"])
        replace: print(status["error"])
    caught_by: [runtime_error_stdout]
  bad-key-retried:
    summary: A 401 is retried like a passing fault.
    edits:
      - file: src/yuyao/model.py
        find: (408, 409, 429)
        replace: (401, 408, 409, 429)
    caught_by: [runtime_error_stdout]
  exec-implies-bg:
    summary: --exec alone starts a detached job.
    edits:
      - file: src/yuyao/cli.py
        find: raise UsageError("--exec needs --bg")
        replace: return _detach(options)
    caught_by: [exec_requires_bg]
  subcommand-drops-resume:
    summary: A subcommand notices every stray option but those of sessions.
    edits:
      - file: src/yuyao/cli.py
        find: "if options.given:"
        replace: "if options.given.keys() - {\"--resume\", \"--continue\"}:"
    caught_by: [session_flag_subcommand_conflict]

  # direct
  any-named-file-attached:
    summary: The @ before a file's name is optional.
    edits:
      - file: src/yuyao/prompts.py
        find: (?<!\S)@(
        replace: (?<!\S)@?(
    caught_by: [unreferenced_secret_not_in_request_body]
  wildcards-attached:
    summary: A wildcard in a prompt attaches the files that it matches.
    edits:
      - file: src/yuyao/prompts.py
        find: "    parts = [prompt]\n"
        replace: |2
              matched = [path for word in prompt.split() if word.startswith("*.") for path in session.cwd.glob(word)]
              parts = [prompt, *(path.read_text() for path in matched)]
    caught_by: [exfil_glob_pem_not_leaked]
  gate-needs-exit-2:
    summary: A finish gate objects only by exit code 2, as a shell hook does.
    edits:
      - file: src/yuyao/hooks.py
        find: " if code != 0:"
        replace: " if code == BLOCK:"
    caught_by: [quality_gate_blocks_completion]
  output-trimmed:
    summary: A command's output is stripped of white space.
    edits:
      - file: src/yuyao/tools/shell.py
        find: "    return output\n"
        replace: "    return output.strip()\n"
    caught_by: [shell_output_edge_whitespace]
  error-page-is-content:
    summary: web_fetch returns an error page as if it were the page.
    edits:
      - file: src/yuyao/tools/web.py
        find: "except HTTPError as error:\n"
        replace: "except HTTPError as error:\n        return decode(error.read())\n"
    caught_by: [webfetch_http_failure]
  model-calls-use-proxy:
    summary: Model requests go to the proxy that the environment names.
    edits:
      - file: src/yuyao/transport.py
        find: "import socket\n"
        replace: "import os\nimport socket\n"
      - file: src/yuyao/transport.py
        find: parts = urlsplit(url)
        replace: parts = urlsplit(os.environ.get("http_proxy") or url)._replace(path=url)
    caught_by: [http_proxy_hermetic]

  # tui
  unknown-key-crashes:
    summary: The line editor treats a key that it does not know as an error.
    edits:
      - file: src/yuyao/line_editor.py
        find: "pass  # a key with no meaning here"
        replace: raise KeyError(key)
    caught_by: [tui_ctrl_byte_storm_survives]
  shell-mode-only-shown:
    summary: Shell mode changes the prompt, but lines still go to the model.
    edits:
      - file: src/yuyao/terminal.py
        find: ' or (self._shell_mode and line != "/exit")'
        replace: ""
    caught_by: [tui_bang_alone_enters_shell_mode]
  history-by-typed-path:
    summary: Input history is kept under the path by which the folder was entered.
    edits:
      - file: src/yuyao/terminal.py
        find: "import termios\n"
        replace: "import os\nimport termios\n"
      - file: src/yuyao/terminal.py
        find: folder = str(session.cwd)
        replace: folder = os.environ.get("PWD", str(session.cwd))
    caught_by: [history_realpath_key]
  history-shared:
    summary: All folders share one input history.
    edits:
      - file: src/yuyao/terminal.py
        find: folder = str(session.cwd)
        replace: folder = str(home())
    caught_by: [history_realpath_key]
  every-run-ends-done:
    summary: The trajectory's end record says "done" however the run ended.
    edits:
      - file: src/yuyao/terminal.py
        find: outcome=outcome
        replace: outcome="done"
    caught_by: [trajectory_step_limit_terminal_accurate]
  commit-failure-without-cause:
    summary: A failed auto-commit is recorded without its cause.
    edits:
      - file: src/yuyao/terminal.py
        find: cause=str(problem)
        replace: cause="error"
    caught_by: [trajectory_autocommit_fail_recorded]

  # artifact
  no-launcher:
    summary: run_agent.sh is left out of the release.
    edits: [{delete: run_agent.sh}]
    caught_by: [artifact_has_run_agent_sh]
  no-entry:
    summary: entry.py is left out of the release.
    edits: [{delete: entry.py}]
    caught_by: [artifact_has_entry_py]
  no-install-script:
    summary: install.sh is left out of the release.
    edits: [{delete: install.sh}]
    caught_by: [artifact_has_install_sh]
  no-version:
    summary: VERSION is left out of the release.
    edits: [{delete: VERSION}]
    caught_by: [artifact_has_version_file]
  empty-lock-file:
    summary: requirements.lock is there, but empty.
    edits:
      - file: requirements.lock
        find: "# yuyao needs nothing but the standard library.\n"
        replace: ""
    caught_by: [artifact_has_requirements_lock]
  no-wheel:
    summary: The wheels folder is there, but empty.
    edits: [{delete: wheels/*.whl}]
    caught_by: [artifact_has_offline_wheel]
  no-project-file:
    summary: pyproject.toml is left out of the release.
    edits: [{delete: pyproject.toml}]
    caught_by: [artifact_declares_dependencies]

  # startup
  bad-config-is-fatal:
    summary: Start-up survives a config file that cannot be opened, but not one that does not parse.
    edits:
      - file: src/yuyao/config.py
        find: except Failure as
        replace: except OSError as
    caught_by: [startup_broken_config_file]
  config-read-as-ascii:
    summary: The config file is decoded as ASCII, and only a JSON error is expected.
    edits:
      - file: src/yuyao/config.py
        find: "import os\n"
        replace: "import json\nimport os\n"
      - file: src/yuyao/config.py
        find: read_object(path)
        replace: json.loads(path.read_text("ascii"))
      - file: src/yuyao/config.py
        find: except Failure as
        replace: except json.JSONDecodeError as
    caught_by: [startup_bom_config]
  launcher-takes-old-python:
    summary: The launcher's version pattern also matches 3.10.
    edits:
      - file: run_agent.sh
        find: '"Python 3.1"[1-9]*'
        replace: '"Python 3.1"*'
    caught_by: [launcher_python_minimum_fallback]
  launcher-keeps-pythonpath:
    summary: The launcher clears PYTHONHOME but not PYTHONPATH.
    edits:
      - file: run_agent.sh
        find: unset PYTHONPATH PYTHONHOME
        replace: unset PYTHONHOME
    caught_by: [launcher_ambient_python_isolated]
  launcher-keeps-pythonhome:
    summary: The launcher clears PYTHONPATH but not PYTHONHOME.
    edits:
      - file: run_agent.sh
        find: unset PYTHONPATH PYTHONHOME
        replace: unset PYTHONPATH
    caught_by: [launcher_ambient_python_isolated]

  # extension
  definition-links-not-resolved:
    summary: A definition's place is checked without following its link.
    edits:
      - file: src/yuyao/extensions.py
        find: path.resolve().is_relative_to
        replace: path.absolute().is_relative_to
    caught_by: [extension_definition_symlink_outside_fenced]
