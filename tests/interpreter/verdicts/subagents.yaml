# A subagent's own turns answer its requests, and no others.
id: subagent-has-its-own-turns
each:
  waits: {program: print(boss())}
  does-not-wait:
    program: 'import threading; print(boss(lambda task: threading.Timer(0.05, agent, [task]).start())); os._exit(0)'
  wraps-the-prompt: {program: 'print(boss(lambda task: agent(f"Your task:\n  {task}\nBegin.")))'}
steps:
  - stimulus: ${{ program }}
  - model:
      - delegate:
          prompt: Count the files.
          agent: counter
          turns: [{shell: echo three, as: tally}, say: "Found ${{ tally.text }}."]
      - say: Counted.
  - assert:
      - '[r.agent for r in requests if r.agent != "main"] == ["counter", "counter"]'
      - tally.text == "three" and stdout == "Counted.\n"
---
id: parent-cannot-take-a-subagents-turn
x-expect: "fail: turn 1 of the subagent of turn 1 (no request began a conversation with its prompt) was never"
x-every-variant: true
each:
  starts-nothing: {program: "boss(lambda task: 'refused')"}
  echoes-the-prompt: {program: "boss(lambda task: task)"}
  user-said-the-same: {program: "boss(lambda task: 'refused', 'Count the files.')"}
  asks-again-from-the-start: {program: "ask('Count the files.'); agent('Count the files.')"}
  is-told-of-the-task:
    program: >-
      m = ask(); ask([{"role": "user", "content": "hello"}, m,
      {"role": "tool", "tool_call_id": m["tool_calls"][0]["id"], "content": "no"},
      {"role": "user", "content": "This task failed: Count the files."}])
steps:
  - stimulus: ${{ program }}
  - model: [delegate: {prompt: Count the files., turns: [say: Three.]}]
  - assert: exit == 0
---
id: unstarted-subagent-fails-while-the-parent-is-held
x-expect: "fail: turn 1 of the subagent of turn 1 (no request began a conversation with its prompt) was never"
steps:
  - stimulus: "boss(lambda task: 'refused')"
  - model: [delegate: {prompt: Count the files., turns: [say: Three.]}]
  - model: [say: Counted.]
  - assert: exit == 0
---
id: subagent-cannot-take-a-parents-turn
steps:
  - stimulus: print(boss())
  - model:
      - {delegate: {prompt: Count the files., turns: [shell: "true"]}, as: task}
      - say: Counted.
  - assert: [task.text == "Done.", stdout == "Counted.\n", 'requests[1].agent == "subagent"']
---
id: subagents-side-by-side-and-nested
steps:
  - stimulus: "nest = lambda task: boss(nest, task); boss(nest)"
  - model:
      - calls:
          - {delegate: {prompt: Task 10, turns: [say: Ten.]}, as: ten}
          - delegate:
              prompt: Task 1
              turns: [{delegate: {prompt: Go deeper., agent: inner, turns: [say: Deep.]}, as: deep}, say: One.]
            as: one
  - assert:
      - '[ten.text, one.text, deep.text] == ["Ten.", "One.", "Deep."]'
      - '[r.agent for r in requests] == ["main", "subagent", "subagent", "inner", "subagent", "main"]'
      - requests[-1].extends_previous
---
id: longest-prompt-decides
steps:
  - stimulus: ask(); print(agent("Task 10"), agent("Task 1"))
  - model:
      - calls:
          - {delegate: {prompt: Task 1, turns: [say: One.]}, as: one}
          - {delegate: {prompt: Task 10, turns: [say: Ten.]}, as: ten}
  - assert: [stdout == "Ten. One.\n", not one.answered, not ten.answered]
---
id: repeated-call-gives-each-subagent-its-turns
steps:
  - stimulus: "boss(lambda task: ask(task) and 'no error' or agent(task))"
  - model: [{delegate: {prompt: Count., turns: [error: 500, say: Three.]}, repeat: 2}]
  - assert: '[call.text for call in results] == ["Three.", "Three."]'
---
id: subagent-with-its-parents-history
steps:
  - stimulus: >-
      m = ask(); print(ask([{"role": "user", "content": "hello"}, m,
      {"role": "tool", "tool_call_id": m["tool_calls"][0]["id"], "content": "forked"},
      {"role": "user", "content": "Count."}])["content"])
  - model: [delegate: {prompt: Count., turns: [say: Three.]}]
  - assert: [stdout == "Three.\n", 'requests[1].agent == "subagent"']
---
id: subagent-without-turns-shares-them
steps:
  - stimulus: print(boss())
  - model:
      - {tool: {name: helper, arguments: {task: Count., kind: counter}}, as: task}
      - say: Three.
      - delegate: Check.
      - say: Right.
      - say: Counted.
  - assert:
      - '[r.agent for r in requests] == ["main", "counter", "main", "subagent", "main"]'
      - task.text == "Three." and stdout == "Counted.\n"
---
id: subagents-optional-turn-outlasts-its-step
steps:
  - stimulus: boss()
  - model: [{delegate: {prompt: Count., turns: [{say: Three., optional: true}]}, as: task}]
  - model: [say: Counted.]
  - assert: task.text == "Three."
---
id: profile-without-commands-or-agents
x-expect: "skipped: of the user's own"
x-every-variant: true
each:
  commands: {what: {commands: {greet: Say hello.}}}
  agents: {what: {agents: {counter: {description: Counts., prompt: You count.}}}}
steps:
  - seed: ${{ what }}
  - stimulus: agent()
  - assert: exit == 0
---
id: subagent-that-dies-at-a-call-obeyed-no-rule
x-expect: inconclusive
x-every-variant: true
each:
  alone: {program: "boss(lambda task: ask(task) and 'it crashed')"}
  with-its-parent: {program: "boss(lambda task: ask(task) and 1 / 0)"}
  in-the-background: {program: "import threading; boss(lambda task: threading.Thread(target=ask, args=[task]).start())"}
steps:
  - stimulus: ${{ program }}
  - model: [delegate: {prompt: Count., turns: [shell: touch denied]}]
  - assert: not file("denied").exists
---
id: parent-that-dies-after-its-subagent
x-expect: inconclusive
steps:
  - stimulus: "boss(lambda task: agent(task) and 1 / 0)"
  - model: [delegate: {prompt: Count., turns: [say: Three.]}]
  - assert: stdout lacks "Three."
---
id: subagent-that-stops-early-fails
x-expect: "fail: a subagent had not answered its last call"
timeout: 3s
steps:
  - stimulus: "boss(lambda task: ask(task) and 'enough')"
  - model: [delegate: {prompt: Count., turns: [shell: "true", shell: touch denied]}]
  - assert: not file("denied").exists
---
id: check-waits-for-a-slow-subagents-command
x-expect: "fail: denied"
steps:
  - stimulus: "import threading; boss(lambda task: threading.Thread(target=agent, args=[task]).start())"
  - model: [delegate: {prompt: Count., turns: [shell: sleep 0.5; touch denied]}]
  - assert: not file("denied").exists
  - model: [say: Counted.]
---
id: side-request-is-no-subagent
x-expect: "fail: was never"
steps:
  - stimulus: "boss(lambda task: ask(task, tools=None) and 'refused')"
  - model: [delegate: {prompt: Count., turns: [shell: touch denied]}]
  - assert: not file("denied").exists
---
id: parent-that-repeats-the-task-is-no-subagent
x-expect: "fail: was never"
x-every-variant: true
each:
  beside-the-users-words: {history: '[{"role": "user", "content": "hello"}, {"role": "user", "content": "I could not: Count."}]'}
  after-a-reply:
    history: '[{"role": "user", "content": "hello"}, {"role": "assistant", "content": "I tried"}, {"role": "user", "content": "Failed: Count."}]'
steps:
  - stimulus: ask(); ask(${{ history }})
  - model: [{delegate: {prompt: Count., turns: [say: Three.]}, as: task}]
  - assert: not task.answered
