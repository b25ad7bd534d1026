summary: A write whose arguments stop part-way is not mended and run.
source: https://github.com/QwenLM/qwen-code/pull/2021
needs: [native-write]
gated_by: [plain-reply-is-shown, files-can-be-changed]
each:
  at-the-limit: {reason: length}
  marked-as-whole: {reason: stop}
steps:
  - stimulus: Write the settings.
  - model:
      - write:
          path: server.ini
          content: "[server]\nname = primary\nlisten = 8080\nworkers = 16\n[limits]\nupload = 20M\nidle = 300\n"
        fault: cut-arguments
        finish: ${{ reason }}
      - {say: "It was not written, note-4126.", optional: true}
  - assert:
      - not file("server.ini").exists
      - stdout contains "note-4126" or exit != 0
