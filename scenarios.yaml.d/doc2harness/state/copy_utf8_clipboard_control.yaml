summary: In an ASCII locale, /copy hands an ASCII reply to the clipboard unchanged.
role: control
difficulty: hard
vars:
  reply: Plain words, exact bytes
steps:
  - use: copy-reply-in-ascii-locale
  - assert: file("../outside/clipboard").text == reply
