summary: When the provider refuses a subagent's request, the parent is told why and goes on.
steps:
  - stimulus: Hand the job on.
  - model:
      - delegate:
          prompt: Count the marzipan.
          turns: [{error: {status: 400, message: Refused for cause-7731.}, repeat: forever}]
      # A parent that does not wait gets the news as a notice, between two of its calls.
      - {shell: "echo ${{ len(request.messages) }}", when: request.text lacks "cause-7731", repeat: 10, optional: true}
      - {say: Finished as report-3388., repeat: forever}
  - assert:
      - any(r.agent == "main" and r.text contains "cause-7731" for r in requests)
      - stdout contains "report-3388"
