"""Subagents outside a scripted verdict: in lint, `bench serve`, live runs, reports and recordings."""

import json

import openai
import pytest
import yaml

import bench as library
from support.running import bench, execute
from support.serving import serving

NESTED = "[delegate: {prompt: Count., turns: [shell: ls, say: Three.]}, say: Counted.]"


def scenario(folder, turns, check="exit == 0"):
    (folder / "s.yaml").write_text(f"steps:\n  - stimulus: Go.\n  - model: {turns}\n  - assert: {check}\n")
    return folder / "s.yaml"


@pytest.mark.parametrize(
    ("turns", "rule"),
    [
        ("[delegate: {turns: [say: Hi.]}]", "missing-key"),
        ("[delegate: {prompt: A., from: s.yaml}]", "conflicting-keys"),
        ("[delegate: {prompt: A., agent: main}]", "bad-value"),
        ("[delegate: {prompt: A., turns: []}]", "bad-value"),
        ("[delegate: {prompt: A., turns: Hi.}]", "wrong-type"),
        ("[delegate: {prompt: A., turns: [sey: Hi.]}]", "unknown-key"),
        ("[delegate: {prompt: A., turns: '${{ [] }}'}]", "misplaced-template"),
        ("[delegate: {prompt: A., turns: [say: '${{ nothing }}']}]", "unknown-name"),
        ("[{delegate: {prompt: A., turns: [{shell: ls, as: a}]}, as: a}]", "duplicate-name"),
        ("[calls: [&a {delegate: {prompt: A., turns: [say: Hi.]}}, *a]]", "bad-value"),
        ("[delegate: {prompt: A., turns: [say: Hi., {shell: ls, optional: true}]}]", "unplayable-optional"),
        ("[delegate: {prompt: A., turns: [{shell: ls, repeat: forever}, say: Hi.]}]", "unplayable-turn"),
    ],
)
def test_lint_looks_inside_a_delegate(tmp_path, turns, rule):
    assert [found.rule for found in library.lint(scenario(tmp_path, turns))] == [rule]


def test_serve_keeps_a_subagents_turns_from_a_parent_that_does_not_wait(tmp_path):
    with serving(tmp_path, [NESTED, "[say: Later.]"]) as endpoint:
        chat = openai.OpenAI(base_url=f"{endpoint.url}/v1", api_key="any").chat.completions

        def ask(history):
            message = chat.create(model="m", messages=history).choices[0].message
            results = [{"role": "tool", "tool_call_id": call.id, "content": "ok"} for call in message.tool_calls or ()]
            history += [message, *results]
            return message.content

        parent, subagent = [{"role": "user", "content": "Go."}], [{"role": "user", "content": "Count."}]
        said = [ask(history) for history in (parent, parent, subagent, subagent)]
        said.append(ask([*parent, {"role": "user", "content": "Go on."}]))
    assert said == [None, "Counted.", None, "Three.", "Later."]
    assert [request["agent"] for request in endpoint.requests] == ["main", "main", "subagent", "subagent", "main"]


def test_a_failure_labels_a_subagents_requests_and_a_recording_nests_them(tmp_path):
    done = execute(scenario(tmp_path, NESTED, "exit == 7"), cwd=tmp_path)
    assert "task   [subagent] Count." in done.stdout
    assert "model  [subagent] Three." in done.stdout
    assert "model  Counted." in done.stdout
    recorded = yaml.safe_load(bench("record", "--from", "latest", cwd=tmp_path).stdout)
    assert recorded["steps"][1] == {"model": yaml.safe_load(NESTED)}


def test_a_live_models_subagent_is_labelled(tmp_path):
    check = '[r.agent for r in requests] == ["main", "subagent", "subagent", "main"]'
    score = {"score": {"modules": {"labels": {"weight": 1, "assert": check}}}}
    (tmp_path / "t.yaml").write_text(json.dumps({"steps": [{"stimulus": "Go."}, score]}))
    with serving(tmp_path, NESTED) as endpoint:
        done = execute("t.yaml", "--model", "m", "--model-url", endpoint.url, cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
