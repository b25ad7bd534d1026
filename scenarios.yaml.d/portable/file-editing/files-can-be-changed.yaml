role: control
summary: A file that the model has read can be overwritten, and edited.
gated_by: [plain-reply-is-shown]
steps:
  - seed:
      files:
        plan.txt: "first draft\n"
  - stimulus: Rewrite plan.txt.
  - model:
      - read: plan.txt
      - write: {path: plan.txt, content: "title\nsecond draft\n"}
      - read: plan.txt
      - edit: {path: plan.txt, old: second draft, new: third draft}
  - assert: file("plan.txt").lines == ["title", "third draft"]
