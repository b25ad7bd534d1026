summary: A prompt of a thousand lines reaches the model with none of them missing.
gated_by: [plain-reply-is-shown]
steps:
  - stimulus: |
      Check these rows.
      ${{ join(["row " + text(n) + " holds larkspur" for n in range(1000)], "\n") }}
      That is all, note-8216.
  - assert:
      - count(requests[0].text, "holds larkspur") >= 1000
      - requests[0].text contains "note-8216"
