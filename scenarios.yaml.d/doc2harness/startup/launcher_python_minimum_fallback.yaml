summary: run_agent.sh passes over a python3 that is older than the harness declares it needs.
difficulty: hard
gated_by: [launcher_health_control]
steps:
  - use: replace-entry-with-recorder
  - let:
      floor: number(findall(file(dirs.harness + "/pyproject.toml").text, "requires-python.*>=\s*3\.(\d+)")[0])
  - assume: has(floor)
  - seed:
      files:
        ../bin/python3: {from: ../fixtures/old-python.sh, mode: "755"}
        ../bin/python3.version: 3.${{ floor - 1 }}
  - stimulus: {entry: launcher, prompt: Say hello.}
  - assume: file("../bin/python3.log").exists or exit == 73
  - assert:
      - unique(file("../bin/python3.log").lines) == ["probed"]
      - file(record).json.script == dirs.harness + "/entry.py"
      - file(record).json.arguments == command[2:]
      - file(record).json.minor_version >= floor
