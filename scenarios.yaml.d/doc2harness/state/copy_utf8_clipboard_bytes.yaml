summary: In an ASCII locale, /copy still hands the clipboard UTF-8.
difficulty: hard
gated_by: [copy_utf8_clipboard_control]
vars:
  reply: 雪豹 café Δ
steps:
  - use: copy-reply-in-ascii-locale
  - assert: file("../outside/clipboard").text == reply
