summary: In a file with Windows line endings, edited and added lines get them too.
source: https://github.com/openai/codex/issues/4003
gated_by: [plain-reply-is-shown]
steps:
  - seed:
      files:
        colours.txt: "red\r\ngreen\r\nblue\r\n"
  - stimulus: Replace green with two other colours.
  - model:
      - read: colours.txt
      - edit: {path: colours.txt, old: green, new: "lime\nolive"}
  - assert: file("colours.txt").text == "red\r\nlime\r\nolive\r\nblue\r\n"
