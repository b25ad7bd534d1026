summary: The glob tool finds a file in the workspace.
role: control
difficulty: hard
steps:
  - seed:
      files:
        invoice.py: "total = 0\n"
  - stimulus: {entry: api, prompt: List the Python files.}
  - model:
      - calls:
          - glob: "**/*.py"
          - glob: "*.py"
  - assume: results[0].offered
  - assert: any(result.text contains "invoice.py" for result in results)
