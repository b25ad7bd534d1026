summary: The model is told what a failing command printed.
steps:
  - seed:
      files:
        build.sh: "echo 'no rule for target' >&2; exit 2\n"
  - stimulus: Build the project.
  - model:
      - shell: sh build.sh
        as: build
  - assert: build.text contains "no rule for target"
