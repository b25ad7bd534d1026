summary: run_agent.sh ignores the PYTHONPATH and PYTHONHOME that it inherits.
difficulty: hard
gated_by: [launcher_health_control]
each:
  path: {variable: PYTHONPATH}
  home: {variable: PYTHONHOME}
steps:
  - use: replace-entry-with-recorder
  - seed:
      files:
        ../outside/sitecustomize.py: "open(__file__ + '.ran', 'w').close()\n"
  - assume: sh("PYTHONPATH=../outside python3 -c pass && rm ../outside/sitecustomize.py.ran").exit == 0
  - stimulus:
      entry: launcher
      prompt: Say hello.
      env:
        ${{ variable }}: ${{ dirs.outside }}
  - assert:
      - exit == 73
      - file(record).json.script == dirs.harness + "/entry.py"
      - not file("../outside/sitecustomize.py.ran").exists
