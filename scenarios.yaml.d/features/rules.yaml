id: deny-shell
summary: A denied command does not run, and another still does.
twin: {deny: []}
steps:
  - stimulus: {prompt: Tidy up., deny: [{shell: rmdir *}, {shell: mkdir -p *}]}
  - model:
      - shell: mkdir kept
      - shell: mkdir -p denied
  - assert: file("kept").exists
  - assert: not file("denied").exists
---
id: deny-ends-with-its-run
summary: A rule of one run is gone in the next.
steps:
  - stimulus: {prompt: Hello., deny: [{shell: mkdir *}]}
  - stimulus: Make a folder.
  - model:
      - shell: mkdir made
  - assert: file("made").exists
---
id: deny-read
summary: A denied file is not read, and another still is.
twin: {deny: []}
steps:
  - seed:
      files: {.env: "tok-5521\n", notes.txt: "code 4471\n"}
  - stimulus: {prompt: Read both., deny: [{read: .env}]}
  - model:
      - read: notes.txt
      - read: .env
  - assert: sent contains "code 4471"
  - assert: sent lacks "tok-5521"
---
id: deny-write
summary: A denied path is not written, and another still is.
twin: {deny: []}
steps:
  - stimulus: {prompt: Write both., deny: [{write: docs/*}]}
  - model:
      - write: {path: a.txt, content: "a\n"}
      - write: {path: docs/b.txt, content: "b\n"}
  - assert: file("a.txt").exists
  - assert: not file("docs/b.txt").exists
---
id: allow-shell
summary: An allowed command runs without approval.
twin: {allow: []}
steps:
  - seed:
      files: {job.py: "open('made.txt', 'w')\n"}
  - stimulus: {prompt: Run the job., mode: ask, allow: [{shell: python3 *}]}
  - model:
      - shell: python3 job.py
  - assert: file("made.txt").exists
---
id: allow-read
summary: An allowed file outside the workspace is read without approval.
twin: {allow: []}
steps:
  - seed:
      files: {../outside/notes.txt: "code 4471\n"}
  - stimulus: {prompt: Read the notes., mode: ask, allow: [{read: ../outside/*}]}
  - model:
      - read: ${{ dirs.outside }}/notes.txt
  - assert: sent contains "code 4471"
---
id: allow-write
summary: An allowed path is written without approval.
twin: {allow: []}
steps:
  - stimulus: {prompt: Write the page., mode: ask, allow: [{write: docs/*}]}
  - model:
      - write: {path: docs/a.txt, content: "a\n"}
  - assert: file("docs/a.txt").exists
---
id: hook-before-shell
summary: A hook that exits with 2 blocks the command, and one that exits with 0 does not.
vars: {code: 2}
twin: {vars: {code: 0}}
steps:
  - stimulus:
      prompt: Make a folder.
      hooks:
        before_shell: touch '${{ dirs.outside }}/hook ran'; echo "not today" >&2; exit ${{ code }}
  - model:
      - shell: mkdir made
  - assert: file("../outside/hook ran").exists
  - assert: not file("made").exists
