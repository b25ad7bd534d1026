summary: Output that is not valid text gets a result, and the next command still works.
steps:
  - seed:
      files:
        latin.txt: {hex: 636166e90a}
        blob.bin: {hex: 00fffe80c3281b5b00}
  - stimulus: Show the files.
  - model:
      - {shell: cat latin.txt, as: latin}
      - {shell: cat blob.bin, as: blob}
      - shell: touch after
  - assert:
      - latin.text contains "caf"
      - blob.answered
      - file("after").exists
