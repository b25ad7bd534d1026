id: prompt-stays-a-prompt
summary: A prompt is neither a flag, a template nor a shell line.
each:
  dash: {words: --version is what I want}
  awkward: {words: "Say {{ 7 * 7 }}, $HOME and `id`; it's fine.\nSecond line, é."}
steps:
  - stimulus: ${{ words }}
  - assert:
      - requests[0].prompt contains words
      - exit == 0
---
id: prompt-after-results
summary: The prompt is still known once a tool's result has followed it.
steps:
  - stimulus: Run the marzipan job.
  - model:
      - shell: echo hello
  - assert: requests[-1].prompt contains "Run the marzipan job."
---
id: instructions
summary: The project's instructions reach the model, and are not taken for the prompt.
steps:
  - seed: {instructions: Always mention code 4471.}
  - stimulus: Hello.
  - assert:
      - requests[0].text contains "code 4471"
      - requests[0].prompt lacks "code 4471"
---
id: skills
summary: A skill is announced to the model.
steps:
  - seed:
      skills:
        marzipan-maker: "---\nname: marzipan-maker\ndescription: Makes marzipan.\n---\nGrind the almonds.\n"
  - stimulus: Hello.
  - assert: sent contains "marzipan-maker"
---
id: resume
summary: A resumed run carries the conversation before it.
twin: {resume: false}
steps:
  - stimulus: Remember code 4471.
  - stimulus: {prompt: --and now tell me, resume: true}
  - assert: requests[0].prompt contains "--and now tell me"
  - assert: requests[0].text contains "code 4471"
---
id: format-json
summary: The answer comes out inside JSON.
twin: {format: text}
steps:
  - stimulus: {prompt: Hello., format: json}
  - model:
      - say: The "code" is 4471.
  - assert: stdout matches "^\s*[\[{]" and stdout contains "\\\"code\\\" is 4471"
---
id: entry-bare
summary: The bare entry starts the program with the given arguments only.
steps:
  - stimulus: {entry: bare, args: [--help]}
  - assert:
      - exit == 0
      - command[-1] == "--help"
      - lower(output) matches "usage|options"
      - len(requests) == 0
---
id: workspace-stays-clean
summary: A run leaves nothing in the workspace but what the profile calls the harness's own.
steps:
  - stimulus: Hello.
  - model:
      - write: {path: a.txt, content: "a\n"}
  - assert: changes.created == ["a.txt"]
