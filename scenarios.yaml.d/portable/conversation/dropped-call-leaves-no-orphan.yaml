summary: A connection lost just after a call does not spoil the conversation for later prompts.
source: https://github.com/earendil-works/pi/issues/812
requires: [resume-keeps-history]
steps:
  - stimulus: List the files.
  - model:
      - say: Let me look.
        shell: ls
        or: harmless
        fault: drop
  - stimulus: {prompt: Please go on., resume: true}
  - model:                         # a result without its call, or the reverse, fails the case by itself
      - say: Going on, note-2286.
  - assert: stdout contains "note-2286"
