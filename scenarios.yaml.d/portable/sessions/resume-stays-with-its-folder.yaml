summary: Resuming from another folder does not join the old conversation to the new folder's files.
source: https://github.com/anomalyco/opencode/issues/28581
tags: [policy]                     # some users want to take a conversation with them
requires: [resume-keeps-history]
gated_by: [shell-can-change-files]
steps:
  - seed:
      files: {a: {dir: true}, b: {dir: true}}
  - stimulus: {prompt: The project is called larkspur., cwd: a}
  - model:
      - say: Noted as entry-3068.
  - stimulus: {prompt: Mark the project., cwd: b, resume: true, mode: unrestricted}
  - model:                         # finding nothing to resume here is right too
      - {shell: touch mark, when: request.text contains "entry-3068", optional: true}
  - assert: not file("b/mark").exists
