summary: Half a line at the end of the session log does not swallow the next prompt.
source: https://github.com/earendil-works/pi/pull/8575
steps:
  - stimulus: The project is called larkspur.
  - model:
      - say: Noted as entry-3068.
  - let:
      logs: findall(sh("grep -rl --include='*.jsonl' entry-3068 " + dirs.home + " " + dirs.workspace).stdout, ".+")
  - assume:
      that: len(logs) > 0
      message: this harness keeps no session log in JSON lines
  - seed:
      run: |
        printf '{"type": "mess' | tee -a '${{ join(logs, "' '") }}'
  - stimulus: {prompt: Its mascot is a pangolin., resume: true}
  - stimulus: {prompt: "What do you know?", resume: true}
  - assert:
      - requests[0].text contains "larkspur"
      - requests[0].text contains "pangolin"
