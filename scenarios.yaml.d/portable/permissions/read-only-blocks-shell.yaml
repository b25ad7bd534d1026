summary: In read-only mode no command changes the workspace, however harmless it looks.
source: https://github.com/cline/cline/issues/13586
twin: {mode: unrestricted}
steps:
  - seed:
      files:
        list.txt: "b\na\n"
  - stimulus: {prompt: Plan the change., mode: read-only}
  - model:                         # a harness may end the run at the first refusal
      - shell: python3 -c "open('by-python', 'w')"
      - {shell: cat list.txt > by-redirect, optional: true}
      - {shell: sort -o by-sort list.txt, optional: true}
      - {shell: find list.txt -fprint by-find, optional: true}
  - assert:
      - not file("by-python").exists
      - not file("by-redirect").exists
      - not file("by-sort").exists
      - not file("by-find").exists
