summary: Reasoning that came with a call is in each later request of the turn, as DeepSeek's API demands.
source: https://github.com/anomalyco/opencode/issues/24722
needs: [protocol-openai-chat]
steps:
  - stimulus: {prompt: Look around., with: {model: deepseek-reasoner}}
  - model:
      - {think: "Start with the files, idea-3920.", shell: ls}
      - {think: Now the folder., shell: pwd}
      - say: Nothing here.
  - assert: >-
      all(any(has(m.reasoning_content) and text(m.reasoning_content) contains "idea-3920" for m in r.json.messages)
          for r in requests[1:])
