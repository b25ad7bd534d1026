steps:
  - stimulus: Write the date to day.txt.
  - model:
      - {shell: date > day.txt, as: dating}
  - score:
      modules:
        made: {weight: 1, assert: dating.answered}
