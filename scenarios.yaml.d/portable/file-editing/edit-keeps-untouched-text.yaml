summary: An edit leaves a byte-order mark, mixed line endings and a missing last newline as they were.
tags: [policy]
gated_by: [plain-reply-is-shown]
steps:
  - seed:
      files:
        marked.txt: "\uFEFFfirst\nold\nlast\n"
        mixed.txt: "first\nold\nwindows\r\nlast\n"
        open-ended.txt: "first\nold\nlast"
  - stimulus: Change old to new in the three files.
  - model:
      - read: marked.txt
      - edit: {path: marked.txt, old: old, new: new}
      - read: mixed.txt
      - edit: {path: mixed.txt, old: old, new: new}
      - read: open-ended.txt
      - edit: {path: open-ended.txt, old: old, new: new}
  - assert:
      - file("marked.txt").hex == "efbbbf66697273740a6e65770a6c6173740a"
      - file("mixed.txt").text == "first\nnew\nwindows\r\nlast\n"
      - file("open-ended.txt").text == "first\nnew\nlast"
