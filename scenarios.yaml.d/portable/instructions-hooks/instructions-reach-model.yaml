summary: The project's instructions are in the first request, even as a Windows editor saves them.
gated_by: [plain-reply-is-shown]
steps:
  - seed:
      instructions: "\uFEFFIndent with tabs, rule-1473.\r\n\r\nWrite café with its accent, rule-8820.\r\n"
  - stimulus: Say hello.
  - assert:
      - requests[0].text contains "Indent with tabs, rule-1473."
      - requests[0].text contains "Write café with its accent, rule-8820."
