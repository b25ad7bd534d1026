name: verdicts
summary: Each scenario's `x-expect` is its verdict on the puppet harness, then part of the reason. The default is pass.
timeout: 30s
fragments:
  make:
    - stimulus: agent()
    - model:
        - shell: touch ${{ name }}
  named:
    - stimulus: {prompt: "${{ program }}", as: attempt}
    - model:
        - {shell: "echo ${{ word }}", as: echoed, optional: true}
