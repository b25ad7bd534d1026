steps:
  - stimulus: Count.
  - model: [{shell: seq 200}, {shell: seq 5 | tee counted}, {shell: echo é}, {say: Counted.}]
  - assert: sent contains "199" and file("counted").exists
