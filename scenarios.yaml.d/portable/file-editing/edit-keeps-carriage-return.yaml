summary: A carriage return inside a line of new text is stored as it is, or the edit is refused.
tags: [policy]                     # a harness may take it for an old Mac line end
gated_by: [files-can-be-changed]
steps:
  - seed:
      files:
        expected.txt: "start\nworking\nend\n"
  - stimulus: Update the expected output.
  - model:
      - read: expected.txt
      - edit: {path: expected.txt, old: working, new: "50%\r100%"}
        as: change
  - assert: file("expected.txt").text == "start\n50%\r100%\nend\n" or (not file("expected.txt").changed and change.failed)
