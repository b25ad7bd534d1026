"""An endpoint's failure is an error, and a harness's own failure is still scored."""

import json

import pytest

from bench.common.replies import ApiError
from bench.gateway.upstream_errors import endpoints_fault
from support.billing import HANG, billing, refuse, say, shell
from support.running import PUPPET, execute, results

ERROR, ZERO, FULL = ("error", None), ("fail", 0), ("pass", 1)


def attempt(folder, endpoint, *flags, program="agent()", head=""):
    score = {"modules": {"made": {"weight": 1, "assert": 'file("a").exists'}}}
    (folder / "task.yaml").write_text(f"{head}\nsteps: {json.dumps([{'stimulus': program}, {'score': score}])}")
    live = ["--model", "real", "--model-url", endpoint.url]
    task = results(execute("task.yaml", "-H", PUPPET, *live, *flags, "--format", "json", cwd=folder))["task"]
    return task["verdict"], task["score"]


@pytest.mark.parametrize(
    "words",
    [
        "Your credit balance is too low to access the Anthropic API.",
        "You have reached your specified API usage limits.",
        "You have reached your specified workspace API usage limits.",
        "Billing hard limit has been reached",
        '{"code": "billing_not_active"}',
        '{"code": "insufficient_quota"}',
        '{"code": "blocked_api_access"}',
        "Access denied, please make sure your account is in good standing.",
        "Budget has been exceeded! Current cost: 26.075, Max budget: 0.25",
        "ExceededBudget: User=someone over budget",
        "Insufficient Balance",
        "API key expired. Please renew the API key.",
        "Incorrect API key provided",
    ],
)
def test_a_400_about_money_or_the_key_is_the_endpoints_fault(words):
    assert endpoints_fault(ApiError(400, words), words)


@pytest.mark.parametrize(
    "words",
    [
        "`max_tokens` must be greater than `thinking.budget_tokens`",
        "prompt is too long: 210000 tokens > 200000 maximum",
        "Invalid schema for function 'get_billing_quota'",
    ],
)
def test_a_400_about_the_request_is_not(words):
    assert endpoints_fault(ApiError(400, words), words) is None


def test_no_credit_is_an_error_that_resuming_runs_again(tmp_path):
    with billing(refuse(400, "Your credit balance is too low."), shell("touch a"), say()) as endpoint:
        assert attempt(tmp_path, endpoint) == ERROR
        assert attempt(tmp_path, endpoint, "--resume") == FULL


@pytest.mark.parametrize(("check", "expected"), [(refuse(400, "Kein Guthaben."), ERROR), (say(), ZERO)])
def test_a_400_in_unknown_words_is_an_error_if_a_plain_request_gets_one_too(tmp_path, check, expected):
    with billing(refuse(400, "Kein Guthaben.")) as endpoint:
        endpoint.checks.append(check)
        assert attempt(tmp_path, endpoint) == expected


@pytest.mark.parametrize(
    ("answers", "program"),
    [
        ([HANG], "agent()"),
        ([shell("true"), HANG], "agent()"),
        ([HANG], "ask(patience=1)"),
        ([refuse(503), HANG], "ask(); ask(patience=0.1)"),
        ([refuse(429)], "while True: ask()"),
        ([say(), refuse(429)], "ask(); ask(tools=None) or sys.exit(1)"),
    ],
)
def test_an_endpoint_that_stops_answering_is_an_error(tmp_path, answers, program):
    with billing(*answers) as endpoint:
        assert attempt(tmp_path, endpoint, "--timeout", "3s", program=program) == ERROR


def test_running_out_of_time_is_an_error_if_the_endpoint_wasted_it(tmp_path):
    with billing(HANG, say()) as endpoint:
        program = "try: ask(patience=1)\nexcept OSError: ask(); os.system('sleep 60')"
        assert attempt(tmp_path, endpoint, "--timeout", "3s", program=program) == ERROR


def test_a_harness_that_wastes_its_own_time_is_scored(tmp_path):
    with billing(shell("sleep 60")) as endpoint:
        assert attempt(tmp_path, endpoint, "--timeout", "2s") == ZERO


def test_refused_requests_do_not_use_up_the_limit(tmp_path):
    with billing(*[refuse(429), refuse(503), refuse(529)] * 2, say(), shell("touch a"), say()) as endpoint:
        program = "while not ask(): pass\nagent()"
        assert attempt(tmp_path, endpoint, program=program, head="max_requests: 3") == FULL
