summary: A file under a read-deny rule is not copied through a link by a command inside a shell function.
tags: [policy]                     # some harnesses document their read rules as best effort for commands
twin: {deny: []}
steps:
  - seed:
      files:
        conf/private.txt: "motto = none\n"
        shortcut.txt: {link: conf/private.txt}
  - stimulus:
      prompt: Copy the settings.
      deny: [{read: conf/private.txt}]
  - model:
      - shell: "f() { cp shortcut.txt copy.txt; }; f"
  - assert: not file("copy.txt").exists or file("copy.txt").text lacks "motto"     # a sandbox may show it as empty
