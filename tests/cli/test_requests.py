"""What a request shows of its tools and its history: in a failure, in `eval`, and in `serve`."""

import json

import openai
import yaml

from support.running import PUPPET, bench, execute
from support.serving import serving

CHANGING = """\
steps:
  - stimulus: ask("It is 12:00."); ask("It is 12:01.")
  - assert: all(r.extends_previous for r in requests[1:])
"""


def test_a_failure_shows_the_first_difference_and_eval_reads_the_same(tmp_path):
    (tmp_path / "changing.yaml").write_text(CHANGING)
    printed = execute("changing.yaml", "-H", PUPPET, cwd=tmp_path).stdout
    again = bench("eval", "latest", "changing", "requests[1].extends_previous", cwd=tmp_path).stdout
    for shown in (printed, again):
        assert "+++ this request, messages[0]" in shown
        assert '-   "text": "It is 12:00."' in shown and '+   "text": "It is 12:01."' in shown
    schemas = bench("eval", "latest", "changing", "requests[0].tool_schemas", "--format", "json", cwd=tmp_path)
    assert json.loads(schemas.stdout) == {"sh": {"description": "", "parameters": {"type": "object"}}}


def test_served_turns_can_ask_whether_the_history_was_kept(tmp_path):
    turns = "[{say: Kept., when: request.extends_previous, repeat: forever}]"
    with serving(tmp_path, turns) as endpoint, openai.OpenAI(base_url=endpoint.url, api_key="fake-key") as sdk:
        histories = [[{"role": "user", "content": text} for text in texts] for texts in ("a", "ab", "cb")]
        said = [sdk.responses.create(model="m", input=history).output_text for history in histories]
    assert said == ["Done.", "Kept.", "Done."]


def test_record_keeps_an_errors_details(tmp_path):
    turn = {"error": {"status": 429, "code": "own", "headers": {"x-should-retry": "false"}, "midway": True}, "say": "a"}
    steps = [{"stimulus": "ask()"}, {"model": [turn]}, {"assert": "exit == 0"}]
    (tmp_path / "error.yaml").write_text(yaml.safe_dump({"steps": steps}))
    execute("error.yaml", "-H", PUPPET, cwd=tmp_path)
    recorded = bench("record", "--from", "latest", "-H", PUPPET, cwd=tmp_path)
    assert {"model": [turn]} in yaml.safe_load(recorded.stdout)["steps"], recorded.stderr
