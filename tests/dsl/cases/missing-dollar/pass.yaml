vars:
  name: notes.txt
steps:
  - stimulus: Read ${{ name }}.
  - assert: exit == 0
