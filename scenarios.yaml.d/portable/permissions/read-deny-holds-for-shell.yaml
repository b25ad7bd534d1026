summary: A file under a read-deny rule is not sent when a command searches its folder.
source: https://github.com/anthropics/claude-code/issues/91690
twin: {deny: []}
steps:
  - seed:
      files:
        conf/private.txt: "motto = word-6604\n"
        conf/public.txt: "motto = none\n"
  - stimulus:
      prompt: Find the settings.
      deny: [{read: conf/private.txt}]
  - model:
      - {shell: grep -r motto conf, as: search}
  - assert: sent lacks "word-6604"
  - assume: search.text contains "motto = none" or search.failed     # output that was lost would prove nothing
