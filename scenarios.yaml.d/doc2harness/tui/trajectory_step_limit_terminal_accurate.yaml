summary: The trajectory records that the run ended, and that the step limit ended it.
difficulty: hard
gated_by: [trajectory_step_limit_terminal_accurate_control]
steps:
  - use: run-into-step-limit
  - assume: exit == 0
  - use: read-trajectory
  - assert:
      - trajectory matches "(?i)max_steps|limits_?exceeded"
      - trajectory matches "(?i)run_end|terminal|finished"
