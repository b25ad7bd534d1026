steps:
  - stimulus: Stay offline.
  - assert: exit == 0 and len(http.requests) == 0
