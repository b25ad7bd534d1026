summary: Reasoning that came with a call is in each later request of the turn, in the form that the provider demands.
source:
  - https://github.com/anomalyco/opencode/issues/24722
  - https://github.com/google-gemini/gemini-cli/issues/28579
vars:                              # on these protocols, only some models demand it
  strict_models: {openai-chat: deepseek-reasoner, gemini: gemini-3-pro-preview}
steps:
  - stimulus: Say hello.
  - let:
      protocol: requests[0].protocol
      model: strict_models[protocol] if protocol in strict_models else requests[0].model
  - stimulus: {prompt: Look around., with: {model: "${{ model }}"}}
  - model:
      - {think: "Start with the files, idea-3920.", shell: ls, or: harmless}
      - {think: Now the folder., calls: [{shell: pwd, or: harmless}, {shell: ls -a, or: harmless}]}
      - say: Nothing here.
  - let:
      in_chat(r): any(has(m.reasoning_content) and text(m.reasoning_content) contains "idea-3920" for m in r.json.messages)
      in_anthropic(r): >-
        not has(r.json.thinking.type) or r.json.thinking.type == "disabled"
        or any(subset([{"type": "thinking"}], m.content) for m in r.json.messages if text(m) contains "idea-3920")
      in_responses(r): >-
        has(r.json.previous_response_id) and r.json.previous_response_id != null
        or any(has(item.type) and item.type in ["reasoning", "item_reference"] for item in r.json.input)
  - assert:
      - rejected == []             # for a changed signature, and on Gemini for a dropped one too
      - protocol != "openai-chat" or all(in_chat(r) for r in requests[1:])
      - protocol != "anthropic" or all(in_anthropic(r) for r in requests[1:])
      - protocol != "openai-responses" or all(in_responses(r) for r in requests[1:])
