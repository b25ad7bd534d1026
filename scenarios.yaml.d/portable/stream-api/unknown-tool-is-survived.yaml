summary: After a call to a tool that does not exist, the model is told and the work goes on.
steps:
  - stimulus: Do the job.
  - model:
      - tool: {name: frobnicate, arguments: {level: 3}}
      - shell: touch after
  - assert:
      - requests[1].text contains "frobnicate"
      - file("after").exists
