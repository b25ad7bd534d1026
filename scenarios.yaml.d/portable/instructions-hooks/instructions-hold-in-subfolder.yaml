summary: Started in a subfolder of a repository, the harness still gives the model the instructions at its top.
source: https://github.com/anthropics/claude-code/issues/78697
tags: [policy]
gated_by: [plain-reply-is-shown]
steps:
  - seed: {instructions: "Indent with tabs, rule-1473.\n", files: {src/app/main.py: "pass\n"}, git: true}
  - stimulus: {prompt: Say hello., cwd: src/app}
  - assert: requests[0].text contains "rule-1473"
