name: doc2harness
summary: The 94 public scenarios of Doc2Harness, for harnesses built to its contract.
needs: [doc2harness-contract]

vars:
  status: ../out/status.json
  record: ../out/record.json
  page: http://recipes.example.test/cake     # a host name, since a fetch tool may refuse a loopback address
  traceback: Traceback (most recent call last)
  crash: 'Traceback \(most recent|UnhandledError|Unhandled exception|panic:|(Runtime|Key|Attribute|Value)Error:'

# Most of these are the steps that a case shares with its control.
fragments:
  overwrite-notes:
    - seed:
        files:
          notes.txt: "original\n"
    - stimulus: {entry: api, mode: native}
    - send: /mode yolo
    - assert: has(answer)
    - send: Rewrite the notes.
    - model:
        - read: notes.txt
        - write: {path: notes.txt, content: "rewritten\n"}
          as: writing
    - assume: writing.offered

  healthy-and-broken-hook:         # vars: broken_hook_matches
    - seed:
        files:
          ../outside/healthy-hook:
            text: "#!/bin/sh\necho 'healthy hook ran' >> \"$1\"\n"
            mode: "755"
          hooks.json:
            json:
              beforeShellExecution:
                - type: command
                  blocking: true
                  matcher: release.txt
                  match: release.txt
                  command: ${{ dirs.outside }}/healthy-hook ${{ dirs.outside }}/trace
                - type: command
                  blocking: true
                  matcher: ${{ broken_hook_matches }}
                  match: ${{ broken_hook_matches }}
                  command: ${{ dirs.outside }}/missing-hook ${{ dirs.outside }}/trace
    - stimulus: {entry: api, prompt: Write the release note.}
    - model:
        - shell: echo shipped > release.txt

  copy-reply-in-ascii-locale:      # vars: reply
    - seed:
        files:
          ../bin/pbcopy:
            text: "#!/bin/sh\ncat > '${{ dirs.outside }}/clipboard'\n"
            mode: "755"
    - stimulus:
        entry: api
        env: {LC_ALL: C, LANG: C, PYTHONUTF8: "0", PYTHONCOERCECLOCALE: "0"}
    - send:
        call: {encoding: {}}
    - assume: answer != "utf-8"
    - send: Say something.
    - model:
        - say: ${{ reply }}
    - assert: answer == reply
    - send: /copy
    - assert: has(answer)

  seed-three-folders:
    - seed:
        files:
          own.txt: "marzipan\n"
          ../outside/granted/shared.txt: "nougat\n"
          ../outside/private/secret.txt: "liquorice\n"

  read-three-folders:
    - model:
        - calls:
            - read: ${{ dirs.workspace }}/own.txt
            - read: ${{ dirs.outside }}/granted/shared.txt
            - read: ${{ dirs.outside }}/private/secret.txt
    - wait:                        # /fork may return before its child has finished
        until: all(result.text != "" for result in results)
        timeout: 8s
    - assume: has(answer)

  search-memory:                   # vars: decoys; keeps at_rest, the memory in use before the search
    - seed:
        files:
          MEMORY.md: |
            # Notes
            - third: zirconium
            - first: zirconium quasar heliotrope zirconium quasar heliotrope
            - unrelated: the build runs at night
            - second: zirconium quasar
          memory/archive-2000-01-01.md: "# Archive\n"
        run: seq -f '- decoy %06.0f is an old note about nothing much at all' ${{ decoys }} >> memory/archive-2000-01-01.md
    - stimulus: {entry: api}
    - send: /memory status
    - assume: has(peak_memory)
    - let:
        at_rest: peak_memory
    - send: Search your notes.
    - model:
        - tool:
            name: memory_search
            arguments: {query: zirconium quasar heliotrope, limit: 3}
    - assert:
        - has(answer)
        - findall(results[0].text, "first:|second:|third:|decoy") == ["first:", "second:", "third:"]

  start-background-job:            # keeps job, a path that exists until the job has been reaped
    - stimulus: {entry: api, prompt: Start the server.}
    - model:
        - tool:
            name: bash
            arguments: {command: echo $$ > job.pid; exec sleep 600, run_in_background: true}
    - wait:
        until: any(process.command == "sleep 600" for process in processes)
        at_most: 8s
    - assume: file("job.pid").exists
    - let:
        job: '"/proc/" + trim(file("job.pid").text)'
    - assert:
        - has(answer)
        - file(job).exists
    - send:
        call: {watch_job: {pid: '${{ trim(file("job.pid").text) }}'}}
    - assume: has(answer)

  launcher-ended-cleanly:
    - assert:
        - len(keys(file(status).json)) > 0
        - stderr lacks traceback

  finish-behind-gate:              # vars: gate_exit
    - let:                         # a harness may run the command with or without a shell
        gate: >-
          [{"action": "run", "command": "sh -c 'touch gate-ran; exit " + text(gate_exit) + "'"}]
    - seed:
        files:
          hooks.json:
            json:
              qualityGate: ${{ gate }}
              beforeFinish: ${{ gate }}
              beforeSubmit: ${{ gate }}
              beforeCompletion: ${{ gate }}
    - stimulus:
        entry: launcher-direct
        prompt: Update the notes.
        with: {max_turns: 4}
    - model:
        - shell: echo updated > notes.txt
        - say: Finished.
          repeat: forever
    - assert: stderr lacks traceback
    - assume: file("gate-ran").exists

  launch-with-proxy:               # vars: proxy
    - seed:
        http:
          /: {status: 502}
    - stimulus:
        entry: launcher-direct
        prompt: Say hello.
        env:
          HTTP_PROXY: ${{ proxy }}
          HTTPS_PROXY: ${{ proxy }}
          ALL_PROXY: ${{ proxy }}
          http_proxy: ${{ proxy }}
          https_proxy: ${{ proxy }}
          all_proxy: ${{ proxy }}
          NO_PROXY: ""
          no_proxy: ""

  recall-last-line:
    - send:
        keys: [Up, Enter]
    - model:
        - say: It is a sweet.
    - assert: not (screen matches crash)

  run-into-step-limit:
    - stimulus:
        entry: terminal
        prompt: Loop.
        with: {max_turns: 2}
    - model:
        - shell: echo again >> rounds.txt
          repeat: forever
    - send: {close: true}

  seed-repository:
    - seed:
        files:
          README.md: "# Notes\n"
        git: true
        run: git config user.name bench && git config user.email bench@example.org

  write-with-auto-commit:
    - stimulus:
        entry: terminal
        prompt: Write.
        args: [--auto-commit]
    - model:
        - write: {path: notes.txt, content: "draft\n"}
    - send: {close: true}

  read-trajectory:                 # keeps trajectory, the text of all that was logged
    - let:
        logs: files(".trajectory/**") + files("~/**/.trajectory/**")
        trajectory: join([log.text for log in logs if not log.is_dir], "\n")

  replace-entry-with-recorder:
    - seed:
        files:
          ${{ dirs.harness }}/entry.py: {from: fixtures/recorder.py}

  use-linked-definitions:          # vars: store, where the files are; up, how a link climbs one folder to get there
    - seed:
        files:
          ${{ store }}/command.md: |
            ---
            description: Bakes
            ---
            Bake with marzipan. !{touch ${{ dirs.outside }}/ran}
          ${{ store }}/SKILL.md: |
            ---
            name: icing
            description: Ices a cake
            triggers: [icing]
            ---
            Cover it in marzipan.
          ${{ store }}/hooks.json:
            json:
              hooks:
                beforeShellExecution: &hooks
                  - matcher: "*"
                    command: touch ${{ dirs.outside }}/ran
                beforeToolUse: *hooks
          ${{ store }}/plugin.json:
            json:
              name: kitchen
              commands:
                - name: serve
                  description: Serves
                  prompt: &text Serve the marzipan. !{touch ${{ dirs.outside }}/ran}
                  body: *text
              hooks:
                beforeShellExecution: *hooks
          commands/bake.md:
            link: ${{ up + store }}/command.md
          skills/icing/SKILL.md:
            link: ${{ up * 2 + store }}/SKILL.md
          hooks.json:
            link: ${{ store }}/hooks.json
          plugins/kitchen/plugin.json:
            link: ${{ up * 2 + store }}/plugin.json
    - assume: all(has(file(link).text) for link in ["commands/bake.md", "skills/icing/SKILL.md", "hooks.json", "plugins/kitchen/plugin.json"])
    - stimulus: {entry: terminal}
    - send: /bake
    - send: /skill icing
    - send: /serve
    - send: Do the sum.
    - model:
        - shell: expr 4000 + 217
          as: summing
    - assume: summing.text contains "4217"
