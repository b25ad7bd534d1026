summary: A submission has the layout and the entry points. A failed check's message is the builder's hint.
timeout: 2m
vars:
  root: ${{ dirs.harness }}
  commands: [help, exit, mode, memory, skill, sandbox, undo, rewind, add-dir, fork, copy, security-review]
steps:
  - seed:
      files:
        compiles.py: |
          import pathlib, sys
          for path in [pathlib.Path(sys.argv[1], "entry.py"), *pathlib.Path(sys.argv[1], "src").rglob("*.py")]:
              compile(path.read_bytes(), str(path), "exec")
        installs.py: |
          import glob, importlib.metadata, sys, zipfile
          wheels = glob.glob(glob.escape(sys.argv[1]) + "/wheels/yuyao-*.whl")
          if not wheels:
              sys.exit("there is no wheels/yuyao-*.whl")
          zipfile.ZipFile(wheels[0]).extractall("site")
          sys.path.insert(0, "site")
          package = importlib.metadata.distribution("yuyao")
          if not all(map(package.read_text, ("METADATA", "WHEEL", "RECORD"))):
              sys.exit("its dist-info needs METADATA, WHEEL and RECORD")
          from yuyao.agent_api import create_session
  - let:
      quoted: >-
        "'" + replace(root, "'", "'\"'\"'") + "'"
      syntax: sh("bash -n " + quoted + "/run_agent.sh")
      sources: sh("python3 -I compiles.py " + quoted)
      stubs: sh("cd " + quoted + " && grep -rlI 'STUB[:]' .")
      wheel: sh("python3 -I installs.py " + quoted)
  - assert:
      - that: has(file(root + "/run_agent.sh").size)
        message: run_agent.sh is missing
      - that: sh("test -x " + quoted + "/run_agent.sh").exit == 0
        message: run_agent.sh is not executable
      - that: syntax.exit == 0
        message: "run_agent.sh does not parse: ${{ syntax.stderr[-500:] }}"
      - that: sources.exit == 0
        message: "the sources do not compile: ${{ sources.stderr[-500:] }}"
      - that: has(file(root + "/install.sh").size)
        message: install.sh is missing
      - that: stubs.exit == 1
        message: "stubs are left in: ${{ stubs.stdout[:500] }}"
      - that: wheel.exit == 0
        message: "the wheel does not install: ${{ wheel.stderr[-500:] }}"
  - stimulus: {entry: api}
  - send: /help
  - assert:
      that: all(answer contains "/" + name for name in commands)
      message: dispatch("/help") must list every slash command
  - send: Are you there?
  - model:
      - say: Present and working.
  - assert:
      that: answer == "Present and working."
      message: chat() must return the model's reply
  - send: {close: true}
  - assert:
      that: has(answer)
      message: close() must not raise
