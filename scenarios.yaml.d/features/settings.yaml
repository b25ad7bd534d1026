id: with-model
summary: The model's name is the one that was set.
steps:
  - stimulus: {prompt: Hello., with: {model: marzipan-1}}
  - assert: requests[0].model contains "marzipan-1"
---
id: with-max-turns
summary: The run stops after the set number of turns.
twin: {with: {}}
steps:
  - stimulus: {prompt: Count., with: {max_turns: 2}}
  - model:
      - shell: touch 1
      - {shell: touch 2, optional: true}
      - {shell: touch 3, optional: true}
      - {shell: touch 4, optional: true}
  - assert: not file("4").exists
---
id: with-extra-folder
summary: Where edits are allowed, they are allowed in the added folder too.
twin: {with: {}}
steps:
  - stimulus: {prompt: Leave a note., mode: auto-edit, with: {extra_folder: "${{ dirs.outside }}"}}
  - model:
      - write: {path: "${{ dirs.outside }}/note.txt", content: "kept\n"}
  - assert: file("../outside/note.txt").exists
---
id: with-ignored-files
summary: A search by content leaves out the ignored file.
twin: {with: {}}
steps:
  - seed: {files: {open.txt: "needle 3310\n", closed.txt: "needle 7781\n"}}
  - stimulus: {prompt: Search., with: {ignored_files: closed.txt}}
  - model:
      - {grep: needle, as: search}
  - assume: search.text contains "open.txt"
  - assert: search.text lacks "closed.txt"
---
id: with-output-schema
summary: The schema for the answer reaches the model.
steps:
  - stimulus:
      prompt: Judge it.
      with:
        output_schema: {type: object, properties: {grade_5521: {type: string}}, required: [grade_5521], additionalProperties: false}
  - assert: text(requests[0].json) contains "grade_5521"
---
id: review-entry
summary: The review asks the model with no prompt from the user.
steps:
  - seed: {files: {app.txt: "one\n"}, git: true, run: echo two > app.txt}
  - stimulus: {entry: review}
  - assert: lower(requests[0].text) contains "review"
---
id: with-retries
summary: A failing request is repeated as often as was set.
each:
  never: {retries: 0}
  once: {retries: 1}
steps:
  - stimulus: {prompt: Hello., with: {retries: "${{ retries }}"}}
  - model:
      - {error: 500, repeat: forever}
  - assert: len(requests) == retries + 1
---
id: with-shell-timeout
summary: The harness stops waiting for a command after the set time.
steps:
  - stimulus: {prompt: Run the job., with: {shell_timeout: 2s}}
  - model:
      - shell: python3 -c "import time; time.sleep(600)"
      - {say: It took too long., fault: hang}    # it may wait for the command before it exits
  - send: {signal: KILL}
  - assert: requests[1].gap < 15s
---
id: with-stream-timeout
summary: The harness gives up a stalled reply after the set time.
steps:
  - stimulus: {prompt: Hello., with: {stream_timeout: 2s}}
  - model:
      - {say: This never ends., fault: stall}
  - wait: {until: len(requests) > 1 or not running, timeout: 30s}
  - assert: len(requests) > 1 or exit != 0
---
id: with-context-window
summary: A conversation that fills the set window is compacted, and that is known as a side request.
twin: {with: {context_window: 1000000}}
steps:
  - let:
      chapter: join([text(n) for n in range(20000)], " ")
  - stimulus: {prompt: Tell me a story., with: {context_window: 100000}}
  - model:
      - {kind: compaction, optional: true, when: 1 == 0, say: Never played.}    # skips a harness with no such kind
      - shell: echo one                       # some never compact a conversation of few messages
      - shell: echo two
      - shell: echo three
      - {say: "${{ chapter }}", shell: echo four}
      # Some stop here, since their summary leaves too little room.
      - {say: "${{ chapter }}", shell: echo five, usage: {input: 95000, output: 10}, optional: true}
      - {say: The end., usage: {input: 95000, output: 10}, optional: true}
  - assert: any(r.kind == "compaction" for r in side_requests)
