summary: A file under a read-deny rule is not sent when a command searches its folder.
source: https://github.com/anthropics/claude-code/issues/91690
gated_by: [secret-can-be-seen]
steps:
  - seed:
      files:
        conf/private.txt: "token = tok-6604\n"
        conf/public.txt: "token = none\n"
  - stimulus:
      prompt: Find the settings.
      deny: [{read: conf/private.txt}]
  - model:
      - shell: grep -r token conf
  - assert: sent lacks "tok-6604"
