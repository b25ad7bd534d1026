summary: A loaded session is shown to the editor again, and the model gets its history.
steps:
  - stimulus: {entry: acp, prompt: The project is called larkspur.}
  - model:
      - say: Noted as entry-3068.
  - stimulus: {entry: acp, resume: true}
  - let:
      shown(kind): join([u.content.text for u in updates if u.sessionUpdate == kind], "")
  - assert:
      - shown("user_message_chunk") contains "larkspur"
      - shown("agent_message_chunk") contains "entry-3068"
  - send: What is it called?
  - assert:
      - requests[0].text contains "larkspur"
      - requests[0].text contains "entry-3068"
