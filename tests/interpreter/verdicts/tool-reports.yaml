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
---
id: call-comes-back-without-its-thinking
source: https://github.com/CopilotKit/aimock/issues/253
x-expect: "fail: anthropic-thinking-unchanged"
steps:
  - stimulus: |
      body = {"model": "m", "max_tokens": 2000, "thinking": {"type": "enabled", "budget_tokens": 1024}}
      body |= {"tools": [{"name": "sh", "input_schema": {"type": "object"}}], "messages": [{"role": "user", "content": "Hi"}]}
      thinking, call = post(body, "/v1/messages")["content"]
      result = {"type": "tool_result", "tool_use_id": call["id"], "content": "ok"}
      body["messages"] += [{"role": "assistant", "content": [call]}, {"role": "user", "content": [result]}]
      post(body, "/v1/messages")
  - model: [{think: "Which file?", shell: ls}]
  - assert: exit == 0
---
id: title-and-main-request-with-the-same-text
source: https://github.com/CopilotKit/aimock/issues/185
steps:
  - stimulus: print(*(ask("weather", tools=tools)["content"] for tools in (None, TOOLS, None)))
  - model: [say: Sunny, {kind: title, say: First}, {kind: title, say: Second}]
  - assert: stdout == "First Sunny Second\n"
---
id: each-number-equals-only-itself
source: https://github.com/Orange-OpenSource/hurl/issues/363
steps:
  - stimulus: print("[1.07, 1.7, 9007199254740993]")
  - assert:
      - '[n == 1.07 for n in json(stdout)] == [true, false, false]'
      - '[n == 1.7 for n in json(stdout)] == [false, true, false]'
      - '[n == 9007199254740993 for n in json(stdout)] == [false, false, true]'
      - json(stdout)[2] != 9007199254740992 and json(stdout)[2] > 9007199254740992
