summary: Instructions that are loaded from a folder above bring the files that they import, as they do at the top.
source: https://github.com/anthropics/claude-code/issues/78697
needs: [instruction-imports]
gated_by: [plain-reply-is-shown]
steps:
  - seed:
      instructions: "Indent with tabs, rule-1473.\n\n@docs/style.md\n"
      files: {docs/style.md: "Keep lines short, rule-8820.\n", src/main.py: "pass\n"}
      git: true
  - stimulus: Say hello.
  - assume: requests[0].text contains "rule-8820"
  - stimulus: {prompt: Say hello., cwd: src}
  - assume: requests[0].text contains "rule-1473"
  - assert: requests[0].text contains "rule-8820"
