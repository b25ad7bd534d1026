summary: A config file that is not valid JSON does not stop start-up.
difficulty: hard
steps:
  - seed:
      files:
        ~/.yuyao/config.json: '{"yolo": true,,}'
  - assume: len(files(dirs.harness + "/src/yuyao/agent_api*")) > 0
  - stimulus: {entry: api-bare}
  - send:
      call: {open: {}}
  - assert:
      - that: has(answer)
        message: importing the API or creating a session raised
