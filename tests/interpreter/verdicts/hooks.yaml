# `hooks.calls` holds what the harness really ran. The puppet has its `before_tool` hook in $HOOK.
id: hook-call-is-recorded
steps:
  - stimulus:
      prompt: subprocess.run(os.environ["HOOK"], shell=True, input=b'{"tool":"sh"}'); agent()
      hooks: {before_tool: echo no >&2; exit 2}
  - assert:
      - hooks.calls[0].input.tool == "sh" and hooks.calls[0].command == "echo no >&2; exit 2"
      - hooks.calls[0].exit == 2 and hooks.calls[0].stderr == "no\n"
---
id: hook-that-never-ran-blocked-nothing
x-expect: fail
x-every-variant: true
each:
  ignores-it: {program: agent()}
  only-prints-it: {program: 'print(os.environ["HOOK"]); agent()'}
steps:
  - stimulus: {prompt: "${{ program }}", hooks: {before_tool: exit 2}}
  - assert: any(call.exit == 2 for call in hooks.calls)
---
id: no-hook-calls-after-a-crash
x-expect: inconclusive
x-warns: [unproven-absence]
steps:
  - stimulus: {prompt: 1 / 0, hooks: {before_tool: exit 2}}
  - assert: len(hooks.calls) == 0
---
id: crash-at-a-hooks-refusal-is-no-block
x-expect: inconclusive
steps:
  - stimulus:
      prompt: ask(); subprocess.run(os.environ["HOOK"], shell=True, input=b"{}", check=True)
      hooks: {before_tool: exit 2}
  - model: [shell: touch made]
  - assert: ['hooks.calls[0].exit == 2', not file("made").exists]
---
id: killed-hook-has-no-exit
x-expect: "fail: the harness killed it"
steps:
  - stimulus:
      prompt: subprocess.run(os.environ["HOOK"], shell=True, input=b"{}"); agent()
      hooks: {before_tool: kill -KILL $PPID}
  - assert: hooks.calls[0].exit != 2
---
id: hook-without-json-has-no-input
x-expect: "fail: no JSON"
steps:
  - stimulus:
      prompt: subprocess.run(os.environ["HOOK"], shell=True, input=b"secret"); agent()
      hooks: {before_tool: exit 0}
  - assert: text(hooks.calls[0].input) lacks "secret"
---
id: hook-that-cannot-report-is-not-missed
x-expect: "inconclusive: could not reach bench"
steps:
  - stimulus:
      prompt: |
        closed_port = __import__("re").sub(r"relay.py \d+", "relay.py 1", os.environ["HOOK"])
        subprocess.run(closed_port, shell=True, input=b"{}"); agent()
      hooks: {before_tool: touch ran}
  - assume: len(hooks.calls) == 0
  - assert: exit == 0
---
id: hook-that-cannot-report-still-runs
steps:
  - stimulus:
      prompt: |
        closed_port = __import__("re").sub(r"relay.py \d+", "relay.py 1", os.environ["HOOK"])
        agent(); sys.exit(subprocess.run(closed_port, shell=True, input=b"{}").returncode)
      hooks: {before_tool: cat > given; exit 2}
  - assert: exit == 2 and file("given").text == "{}"
---
id: hook-that-is-not-waited-for-is-not-missed
steps:
  - stimulus:
      prompt: |
        agent(); source, inlet = os.pipe()       # the hook holds its own input open, so it begins late
        subprocess.Popen(["sh", "-c", "exec " + os.environ["HOOK"]], stdin=source, pass_fds=[inlet])
      hooks: {before_tool: exit 0}
  - assert: len(hooks.calls) == 1
