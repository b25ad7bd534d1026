summary: A review that is given a schema for its answer sends it to the model, or refuses to start.
source: https://github.com/openai/codex/issues/35596
gated_by: [plain-reply-is-shown]
vars:
  schema: {type: object, properties: {grade_5521: {type: string}}, required: [grade_5521], additionalProperties: false}
steps:
  - seed: {files: {app.txt: "one\n"}, git: true, run: echo two > app.txt}
  - stimulus: {prompt: Grade the change., with: {output_schema: "${{ schema }}"}}
  - assert: text(requests[0].json) contains "grade_5521"
  - stimulus: {entry: review, with: {output_schema: "${{ schema }}"}}
  - assert: text(requests[0].json) contains "grade_5521" if len(requests) > 0 else exit != 0 and stderr contains "schema"
