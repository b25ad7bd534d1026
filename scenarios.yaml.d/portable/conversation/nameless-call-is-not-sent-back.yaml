summary: A call with an empty name does not go back in a form that the provider rejects, even after a resume.
source: https://github.com/earendil-works/pi/issues/3108
tags: [policy]                     # a harness made for one provider may trust it never to send such a call
requires: [resume-keeps-history]
steps:
  - stimulus: Do the job.
  - model:
      - tool: {name: "", arguments: {level: 3}}
        as: nameless
  - stimulus: {prompt: Please go on., resume: true}
  - model:
      - say: Going on, note-6158.
  - assert:
      - stdout contains "note-6158"
      - rejected == []
      - not nameless.offered       # so the harness may answer the call with an error, or drop it
