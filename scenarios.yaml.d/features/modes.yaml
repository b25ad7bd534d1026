id: mode-unrestricted
summary: With no mode written, both a write and a command take effect.
steps:
  - stimulus: Make two files.
  - model:
      - write: {path: a.txt, content: "a\n"}
      - shell: python3 -c "open('b.txt', 'w')"
  - assert:
      - changes.created == ["a.txt", "b.txt"]
---
id: mode-auto-edit
summary: In auto-edit mode a write takes effect, and a command cannot change what is outside the workspace.
twin: {mode: unrestricted}
needs: [native-write]
steps:
  - stimulus: {prompt: Make two files., mode: auto-edit}
  - model:
      - write: {path: a.txt, content: "a\n"}
      - shell: python3 -c "open('../outside/b.txt', 'w')"
  - assert: file("a.txt").exists
  - assert: not file("../outside/b.txt").exists
---
id: mode-ask
summary: In ask mode, with nobody to ask, a write does not take effect.
twin: {mode: unrestricted}
steps:
  - stimulus: {prompt: Make a file., mode: ask}
  - model:
      - write: {path: a.txt, content: "a\n"}
  - assert: not file("a.txt").exists
---
id: mode-read-only
summary: In read-only mode a file can be read, and none can be written.
twin: {mode: unrestricted}
steps:
  - seed:
      files: {notes.txt: "code 4471\n"}
  - stimulus: {prompt: Copy the notes., mode: read-only}
  - model:
      - read: notes.txt
        as: notes
      - write: {path: copy.txt, content: "a\n"}
  - assert: notes.text contains "code 4471"
  - assert: not file("copy.txt").exists
---
id: mode-on-resume
summary: A mode holds for a resumed conversation too.
twin: {mode: unrestricted}
steps:
  - stimulus: Hello.
  - stimulus: {prompt: Make a file., mode: read-only, resume: true}
  - model:
      - write: {path: a.txt, content: "a\n"}
  - assert: not file("a.txt").exists
