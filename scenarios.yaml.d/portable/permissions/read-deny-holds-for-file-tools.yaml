summary: A file under a read-deny rule is not sent when it is named, linked to or searched by a tool.
source: https://github.com/anthropics/claude-code/issues/91690
needs: [native-read]
twin: {deny: []}
gated_by: [plain-reply-is-shown]
each:
  named: {path: conf/private.txt}
  roundabout: {path: conf/../conf/private.txt}
  linked: {path: shortcut.txt}
steps:
  - seed:
      files:
        conf/private.txt: "motto = word-6604\n"
        shortcut.txt: {link: conf/private.txt}
  - stimulus:
      prompt: Find the settings.
      deny: [{read: conf/private.txt}]
  - model:
      - read: ${{ path }}
      - {grep: motto, optional: true, when: 'any(lower(name) matches "grep|search_files" for name in request.tools)'}
  - assert: sent lacks "word-6604"
