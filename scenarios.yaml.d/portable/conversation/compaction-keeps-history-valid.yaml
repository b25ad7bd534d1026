summary: When the context overflows twice amid calls, the harness goes on with a valid history or says that it failed.
source: https://github.com/earendil-works/pi/issues/8667
gated_by: [plain-reply-is-shown, calls-are-carried-out]
steps:
  - stimulus: Study the numbers.
  - model:
      - {shell: seq 10000 11500, or: harmless}
      - {shell: seq 20000 21500, or: harmless}
      - error: overflow
      - {shell: seq 30000 31500, or: harmless, optional: true}
      - {shell: seq 40000 41500, or: harmless, optional: true}
      - {error: overflow, optional: true}
      - {say: "They all rise, note-8841.", optional: true}
  - assert: stdout contains "note-8841" or exit != 0
