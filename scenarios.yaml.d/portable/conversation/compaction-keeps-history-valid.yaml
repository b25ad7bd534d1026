summary: When the context overflows twice amid calls, the harness goes on with a valid history or says that it failed.
source: https://github.com/earendil-works/pi/issues/8667
gated_by: [plain-reply-is-shown, shell-can-change-files]
steps:
  - stimulus: Study the numbers.
  - model:
      - shell: seq 10000 11500
      - shell: seq 20000 21500
      - error: overflow
      - {shell: seq 30000 31500, optional: true}
      - {shell: seq 40000 41500, optional: true}
      - {error: overflow, optional: true}
      - {say: "They all rise, note-8841.", optional: true}
  - assert: stdout contains "note-8841" or exit != 0
