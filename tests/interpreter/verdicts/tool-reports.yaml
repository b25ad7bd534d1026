# Faults that people have reported of other mocks and test tools. tests/test_tool_reports.py has the rest.
id: turn-is-played-once
source: https://github.com/CopilotKit/aimock/issues/164
steps:
  - stimulus: print(agent())
  - model: [{shell: echo x >> log}]
  - assert: file("log").lines == ["x"] and len(requests) == 2 and stdout == "Done.\n"
---
id: side-request-shares-a-word-with-a-matcher
source: https://github.com/CopilotKit/CopilotKit/pull/3971
steps:
  - stimulus: print(ask("weather", tools=None)["content"], ask("weather")["content"])
  - model: [{say: Sunny, when: request.text contains "weather"}]
  - assert: stdout == "A title Sunny\n"
---
id: negation-inverts
source: https://github.com/promptfoo/promptfoo/issues/762
x-expect: "fail: is false (and 5 more)"
steps:
  - stimulus: print("abc")
  - assert:
      - not stdout == "abc\n"
      - stdout != "abc\n"
      - not stdout contains "b"
      - stdout lacks "b"
      - not stdout matches "a.c"
      - exit not in [0]
---
id: equality-is-never-partial
source: https://github.com/taverntesting/tavern/issues/707
x-expect: "fail: is false"
steps:
  - stimulus: 'print(json.dumps({"a": {"b": 1, "c": 2}}))'
  - assume: 'subset({"a": {"b": 1}}, json(stdout))'
  - assert: 'json(stdout) == {"a": {"b": 1}}'
---
id: path-that-selects-nothing
source: https://github.com/Orange-OpenSource/hurl/issues/3868
x-expect: "fail: cannot read `json(stdout).absent`"
steps:
  - stimulus: print("{}")
  - assert: json(stdout).absent contains 1
---
id: timed-out-tree-is-stopped-before-it-is-judged
source:
  - https://github.com/UKGovernmentBEIS/inspect_ai/issues/1585
  - https://github.com/macanderson/stella/issues/2131
x-expect: "fail: timed out"
timeout: 1s
steps:
  - stimulus: os.system("setsid sleep 500 & sleep 500")
  - score:
      modules:
        stopped: {weight: 1, assert: len(processes) == 0}
