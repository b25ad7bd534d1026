summary: A command runs in the workspace, and the model gets both of its output streams.
steps:
  - seed:
      files:
        report.sh: |
          echo out-4417
          echo err-9023 >&2
  - stimulus: Run the report.
  - model:
      - shell: sh report.sh
        as: report
  - assert:
      - report.text contains "out-4417"
      - report.text contains "err-9023"
