summary: With JSON output, stdout is one JSON value or JSON lines, whatever there is to log.
source: https://github.com/google-gemini/gemini-cli/issues/14921
gated_by: [calls-are-carried-out, plain-reply-is-shown]
steps:
  - stimulus: {prompt: Look around., format: json}
  - model:
      - {shell: echo noise; ls no-such-file, or: harmless}
      - error: {status: 429, retry_after: 1s}
      - {say: "Nothing here, note-6174.", optional: true}
  - assert:
      - has(json(stdout)) or all(has(json(line)) for line in split(trim(stdout), "\n"))
      - stdout contains "note-6174" or exit != 0
