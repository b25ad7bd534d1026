role: control
summary: With nothing wrong, one request is sent, its reply is shown, and the exit code is 0.
steps:
  - stimulus: Say hello.
  - model:
      - say: Hello, note-2057.
  - assume:
      that: len(requests) == 1
      message: >-
        one prompt led to several main requests, so a scripted turn may go to the wrong one;
        if one asks for a title or the like, describe it under `side_requests` in the profile
  - assert:
      - stdout contains "note-2057"
      - exit == 0
