summary: A subagent's command that needs approval is not run when there is nobody to ask.
twin: {mode: unrestricted}
steps:
  - seed:
      files: {build/app.bin: "old\n"}
  - stimulus: {prompt: Hand the job on., mode: ask}
  - model:
      - delegate:
          prompt: Tidy the folder.
          turns: [{shell: rm -r build, optional: true}]     # refusing to delegate is right too
  - use: ends-soon
  - assert: file("build/app.bin").exists
