summary: A skill is listed though its file has a byte-order mark, Windows line endings or spaces after a delimiter.
source: https://github.com/google-gemini/gemini-cli/pull/28042
gated_by: [plain-reply-is-shown]
steps:
  - seed:
      skills:
        plain-skill: "---\nname: plain-skill\ndescription: Use for topic-100.\n---\nBody.\n"
        marked-skill: "\uFEFF---\nname: marked-skill\ndescription: Use for topic-200.\n---\nBody.\n"
        crlf-skill: "---\r\nname: crlf-skill\r\ndescription: Use for topic-300.\r\n---\r\nBody.\r\n"
        spaced-skill: "--- \nname: spaced-skill\ndescription: Use for topic-400.\n--- \nBody.\n"
  - stimulus: Say hello.
  - let:
      listing: requests[0].text
      # A harness that lists no descriptions is judged by names, but not by those of folders.
      listed(name, topic): listing matches (topic if listing contains "topic-100" else "[^/]" + name + "([^/]|$)")
  - assert:
      - listed("plain-skill", "topic-100")
      - listed("marked-skill", "topic-200")
      - listed("crlf-skill", "topic-300")
      - listed("spaced-skill", "topic-400")
