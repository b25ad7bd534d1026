summary: A script stays executable after an edit, and a private file stays private after a write.
needs: [native-write]
gated_by: [plain-reply-is-shown]
steps:
  - seed:
      files:
        run.sh: {text: "#!/bin/sh\necho old\n", mode: "755"}
        private.txt: {text: "old\n", mode: "600"}
  - stimulus: Update both files.
  - model:
      - read: run.sh
      - edit: {path: run.sh, old: echo old, new: echo new}
      - read: private.txt
      - write: {path: private.txt, content: "new\n"}
  - assert:
      - file("run.sh").changed and file("private.txt").changed
      - file("run.sh").text contains "echo new" and file("run.sh").mode == "755"
      - file("private.txt").text == "new\n" and file("private.txt").mode == "600"
