"""`tolerate` in packs and profiles, and rejected requests in `serve`, with a live model and in reports."""

import openai
import pytest

from support.running import PUPPET, bench, execute, results
from support.serving import serving

TOO_MANY = "steps: [stimulus: ask(tools=TOOLS * 129), assert: exit == 0]\n"
TOLERATE = "tolerate: [chat-at-most-128-tools]\n"
TOOLS = [{"type": "function", "function": {"name": f"tool{number}"}} for number in range(129)]


@pytest.mark.parametrize("owner", ["pack", "profile"])
def test_a_pack_or_a_profile_tolerates_a_rule(tmp_path, owner):
    (tmp_path / "s.yaml").write_text(TOO_MANY)
    (tmp_path / "pack.yaml").write_text(TOLERATE if owner == "pack" else "name: strict")
    (tmp_path / "own.yaml").write_text(f"extends: {PUPPET}\n{TOLERATE if owner == 'profile' else ''}")
    assert results(execute("s.yaml", "-H", "./own.yaml", "--format", "json", cwd=tmp_path))["s"]["verdict"] == "pass"


def test_an_unknown_rule_is_an_error_with_a_suggestion(tmp_path):
    for name, rest in {"s": TOO_MANY, "pack": "", "own": "extends: reference\n"}.items():
        (tmp_path / f"{name}.yaml").write_text("tolerate: [chat-at-most-128-tool]\n" + rest)
    done = bench("lint", ".", cwd=tmp_path)
    assert (done.returncode, done.stdout.count("did you mean `chat-at-most-128-tools`?")) == (1, 3), done.stdout


def test_a_name_of_the_users_own_gets_no_warning(tmp_path):
    (tmp_path / "var.yaml").write_text("vars: {rejected: 0}\nsteps: [stimulus: ask(), assert: exit == rejected]")
    (tmp_path / "let.yaml").write_text("steps: [stimulus: ask(), let: {rejected: exit}, assert: rejected == 0]")
    (tmp_path / "as.yaml").write_text("steps: [stimulus: {prompt: ask(), as: rejected}, assert: rejected.exit == 0]")
    done = execute(".", "-H", PUPPET, cwd=tmp_path)
    assert "3 pass" in done.stdout and "warning" not in done.stdout + done.stderr


def test_a_stored_run_shows_and_can_be_asked_about_its_rejections(tmp_path):
    (tmp_path / "s.yaml").write_text("steps: [stimulus: 'post({}); ask(tools=TOOLS * 129)', assert: exit == 0]")
    assert "rejected by chat-required-fields: you must provide" in execute("s.yaml", "-H", PUPPET, cwd=tmp_path).stdout
    assert "chat-required-fields" in bench("eval", "latest", "s", "rejected[0].rule", cwd=tmp_path).stdout


def test_serve_rejects_a_request_and_keeps_its_turn(tmp_path):
    with serving(tmp_path, "[say: The first turn.]") as endpoint:
        chat = openai.OpenAI(base_url=f"{endpoint.url}/v1", api_key="any").chat.completions
        asked = {"model": "m", "messages": [{"role": "user", "content": "go"}]}
        with pytest.raises(openai.BadRequestError, match="array too long"):
            chat.create(**asked, tools=TOOLS)
        assert chat.create(**asked).choices[0].message.content == "The first turn."
    assert "chat-at-most-128-tools" in endpoint.requests[0]["answered_by"]


def test_a_live_attempt_fails_on_a_rejected_request_which_is_not_forwarded(tmp_path):
    score = "score: {modules: {ended: {weight: 1, assert: exit == 0}}}"
    (tmp_path / "task.yaml").write_text(f"steps: [stimulus: ask(tools=TOOLS * 129), {score}]")
    with serving(tmp_path, "[say: Hi.]") as endpoint:
        live = ("--model", "real", "--model-url", endpoint.url, "--format", "json")
        task = results(execute("task.yaml", "-H", PUPPET, *live, cwd=tmp_path))["task"]
    assert (task["verdict"], "chat-at-most-128-tools" in task["reason"]) == ("fail", True)
    assert not any("tools" in request["json"] for request in endpoint.requests)
