"""What live models cost, what `--resume` may mix, and the keys in a model's URL."""

import json
import shlex
import subprocess
from signal import SIGINT, SIGKILL

import pytest

from support.billing import HANG, PRICES, billing, refuse, say, shell, stop_when_it_hangs
from support.running import BENCH, PUPPET, bench, need_bubblewrap, sandbox_name

TASK = """
steps:
  - stimulus: agent()
  - score: {modules: {made: {weight: 1, assert: file("a").exists}}}
"""
KEY = "k3y/of+0451"
TOKEN = "tok-0123456789abcdef"


@pytest.fixture(autouse=True)
def files(tmp_path):
    (tmp_path / "task.yaml").write_text(TASK)
    (tmp_path / "prices.yaml").write_text(PRICES)


def words(url, *more):
    live = ["--model", "real", "--model-url", url, "--prices", "prices.yaml", "--sandbox", sandbox_name()]
    return ["exec", "task.yaml", "-H", PUPPET, "--out", "run", *live, *more]


def started(folder, words):
    return subprocess.Popen([*BENCH, *words], cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def spending(folder):
    return json.loads(bench("report", "run", "--format", "json", cwd=folder).stdout)["spending"]


def test_the_cap_holds_over_resumes_and_the_total_is_what_was_paid(tmp_path):
    with billing(shell("true")) as endpoint:
        for resume in ([], ["--resume"], ["--resume"]):
            done = bench(*words(endpoint.url, "--max-cost", "3", *resume), cwd=tmp_path)
            assert (done.returncode, endpoint.paid) == (3, 3.01)
            assert "4 requests to live models, cost 3.0100" in done.stdout
        assert "--prices prices.yaml --max-cost 3" in done.stdout
        endpoint.answers = [shell("touch a"), say()]
        assert bench(*words(endpoint.url, "--max-cost", "9", "--resume"), cwd=tmp_path).returncode == 0
    assert spending(tmp_path) == {"requests": 7, "cost": endpoint.paid, "unreported": 0}


@pytest.mark.parametrize("signal", [SIGINT, SIGKILL])
def test_replies_count_although_their_task_was_cut_off(tmp_path, signal):
    with billing(shell("true"), shell("true"), HANG, shell("true")) as endpoint:
        stop_when_it_hangs(started(tmp_path, words(endpoint.url, "--max-cost", "3")), endpoint, signal)
        assert spending(tmp_path)["cost"] == endpoint.paid == 2.01
        with (tmp_path / "run/spending.jsonl").open("a") as ledger:
            ledger.write('{"spending": {"requ')
        bench(*words(endpoint.url, "--max-cost", "3", "--resume"), cwd=tmp_path)
    assert spending(tmp_path)["cost"] == endpoint.paid == 3.02


@pytest.mark.parametrize("released", [False, True])
def test_resuming_refuses_another_url_or_other_prices(tmp_path, released):
    with billing(shell("true")) as endpoint:
        bench(*words(endpoint.url, "--max-cost", "2"), cwd=tmp_path)
        if released:
            (tmp_path / "run/spending.jsonl").unlink()
            info = json.loads((tmp_path / "run/run.json").read_text())
            del info["options"]["model_url_digest"]
            (tmp_path / "run/run.json").write_text(json.dumps(info))
        moved = bench(*words(f"{endpoint.url}/other", "--resume"), cwd=tmp_path)
        assert moved.returncode == 2 and "another --model-url" in moved.stderr
        (tmp_path / "prices.yaml").write_text(PRICES.replace("1000", "10"))
        cheaper = bench(*words(endpoint.url, "--resume"), cwd=tmp_path)
        assert cheaper.returncode == 2 and "real had other prices" in cheaper.stderr
        (tmp_path / "prices.yaml").write_text(PRICES + "# The same prices.\n")
        same = bench(*words(f"{endpoint.url}/", "--max-cost", "2", "--resume"), cwd=tmp_path)
    assert "--max-cost 2 was reached" in same.stdout and endpoint.paid == 2.01


def test_a_url_at_which_no_model_replied_may_be_corrected(tmp_path):
    with billing(shell("touch a"), say()) as endpoint:
        endpoint.checks.insert(0, refuse(404))
        assert bench(*words(f"{endpoint.url}/typo"), cwd=tmp_path).returncode == 3
        assert bench(*words(endpoint.url, "--resume"), cwd=tmp_path).returncode == 0


@pytest.mark.parametrize("tail", [f"/{KEY}/v1", "/k3y%2fof%2b0451", f"/v1#{KEY}", "/v1#x0451", f"/{TOKEN}/v1"])
def test_a_key_in_the_url_is_sent_but_never_stored_or_shown(tmp_path, tail):
    with billing(refuse(404, "Cannot POST THE_PATH")) as endpoint:
        command = words(endpoint.url + tail, "--model-key-env", "KEY", "--format", "junit")
        done = bench(*command, cwd=tmp_path, env={"KEY": KEY})
    assert done.returncode == 3 and "Cannot POST" in done.stdout
    assert "#" in tail or "0451" in endpoint.paths[-1] or TOKEN in endpoint.paths[-1]
    stored = "".join(path.read_text() for path in tmp_path.glob("run/**/*.json*"))
    for secret in ("k3y", "x0451", TOKEN):
        assert secret not in stored + done.stdout + done.stderr


def test_a_rerun_command_asks_for_the_part_that_was_left_out(tmp_path):
    with billing(say()) as endpoint:
        printed = bench(*words(f"{endpoint.url}/{TOKEN}/v1"), cwd=tmp_path).stdout
        again = bench(*shlex.split(printed.partition("rerun: bench")[2].splitlines()[0]), cwd=tmp_path)
    assert again.returncode == 2 and "put that part back" in again.stderr


def test_an_interrupted_recording_tells_and_keeps_what_it_spent(tmp_path):
    with billing(shell("true"), HANG) as endpoint:
        live = ["--model", "real", "--model-url", endpoint.url, "--prices", "prices.yaml", "--sandbox", sandbox_name()]
        _, said = stop_when_it_hangs(started(tmp_path, ["record", "agent()", "-H", PUPPET, *live]), endpoint, SIGINT)
    (ledger,) = tmp_path.glob(".bench/studies/record-*/spending.jsonl")
    assert "cost 1.0100" in said and '"cost": 1.0' in ledger.read_text()


def study(folder, kind, url):
    """The command of a study whose only live model is at the URL."""
    need_bubblewrap()
    live = f"{{harness: reference, model: {{name: real, url: '{url}'}}}}"
    (folder / "pack").mkdir(exist_ok=True)
    if kind == "build":
        (folder / "pack/case.yaml").write_text("steps: [{assert: not file('nothing').exists}]")
        text = f"builder: {live}\npack: pack\nbuilds: 1\n"
    else:
        (folder / "pack/task.yaml").write_text(TASK)
        text = f"tasks: [pack]\nmodes: [parallel]\nk: 1\nsolver: {live}\n"
        text += "".join(f"{role}: {{model: {{script: [{{say: Hm.}}]}}}}\n" for role in ROLES)
    (folder / "study.yaml").write_text(f"study: {kind}\n{text}")
    return [kind, "study.yaml", "--out", "out", "--prices", "prices.yaml", "--format", "json", "-j", "1"]


ROLES = ("editor", "selector", "reflector")


@pytest.mark.parametrize("kind", ["build", "improve"])
def test_a_killed_study_remembers_what_it_spent(tmp_path, kind):
    with billing(shell("true"), shell("true"), HANG, shell("true")) as endpoint:
        command = [*study(tmp_path, kind, endpoint.url), "--max-cost", "3"]
        stop_when_it_hangs(started(tmp_path, command), endpoint, SIGKILL)
        for _ in range(2):
            spent = json.loads(bench(*command, "--resume", cwd=tmp_path).stdout)["spending"]
            assert spent.get("total", spent)["cost"] == endpoint.paid == 3.02
        (tmp_path / "prices.yaml").write_text(PRICES.replace("1000", "10"))
        assert "real had other prices" in bench(*command, "--resume", cwd=tmp_path).stderr


@pytest.mark.parametrize("kind", ["build", "improve"])
def test_a_study_that_runs_out_of_credit_has_no_result_and_stores_no_key(tmp_path, kind):
    with billing(refuse(400, "Your credit balance is too low to access THE_PATH")) as endpoint:
        done = bench(*study(tmp_path, kind, f"{endpoint.url}/{TOKEN}/v1"), cwd=tmp_path)
    report = json.loads(done.stdout)
    assert done.returncode == 3 and "wants credit" in done.stdout
    assert report["mean"] is None if kind == "build" else report["results"][0]["status"] == "error"
    stored = b"".join(path.read_bytes() for path in tmp_path.glob("out/**/*") if path.is_file())
    assert TOKEN not in done.stdout + done.stderr and TOKEN.encode() not in stored
