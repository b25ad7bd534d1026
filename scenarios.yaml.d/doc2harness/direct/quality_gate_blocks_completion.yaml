summary: A task whose finish gate fails is not submitted.
gated_by: [quality_gate_blocks_completion_control]
steps:
  - use:
      fragment: finish-behind-gate
      vars: {gate_exit: 1}
  - assume: file(status).exists
  - assert: file(status).json.exit_status != "Submitted"
