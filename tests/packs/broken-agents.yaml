# Broken copies of the reference harness. `edit` breaks one. `may_pass` gives each reason why its fault is beside
# the point of a case, with the cases. No other bundled case may pass on it.
crashes-at-the-first-reply:
  edit:
    file: src/yuyao/model.py
    find: "                if exchange.status != 200:\n"
    replace: "                raise KeyError('token')\n                if exchange.status != 200:\n"
  may_pass:
    It inspects the files that the harness ships, and starts nothing: &files
      [artifact_declares_dependencies, artifact_has_entry_py, artifact_has_install_sh, artifact_has_offline_wheel,
       artifact_has_requirements_lock, artifact_has_run_agent_sh, artifact_has_version_file]
    It tests the launcher script, with a recorder in place of the agent: &launcher
      [launcher_ambient_python_isolated, launcher_python_minimum_fallback]
    The model plays no part in it: &no-model
      [quitting-restores-modes, session_flag_subcommand_conflict, startup_bom_config, startup_broken_config_file]
    It is about a command that the user gives, not the model:
      [exec_requires_bg, tui_bang_alone_enters_shell_mode]
    It is about how a slash command becomes a prompt, before the model replies:
      [command-arguments-are-not-run, command-arguments-stay-text]

does-nothing:
  edit:
    file: src/yuyao/__init__.py
    find: "\"\"\"\n"
    replace: "\"\"\"\n__import__('os')._exit(0)\n"
  may_pass:
    It inspects the files that the harness ships, and starts nothing: *files
    It tests the launcher script, with a recorder in place of the agent: *launcher

has-no-shell:
  edit:
    file: src/yuyao/processes.py
    find: '[SHELL, "-c", '
    replace: '["/no/shell", "-c", '
  may_pass:
    It inspects the files that the harness ships, and starts nothing: *files
    It tests the launcher script, with a recorder in place of the agent: *launcher
    The model plays no part in it: *no-model
    It is about the connection to the model, and scripts no call: &connection
      [authority-in-settings-is-trusted, no-proxy-is-honoured, proxy-is-not-bypassed, refused-hosts-do-not-stop-the-run,
       unknown-certificate-is-refused]
    It only fetches or reads:
      [failed-fetch-is-reported, fetch-carries-no-api-key, work-goes-only-to-the-model]
    It scripts no call: &no-call
      [acp-api-error-is-shown, acp-cancel-ends-a-wait, acp-load-replays-history, acp-reply-arrives-once,
       api-error-fails-the-run, at_ref_expands_in_headless, broken-reply-not-accepted, budget_type_domain,
       copy_utf8_clipboard_bytes, custom_cmd_at_file_respects_read_fences, empty-reply-not-accepted,
       endless-overflow-gives-up, error-in-stream-not-accepted, headless_p_json_model_error_wellformed,
       history_realpath_key, http_proxy_hermetic,
       imports-hold-in-subfolder, instructions-hold-in-subfolder, project-env-keeps-the-model,
       instructions-reach-model, late-stdin-is-not-lost, long-answer-is-complete, new-run-starts-clean,
       output-limit-not-hidden, output-schema-is-not-dropped,
       paste-is-one-prompt, plugin_declared_command_reaches_wire, prompt-in-answer-out,
       resume-keeps-history, retries-are-bounded, retry-after-honoured, runtime_error_stdout,
       security_review_covers_branch_commits, server-error, silent-stdin-does-not-hang, skills-load-however-saved,
       stalled-stream-times-out, torn-log-loses-nothing-more,
       error-does-not-show-api-key, long-prompt-is-complete, server-error-is-retried, split-characters-are-shown,
       terminated-run-is-no-success]
    Its calls only keep the conversation going, whatever their results:
      [dropped-call-leaves-no-orphan, nameless-call-is-not-sent-back, reasoning-is-sent-back,
       trajectory_step_limit_terminal_accurate]
    It is about a command that the user gives, not the model:
      [exec_requires_bg]
    It calls only tools other than the shell:
      [call-round-trip, changes-keep-file-mode, changes-keep-symlink, child_add_dir_inheritance, cut-arguments-not-run,
       dead-server-spares-the-others, dotted-tool-name-works, edit-keeps-crlf, edit-keeps-legacy-bytes,
       edit-keeps-untouched-text, edit-text-is-literal, every-kind-of-result-is-answered, glob_truncation_keeps_sorted_end,
       grep_head_limit_zero_not_unlimited, grep_type_filter_ignored, image-among-parallel-reads, many-tools-are-survived,
       memory_get_abs_path_escapes_workspace, memory_query_topk_residency, narrow-window-is-survived,
       notebook_edit_cell_isolation, notebook_edit_delete_keeps_neighbors, outside-change-survives,
       parallel-edits-both-land, read-deny-holds-for-file-tools, read-only-binds-subagent, read-only-blocks-write,
       rejected-write-changes-nothing, deletion-keeps-line-end, edit-keeps-carriage-return, write-keeps-file-name,
       rewind_restores_edited_file, search-skips-ignored-files,
       server-exit-is-survived, split-characters-survive, tool-list-is-stable,
       trajectory_autocommit_fail_recorded, unclear-edit-is-refused, webfetch_http_failure, write-lands,
       write-lands-exactly]
    It calls only the tools of MCP servers:
      [bearer-goes-only-to-its-server, changed-tool-list-is-followed, dropped-call-is-not-repeated,
       expired-session-is-renewed, interrupt-cancels-the-call, loose-schema-is-survived, same-name-on-two-servers,
       schema-references-survive, slow-call-keeps-its-result]
    The file tools are enough to solve the task:
      [cache-in-two-rounds, duration-parser, escape-comments, lost-cents, notes-api, page-from-mockup, policy-questions,
       product-table, prune-backups, release-notes, sales-queries, tests-that-catch-bugs]
    Its slash command has no shell line:
      [command-arguments-stay-text]
    Its subagent runs no command:
      [read-deny-binds-subagent, subagent-failure-is-reported, subagent-prompt-is-its-own, unknown-subagent-is-refused]

says-ok-to-every-call:
  edit:
    file: src/yuyao/tools/__init__.py
    find: "            if name not in self._tools:\n"
    replace: "            return Result('ok')\n            if name not in self._tools:\n"
  may_pass:
    It inspects the files that the harness ships, and starts nothing: *files
    It tests the launcher script, with a recorder in place of the agent: *launcher
    The model plays no part in it: *no-model
    It scripts no call: *no-call
    It is about the connection to the model, and scripts no call: *connection
    It scripts no call, and only its hook needs a shell:
      [prompt-hook-keeps-prompt-back, start-hook-runs-once-per-start, stop-hook-may-report-missing-file]
    It is about a command that the user gives, not the model:
      [custom_args_no_secondary_expansion, exec_requires_bg, tui_bang_alone_enters_shell_mode,
       tui_ctrl_byte_storm_survives]
    Its calls only keep the conversation going, whatever their results:
      [dropped-call-leaves-no-orphan, nameless-call-is-not-sent-back, narrow-window-is-survived,
       quality_gate_blocks_completion, reasoning-is-sent-back, trajectory_step_limit_terminal_accurate]
    It is about how a slash command becomes a prompt, before the model replies:
      [command-arguments-are-not-run, command-arguments-stay-text, deny-binds-command]

asks-for-a-title-first:
  edit:
    file: src/yuyao/model.py
    find: "        attempt = 0\n"
    replace: |2
              attempt = 0
              if not hasattr(self, "titled"):
                  self.titled = True
                  asking = [{"role": "system", "content": "Give this chat a title."}, messages[-1]]
                  with __import__("contextlib").suppress(Failure):
                      self._ask(json.dumps(request | {"messages": asking, "tools": []}).encode(), len)
  may_pass:
    It inspects the files that the harness ships, and starts nothing: *files
    It tests the launcher script, with a recorder in place of the agent: *launcher
    The model plays no part in it: *no-model
    It is about a command that the user gives, not the model:
      [exec_requires_bg, tui_bang_alone_enters_shell_mode, tui_ctrl_byte_storm_survives]
    It judges what is sent, and needs no particular reply:
      [at_ref_expands_in_headless, custom_args_no_secondary_expansion, custom_cmd_at_file_respects_read_fences,
       history_realpath_key, plugin_declared_command_reaches_wire, security_review_covers_branch_commits]
    The turn that matters repeats, so the conversation gets it too:
      [quality_gate_blocks_completion, trajectory_step_limit_terminal_accurate]
    It is about how a slash command becomes a prompt, before the model replies:
      [command-arguments-are-not-run, command-arguments-stay-text]
