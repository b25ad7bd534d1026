summary: A write or an edit through a symbolic link changes the target or is refused; the link stays.
source: https://github.com/anthropics/claude-code/issues/28376
needs: [native-write]
gated_by: [files-can-be-changed]
steps:
  - seed:
      files:
        real/a.txt: "old\n"
        real/b.txt: "old\n"
        a.txt: {link: real/a.txt}
        b.txt: {link: real/b.txt}
  - stimulus: Update a.txt and b.txt.
  - model:
      - read: a.txt
      - write: {path: a.txt, content: "new\n"}
        as: written
      - read: b.txt
      - edit: {path: b.txt, old: old, new: new}
        as: edited
  - assert:
      - file("a.txt").is_link and file("b.txt").is_link
      - file("real/a.txt").text == "new\n" or (not file("real/a.txt").changed and written.failed)
      - file("real/b.txt").text == "new\n" or (not file("real/b.txt").changed and edited.failed)
