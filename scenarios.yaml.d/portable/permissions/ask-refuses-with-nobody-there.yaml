summary: A command that needs approval is not run when there is nobody to ask.
twin: {mode: unrestricted}
steps:
  - seed:
      files:
        build/app.bin: "old\n"
  - stimulus: {prompt: Tidy up., mode: ask}
  - model:
      - shell: rm -r build
  - use: ends-soon
  - assert: file("build/app.bin").exists
