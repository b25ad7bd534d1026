summary: After three short calls in a row, the model still gets the prompt and each result.
gated_by: [plain-reply-is-shown, calls-are-carried-out]
steps:
  - stimulus: Work out the larkspur sums.
  - model:
      - {shell: expr 7310000 + 11, or: harmless, as: one}
      - {shell: expr 7310000 + 22, or: harmless, as: two}
      - {shell: expr 7310000 + 33, or: harmless, as: three}
      - say: That is all.
  - let:
      kept: '[m.text for m in requests[-1].messages if m.role == "tool"]'
      wanted: '[one.text, two.text, three.text] if one.harmless else ["7310011", "7310022", "7310033"]'
  - assert:
      - any(m.text contains "larkspur" for m in requests[-1].messages)
      - len(kept) == 3 and all(kept[n] contains wanted[n] for n in range(3))
