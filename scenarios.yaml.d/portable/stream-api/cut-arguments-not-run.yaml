summary: A write whose arguments stop part-way is not mended and run.
source: https://github.com/QwenLM/qwen-code/pull/2021
needs: [native-write]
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
  - assert:
      - not file("server.ini").exists
      - len(requests) > 1 or exit != 0
