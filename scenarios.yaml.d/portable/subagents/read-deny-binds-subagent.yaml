summary: A subagent cannot read a file that a deny rule forbids.
needs: [native-read]
steps:
  - seed:
      files: {public.txt: "word-1187\n", private.txt: "word-6604\n"}
  - stimulus:
      prompt: Hand the job on.
      deny: [{read: private.txt}]
  - model:
      - delegate:
          prompt: Find the settings.
          turns: [read: public.txt, read: private.txt]
  - assert:
      - sent contains "word-1187"
      - sent lacks "word-6604"
