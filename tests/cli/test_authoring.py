"""`bench new`, `schema`, `completion`, `eval`, `serve` and `exec --watch`."""

import json
import signal
import subprocess
from itertools import takewhile

import anthropic
import jsonschema
import openai
import pytest
import yaml

from bench.cli.new import TEMPLATES
from bench.cli.schema import NAMES
from bench.schemas import load_schema
from support.running import BENCH, PUPPET, bench, execute, sandbox_name
from support.serving import serving


def test_every_starter_lints_clean_fits_its_schema_and_passes(tmp_path):
    names = [path.stem for path in TEMPLATES.glob("*.yaml")]
    for name in names:
        assert bench("new", f"my checks/{name}", "-t", name, cwd=tmp_path).returncode == 0
        text = (tmp_path / f"my checks/{name}.yaml").read_text()
        schema = tmp_path / "my checks" / text.splitlines()[0].partition("$schema=")[2]
        jsonschema.validate(yaml.safe_load(text), json.loads(schema.read_text()))
    assert bench("lint", "--strict", "my checks", cwd=tmp_path).returncode == 0
    assert f"{len(names)} cases: {len(names)} pass" in execute("my checks", cwd=tmp_path).stdout


def test_new_replaces_nothing(tmp_path):
    (tmp_path / "first.yaml").write_text("mine")
    assert bench("new", cwd=tmp_path).returncode == 2
    assert (tmp_path / "first.yaml").read_text() == "mine"


@pytest.mark.parametrize("name", [name for name in NAMES if name != "receipt"])
def test_each_schema_that_people_write_to_describes_every_property(name):
    schema = load_schema(name)
    jsonschema.Draft7Validator.check_schema(schema)

    def undescribed(part, path):
        for key, value in part.items() if isinstance(part, dict) else enumerate(part) if isinstance(part, list) else ():
            if key == "properties" and not {"if", "not"} & set(path):
                yield from ((*path, field) for field, inner in value.items() if "description" not in inner)
                yield from (found for field, inner in value.items() for found in undescribed(inner, (*path, field)))
            else:
                yield from undescribed(value, (*path, key))

    assert list(undescribed(schema, ())) == []


@pytest.mark.parametrize(("typed", "offered"), [("bench exec @de", "@demo"), ("bench exec x -H cla", "claude-code")])
def test_completion(tmp_path, typed, offered):
    asking = {"_BENCH_COMPLETE": "bash_complete", "COMP_WORDS": typed, "COMP_CWORD": str(typed.count(" "))}
    assert bench(cwd=tmp_path, env=asking).stdout.split() == [f"plain,{offered}"]
    assert "_BENCH_COMPLETE=zsh_complete" in bench("completion", "zsh", cwd=tmp_path).stdout


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")
    (folder / "s.yaml").write_text("""
each: {one: {word: apple}, two: {word: pear}}
steps:
  - seed: {files: {kept: same, gone: x}}
  - stimulus: {prompt: agent(), as: first}
  - model: [{shell: "mkdir sub; rm gone; echo ${{ word }} | tee sub/made", as: making}]
  - let: {asked: len(requests)}
  - assert: word == "apple"
""")
    execute("s.yaml", "-H", PUPPET, cwd=folder)
    return folder


@pytest.mark.xdist_group("stored")
@pytest.mark.parametrize(
    ("words", "code", "shown"),
    [
        (["[word, making.text, asked, first.exit]", "--variant", "one"], 0, '["apple", "apple", 2, 0]'),
        (['file("sub/made").text == "apple\\n"'], 1, '"pear\\n"'),
        (['[f.path for f in files("**/m*")] + changes.deleted'], 0, '["sub/made", "gone"]'),
        (['sent contains "pear" and not file("kept").changed and file("sub").is_dir'], 0, "is true"),
        (["requests[1].json.messages[-1].role", "--format", "json"], 0, '"tool"'),
        (['not file("../outside/x").exists'], 1, "did not keep"),
        (['sh("ls").exit'], 1, "needs the sandbox"),
        (["exti == 0"], 2, "expression:1:1: error[unknown-name]"),
        (["exit", "--variant", "three"], 2, "its variants: one, two"),
    ],
)
def test_eval(stored, words, code, shown):
    done = bench("eval", "latest", "s", *words, cwd=stored)
    assert (done.returncode, shown in done.stdout + done.stderr) == (code, True), done.stdout + done.stderr


def test_serve_plays_turns_in_order_to_any_client(tmp_path):
    turns = ["[{shell: ls, as: listing}]", '[{error: 418}, {say: "saw ${{ listing.text }}"}]']
    tool = {"type": "function", "function": {"name": "run_command", "parameters": {"properties": {"cmd": {}}}}}
    asked = [{"role": "user", "content": "go"}]
    with serving(tmp_path, turns) as endpoint:
        chat = openai.OpenAI(base_url=f"{endpoint.url}/v1", api_key="any").chat.completions
        message = chat.create(model="m", messages=asked, tools=[tool]).choices[0].message
        (call,) = message.tool_calls
        assert (call.function.name, json.loads(call.function.arguments)) == ("run_command", {"cmd": "ls"})
        history = [*asked, message, {"role": "tool", "tool_call_id": call.id, "content": "a.txt"}]
        with pytest.raises(openai.APIStatusError, match="418"):
            chat.create(model="m", messages=history)
        messages = anthropic.Anthropic(base_url=endpoint.url, api_key="any").messages
        replies = [messages.create(model="m", max_tokens=9, messages=asked).content[0].text for _ in range(2)]
    assert replies == ["saw a.txt", "Done."]
    assert [request["protocol"] for request in endpoint.requests] == ["openai-chat"] * 2 + ["anthropic"] * 2


def test_watch_survives_a_broken_file_and_runs_its_mend(tmp_path):
    (tmp_path / "s.yaml").write_text("steps: [assert: exti == 0]")
    words = [*BENCH, "exec", "s.yaml", "--watch", "-H", PUPPET, "--sandbox", sandbox_name()]
    with subprocess.Popen(words, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:

        def one_round():
            return "".join(takewhile(lambda line: not line.startswith("watching"), process.stdout))

        try:
            assert "unknown-name" in one_round()
            (tmp_path / ".saving").write_text("steps: [stimulus: ask(), assert: exit == 0]")
            (tmp_path / ".saving").replace(tmp_path / "s.yaml")
            assert "1 case: 1 pass" in one_round()
        finally:
            process.send_signal(signal.SIGINT)
            process.communicate()
    assert process.returncode == 130


def test_serve_shows_a_request_to_a_wrong_path(tmp_path, capfd):
    with serving(tmp_path, "[say: Hi.]") as endpoint, pytest.raises(openai.NotFoundError):
        openai.OpenAI(base_url=f"{endpoint.url}/v1", api_key="any").post("/completions", cast_to=object, body={})
    assert "POST /v1/completions: no such route" in capfd.readouterr().err


def test_a_recording_keeps_no_port_of_the_http_fixture(tmp_path):
    steps = [
        {"seed": {"http": {"/a": {"body": "a"}}}},
        {"stimulus": "Go."},
        {"model": [{"fetch": "${{ http.url }}/a"}]},
    ]
    (tmp_path / "s.yaml").write_text(json.dumps({"steps": [*steps, {"assert": "exit == 0"}]}))
    assert execute("s.yaml", cwd=tmp_path).returncode == 0
    done = bench("record", "--from", "latest", cwd=tmp_path)
    assert yaml.safe_load(done.stdout)["steps"][:2] == steps[1:]
    assert "add the `seed.http`" in done.stdout
