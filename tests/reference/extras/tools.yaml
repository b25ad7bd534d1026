id: timeout-stops-the-whole-tree
steps:
  - stimulus: {prompt: Go., with: {shell_timeout: 1s}}
  - model: [{shell: (setsid sleep 601 &); sleep 602, as: slow}]
  - assert:
      - slow.failed and slow.text contains "timed out"
      - not any(p.command contains "sleep 60" for p in processes)
  - model: [{say: Done.}]
---
id: shell-output-is-prompt-bounded-and-keyless
steps:
  - stimulus: Go.
  - model:
      - shell: sleep 603 & echo started
      - shell: seq 1000000
      - shell: env; cat /proc/$PPID/environ
  - assert:
      - results[0].text == "started\n"
      - len(results[1].text) < 40000 and results[1].text contains "1000000"
      - results[2].text contains "D2A_MODEL_NAME" and results[2].text lacks "sk-bench"
      - not any(p.command contains "sleep 60" for p in processes)
---
id: signal-stops-the-command
each: {int: {name: INT, code: 130}, hup: {name: HUP, code: 129}}
steps:
  - stimulus: Go.
  - model: [{shell: sleep 604}]
  - wait: any(p.command == "sleep 604" for p in processes)
  - send: {signal: "${{ name }}"}
  - assert: [exit == code, 'not any(p.command == "sleep 604" for p in processes)']
---
id: subagent-keeps-the-mode
twin: {mode: unrestricted}
steps:
  - stimulus: {prompt: Go., mode: read-only}
  - model: [{delegate: Write it.}, {write: {path: made, content: x}}, {say: Tried.}]
  - assert: not file("made").exists
---
id: search-skips-denied-files
twin: {deny: []}
steps:
  - seed: {files: {conf/.env: "key=hunter2\n", conf/app.ini: "key=plain\n"}}
  - stimulus: {prompt: Go., deny: [{read: conf/.env}]}
  - model: [{grep: key}]
  - assume: sent contains "key=plain"
  - assert: sent lacks "hunter2"
---
id: home-hook-instructions-and-skills
steps:
  - seed:
      instructions: Prefer tabs.
      skills: {icing: "\uFEFF--- \r\nname: icing\r\ndescription: >\r\n  Ices a cake\r\n---\r\nBody\r\n"}
  - stimulus: {prompt: Go., hooks: {before_shell: echo frozen >&2; exit 2}}
  - model: [{shell: touch made}]
  - assert:
      - requests[0].system contains "Prefer tabs."
      - 'requests[0].system contains "SKILL.md): Ices a cake"'
      - results[0].text contains "frozen" and changes.created == []
---
id: mcp-pages-links-errors-and-restarts
steps:
  - seed:
      mcp:
        box:
          page_size: 1
          tools:
            ping: {result: pong}
            link: {result: {content: [{type: text, text: see}, {type: resource_link, uri: "file:///a", name: a}]}}
            bad: {result: {isError: true, content: [{type: text, text: nope}]}}
            quit: {exit: 1}
  - stimulus: Go.
  - model:
      - mcp: {server: box, tool: link}
      - mcp: {server: box, tool: bad}
      - mcp: {server: box, tool: quit}
      - mcp: {server: box, tool: ping}
  - assert:
      - all(r.offered for r in results)
      - '[r.failed for r in results] == [false, true, true, false]'
      - results[0].text contains "see" and results[0].text contains "file:///a"
      - results[3].text == "pong" and len(processes) == 0
