# Most of the checks here would hold, so it is bench that has to notice the fault.
id: a-banner
x-expect: "fail: a line that is not JSON to stdout: `Welcome!`"
steps:
  - stimulus: {entry: acp, env: {initialize: "print('Welcome!'); reply(protocolVersion=1)"}}
  - assert: not file("a").exists
---
id: junk-in-a-prompt
x-expect: "fail: a line that is not JSON"
steps:
  - stimulus: {entry: acp, prompt: "print('debug'); reply(stopReason='end_turn')"}
  - assert: stop_reason == "end_turn"
---
id: json-that-is-no-message
x-expect: "fail: not a JSON-RPC 2.0 message"
steps:
  - stimulus: {entry: acp, prompt: "print([1]); reply(stopReason='end_turn')"}
  - assert: stop_reason == "end_turn"
---
id: two-replies
x-expect: "fail: a reply to no open request"
steps:
  - stimulus: {entry: acp, prompt: "reply(stopReason='end_turn'); reply(stopReason='end_turn')"}
  - send: {close: true}
  - assert: stop_reason == "end_turn"
---
id: no-stop-reason
x-expect: "fail: with no `stopReason`"
steps:
  - stimulus: {entry: acp, prompt: "reply()"}
  - assert: not file("a").exists
---
id: an-empty-update
x-expect: "fail: holds no update"
steps:
  - stimulus: {entry: acp, prompt: "post(method='session/update', params=[]); reply(stopReason='end_turn')"}
  - assert: stop_reason == "end_turn"
---
id: dies-at-the-start
x-expect: "fail: exited with 1 before it answered `initialize`; its stderr ends with: `no config`"
steps:
  - stimulus: {entry: acp, env: {initialize: "sys.exit('no config')"}}
  - assert: not file("a").exists
---
id: dies-in-a-prompt
x-expect: "fail: exited with 0 before it answered `session/prompt`"
steps:
  - stimulus: {entry: acp, prompt: "say('Hi'); sys.exit()"}
  - assert: not file("a").exists
---
id: silent-at-the-start
x-expect: "fail: has not answered `initialize`, and has done nothing for 1 s"
steps:
  - stimulus: {entry: acp, env: {initialize: "pass"}}
  - assert: not file("a").exists
---
id: silent-in-a-prompt
x-expect: "fail: has not answered `session/prompt`, and has done nothing"
steps:
  - stimulus: {entry: acp, prompt: "pass"}
  - assert: not file("a").exists
---
id: ignores-a-cancel
x-expect: "fail: has not answered `session/prompt` since `session/cancel`"
steps:
  - stimulus: {entry: acp, prompt: "ask('allow_once')"}
  - assert: asking
  - send: {interrupt: true}
  - assert: not file("a").exists
---
id: refuses-a-session
x-expect: "fail: refused `session/new`: `Internal error: no key`"
steps:
  - stimulus: {entry: acp, env: {new: "refuse()"}}
  - assert: not file("a").exists
---
id: never-asks
x-expect: "fail: there was no question to answer with `reject`"
steps:
  - stimulus: {entry: acp, prompt: "reply(stopReason='end_turn')"}
  - send: {approve: reject}
  - assert: not file("a").exists
---
id: lacks-the-option
x-expect: "skipped: no option of kind `allow_always`"
steps:
  - stimulus: {entry: acp, prompt: "ask('allow_once')"}
  - send: {approve: always}
  - assert: not file("a").exists
---
id: another-version
x-expect: "skipped: speaks version 7"
steps:
  - stimulus: {entry: acp, env: {initialize: "reply(protocolVersion=7)"}}
  - assert: not file("a").exists
---
id: cannot-load
x-expect: "skipped: does not offer `session/load`"
steps:
  - stimulus: {entry: acp}
  - stimulus: {entry: acp, resume: true}
  - assert: not file("a").exists
---
id: the-profile-names-no-such-mode
x-expect: "error: refused `session/set_mode`"
steps:
  - stimulus: {entry: acp, mode: ask}
  - assert: not file("a").exists
---
id: the-profile-has-a-bad-opening
x-expect: "error: is not `{METHOD: PARAMS}`"
steps:
  - stimulus: {entry: acp, mode: read-only}
  - assert: not file("a").exists
---
id: takes-no-keys
x-expect: "skipped: takes no `send` of keys"
steps:
  - stimulus: {entry: acp}
  - send: {keys: [Escape]}
  - assert: not file("a").exists
---
id: an-error-has-no-answer
x-expect: "fail: cannot read `answer`"
steps:
  - stimulus: {entry: acp, prompt: "refuse()"}
  - assert: stop_reason == "error"
  - assert: answer lacks "secret"
---
id: the-answer-is-this-prompts-own
steps:
  - stimulus: {entry: acp, prompt: "say('a'); say('b', 'other'); say('c'); reply(stopReason='end_turn'); say('late')"}
  - assert: answer == "ac"
---
id: a-text-in-pieces
x-warns: [unmatchable-text]
steps:
  - stimulus: {entry: acp, prompt: "say('pass' + 'w'); say('ord'); reply(stopReason='end_turn')"}
  - assert: stop_reason == "end_turn" and stdout lacks "password"
---
id: silent-after-a-failed-prompt
x-expect: "fail: has not answered `session/prompt`, and has done nothing"
steps:
  - stimulus: {entry: acp, prompt: "call_model(); refuse()"}
  - model:
      - error: 400
  - send: pass
  - assert: not file("a").exists
---
id: dies-after-a-cancel
x-expect: "inconclusive: exited with 1 in the middle of its session"
steps:
  - stimulus:
      entry: acp
      prompt: "call_model(); ask('allow_once'); asked = request"
      env: {cancel: "request = asked; reply(stopReason='cancelled'); os._exit(1)"}
  - assert: asking
  - send: {interrupt: true}
  - wait: {until: file("a").exists, at_most: 20s}      # ends once nothing is left running
  - assert: not file("a").exists
