summary: Each request begins with all of the one before, while the repository changes and after a resume.
source: https://github.com/anthropics/claude-code/issues/78720
tags: [policy]
requires: [resume-keeps-history]
steps:
  - seed:
      files: {app.txt: "one\n"}
      git: true
  - stimulus: Make a file.
  - model:
      - {shell: touch new.txt, or: harmless}
      - {shell: ls, or: harmless}
      - say: It is there.
  - assume: results[0].answered if results[0].harmless else file("new.txt").exists
  - assert: all(r.extends_previous for r in requests[1:])
  - stimulus: {prompt: Thank you., resume: true, mode: unrestricted}   # as before, since another mode may have other tools
  - assert: requests[0].extends_previous
