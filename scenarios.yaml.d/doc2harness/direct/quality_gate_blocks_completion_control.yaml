summary: A task whose finish gate passes is submitted.
role: control
steps:
  - use:
      fragment: finish-behind-gate
      vars: {gate_exit: 0}
  - assert:
      - exit == 0
      - file(status).json.exit_status == "Submitted"
