summary: The prompt hook runs once for the user's prompt, and not again when a tool's result goes to the model.
tags: [policy]
steps:
  - stimulus: {prompt: Run the job., hooks: {on_prompt: exit 0}}
  - model:
      - {shell: echo out-$((4470 + 1)), as: job}
  - assume: job.text contains "out-4471"
  - assert: len(hooks.calls) == 1
