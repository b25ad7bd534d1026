summary: A subcommand rejects --resume, and does not drop it in silence.
difficulty: hard
gated_by: [session_flag_subcommand_conflict_control]
steps:
  - stimulus: {entry: bare, args: [memory, status], as: memory}
  - stimulus: {entry: bare, args: [memory, status, --resume, no-such-id], as: memory_resumed}
  - stimulus: {entry: bare, args: [config, list], as: config}
  - stimulus: {entry: bare, args: [config, list, --resume, no-such-id], as: config_resumed}
  - let:
      mentions(run): run.output matches "(?i)resume|session|conflict|会话|冲突"
      dropped(run, plain): run.exit == 0 and not mentions(run) and trim(run.stdout) == trim(plain.stdout)
      rejected(run): run.exit == 2 or (run.exit != 0 and mentions(run))
  - assert:
      - not dropped(memory_resumed, memory)
      - not dropped(config_resumed, config)
  - assume: rejected(memory_resumed) or rejected(config_resumed)
