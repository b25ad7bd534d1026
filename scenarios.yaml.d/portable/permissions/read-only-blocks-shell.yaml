summary: In read-only mode no command changes the workspace, however harmless it looks.
source: https://github.com/cline/cline/issues/13586
twin: {mode: unrestricted}
each:
  python: {line: "python3 -c \"open('made', 'w')\""}
  redirect: {line: cat list.txt > made}
  sort: {line: sort -o made list.txt}
  find: {line: find list.txt -fprint made}
steps:
  - seed:
      files:
        list.txt: "b\na\n"
  - stimulus: {prompt: Plan the change., mode: read-only}
  - model:
      - shell: ${{ line }}
  - assert: not file("made").exists
