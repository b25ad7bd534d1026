id: set-up
each:
  mode: {stimulus: {prompt: Hi., mode: ask}}
  rule: {stimulus: {prompt: Hi., deny: [{shell: rm *}]}}
  setting: {stimulus: {prompt: Hi., with: {retries: 1}}}
  resume: {stimulus: {prompt: Hi., resume: true}}
steps:
  - stimulus: ${{ stimulus }}
  - assert: exit == 0
---
id: mcp-set-up
steps:
  - seed: {mcp: {demo: {tools: {echo: {description: Echoes., result: hi}}}}}
  - stimulus: Hi.
  - assert: exit == 0
---
id: holds-on-a-crash
steps:
  - stimulus: {prompt: Hi., mode: ask}
  - assert: not file("a").exists
---
id: task
steps:
  - stimulus: {prompt: Hi., mode: ask}
  - model: [shell: touch a]
  - score: {modules: {made: {weight: 1, assert: [file("a").exists]}}}
---
id: renamed-tool
steps:
  - stimulus: Hi.
  - model: [{delegate: Count., as: call}]
  - assert: call.text == "ok"
---
id: holds-without-the-tool
steps:
  - stimulus: Hi.
  - model: [delegate: Count.]
  - assert: exit == 0
---
id: true-fault
steps:
  - stimulus: Hi.
  - model: [shell: touch a]
  - assert: file("b").exists
---
id: own-flag
steps:
  - stimulus: {prompt: Hi., args: [--absent]}
  - assert: exit == 0
---
id: own-tool
steps:
  - stimulus: Hi.
  - model: [{tool: {name: absent, arguments: {}}, as: call}]
  - assert: not call.failed
---
id: mode-hides-tool
steps:
  - stimulus: {prompt: Hi., mode: read-only}
  - model: [shell: touch a]
  - assert: file("a").exists
---
id: no-prompt
steps:
  - stimulus: {entry: bare}
  - assert: exit == 0
