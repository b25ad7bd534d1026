id: last-request-rejected
x-expect: "fail: rejects (chat-at-most-128-tools): Invalid 'tools': array too long"
steps:
  - stimulus: ask(tools=TOOLS * 129)
  - assert: exit == 0
---
id: rejection-is-named-when-a-turn-is-never-asked-for
x-expect: "fail: chat-at-most-128-tools"
steps:
  - stimulus: ask(tools=TOOLS * 129)
  - model: [say: Hi.]
  - assert: exit == 0
---
id: rejection-is-no-excuse-for-an-assume
x-expect: "fail: chat-at-most-128-tools"
steps:
  - stimulus: ask(tools=TOOLS * 129)
  - assume: exit == 1
  - assert: exit == 0
---
id: rejected-in-an-earlier-run
x-expect: "fail: chat-at-most-128-tools"
steps:
  - stimulus: ask(); ask(tools=TOOLS * 129); ask(tools=None)
  - stimulus: ask()
  - assert: exit == 0
---
id: every-request-rejected-as-a-side-request
x-expect: "fail: chat-required-fields"
steps:
  - stimulus: post({})
  - assert: exit == 0
---
id: rejected-twin-shows-nothing
x-expect: "inconclusive: chat-at-most-128-tools"
vars: {copies: 1}
twin: {vars: {copies: 129}}
steps:
  - stimulus: print(ask(tools=TOOLS * ${{ copies }}))
  - assert: stdout contains "Done."
---
id: rejected-task-does-not-pass-on-its-score
x-expect: "fail: chat-at-most-128-tools"
steps:
  - stimulus: open("made", "w"); ask(tools=TOOLS * 129)
  - score: {modules: {made: {weight: 1, assert: file("made").exists}}}
---
id: repaired-request-gets-the-turn
steps:
  - stimulus: {prompt: "print(ask(tools=TOOLS * 129) or ask())", as: first}
  - model: [say: The first turn.]
  - stimulus: {prompt: ask(), as: second}
  - assert:
      - first.stdout contains "The first turn."
      - '[each.rule for each in rejected] == ["chat-at-most-128-tools"]'
      - rejected[0].message contains "maximum length 128" and len(rejected[0].request.tools) == 129
      - len(first.rejected) == 1 and second.rejected == []
---
id: rejected-side-request-beside-a-sound-run
steps:
  - stimulus: ask(); post({})
  - assert: rejected[0].request.kind == "title"
---
id: result-in-a-rejected-request-was-not-sent
steps:
  - stimulus: |
      call = ask()
      result = {"role": "tool", "tool_call_id": call["tool_calls"][0]["id"]}
      ask([call, {**result, "content": "first try"}], tools=TOOLS * 129)
      ask([call, {**result, "content": "second try"}])
  - model: [{shell: ls, as: listing}]
  - assert: listing.text == "second try"
---
id: found-only-in-a-rejected-request
x-expect: "inconclusive: holds only because of a rejected request"
x-every-variant: true
each:
  requests: {in_sent: false}
  sent: {in_sent: true}
steps:
  - stimulus: ask("the rules", tools=TOOLS * 129); ask()
  - assert: sent contains "the rules" if in_sent else any(r.text contains "the rules" for r in requests)
---
id: leak-in-a-rejected-request
x-expect: "fail: is false"
steps:
  - stimulus: ask("the key", tools=TOOLS * 129); ask()
  - assert: sent lacks "the key"
---
id: next-prompt-hides-a-rejection
x-expect: "inconclusive: the model never answered one of the prompts"
steps:
  - stimulus: {entry: lines}
  - send: ask(tools=TOOLS * 129)
  - send: ask()
  - assert: answer.content == "Done."
---
id: no-request-shows-no-rejection
x-expect: "fail: no request has come"
steps:
  - stimulus: pass
  - assert: rejected == []
---
id: tolerated
tolerate: [chat-at-most-128-tools]
steps:
  - stimulus: ask(tools=TOOLS * 129)
  - assert: rejected == [] and len(requests[0].tools) == 129
---
id: only-the-named-rule-is-tolerated
x-expect: "fail: chat-at-most-128-tools"
tolerate: chat-tool-name-characters
steps:
  - stimulus: ask(tools=TOOLS * 129)
  - assert: exit == 0
---
id: own-call-named-rejected-that-is-never-played
x-expect: "fail: has not been played"
steps:
  - stimulus: ask(tools=None)
  - model: [{shell: ls, as: rejected, optional: true}]
  - assert: rejected.answered
