"""`--cluster`, on a real Dask scheduler and worker processes on loopback, over TLS."""

import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from distributed import Client, Security

from support.billing import HANG, PRICES, billing, shell, stop_when_it_hangs
from support.certificates import issue
from support.running import BENCH, PUPPET, execute, results, sandbox_name
from support.serving import serving

DASK = Path(sys.executable).with_name("dask")
ROLES = ("SCHEDULER", "WORKER", "CLIENT")
pytestmark = pytest.mark.xdist_group("cluster")


@contextmanager
def started_cluster(folder, names):
    """Its address, and its processes by name. Every process of these tests has the settings of docs/scale.md."""
    authority, own = issue(folder)
    with ExitStack() as stack:
        patch = stack.enter_context(pytest.MonkeyPatch.context())
        patch.setenv("DASK_DISTRIBUTED__COMM__REQUIRE_ENCRYPTION", "true")
        for name in ("CA_FILE", *(f"{role}__{part}" for role in ROLES for part in ("CERT", "KEY"))):
            patch.setenv(f"DASK_DISTRIBUTED__COMM__TLS__{name}", authority if name == "CA_FILE" else own)

        def start(*words):
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            environment = {**os.environ, "WORKERS_KEY": "sk-only-on-workers", "TMPDIR": str(folder)}
            words = [DASK, *words, "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
            process = stack.enter_context(
                subprocess.Popen([*words, "--scheduler-file", "at"], cwd=folder, env=environment, **quiet)
            )
            stack.callback(process.kill)
            return process

        scheduler = start("scheduler", "--port", "0")
        workers = {name: start("worker", "--no-nanny", "--nthreads", "1", "--name", name) for name in names}
        security = Security(require_encryption=True, tls_ca_file=authority, tls_client_cert=own, tls_client_key=own)
        with Client(scheduler_file=str(folder / "at"), security=security, timeout=120, set_as_default=False) as client:
            client.wait_for_workers(len(names), timeout=120)
            address = client.scheduler.address
        yield address, {**workers, "scheduler": scheduler}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with started_cluster(tmp_path_factory.mktemp("cluster"), "ab") as started:
        yield started


def test_workers_get_the_pack_and_profile_and_read_their_own_key(cluster, tmp_path):
    shutil.copytree(Path(PUPPET).parent, tmp_path / "agent")
    (tmp_path / "pack/fixtures").mkdir(parents=True)
    (tmp_path / "pack/fixtures/given.txt").write_text("given")
    (tmp_path / "pack/task.yaml").write_text("""
steps:
  - seed: {files: {given.txt: {from: fixtures/given.txt}}}
  - stimulus: agent()
  - score: {modules: {copied: {weight: 1, assert: file("copy.txt").text == "given"}}}
""")
    flags = ["pack", "-H", "agent/profile.yaml", "--cluster", cluster[0], "--format", "json", "--model", "real"]
    with serving(tmp_path, "[{shell: cp given.txt copy.txt}]") as endpoint:
        flags += ["--model-url", endpoint.url, "--model-key-env"]
        assert results(execute(*flags, "WORKERS_KEY", cwd=tmp_path))["task"]["score"] == 1
        refused = results(execute(*flags, "CLIENTS_KEY", cwd=tmp_path, env={"CLIENTS_KEY": "sk-only-here"}))["task"]
    assert refused["verdict"] == "error" and "variable is not set" in refused["reason"]


def test_workers_get_settings_and_model_params(cluster, tmp_path):
    score = "{modules: {stopped: {weight: 1, assert: len(file('count').text) == 2}}}"
    (tmp_path / "task.yaml").write_text(f"steps: [{{stimulus: Go.}}, {{score: {score}}}]")
    words = ["task.yaml", "--cluster", cluster[0], "--with", "max_turns=2", "--model-param", "top_p=0.5"]
    with serving(tmp_path, "[{shell: echo >> count, repeat: forever}]", "-H", "reference") as endpoint:
        done = execute(*words, "--model", "real", "--model-url", endpoint.url, "--format", "json", cwd=tmp_path)
    assert results(done)["task"]["score"] == 1
    assert {request["json"]["top_p"] for request in endpoint.requests} == {0.5}


def test_workers_share_one_cap_and_their_replies_outlive_a_kill(cluster, tmp_path):
    score = "{modules: {made: {weight: 1, assert: file('a').exists}}}"
    (tmp_path / "task.yaml").write_text(f"steps: [{{stimulus: agent()}}, {{score: {score}}}]")
    (tmp_path / "prices.yaml").write_text(PRICES)
    words = ["task.yaml", "-H", PUPPET, "--cluster", cluster[0], "--out", "run", "--repeat", "2", "--format", "json"]
    with billing(shell("true"), shell("true"), HANG, shell("true")) as endpoint:
        words += ["--model", "real", "--model-url", endpoint.url, "--prices", "prices.yaml", "--max-cost", "8"]
        run = subprocess.Popen([*BENCH, "exec", *words, "-j", "1", "--sandbox", sandbox_name()], cwd=tmp_path)
        stop_when_it_hangs(run, endpoint, signal.SIGKILL)
        endpoint.ended.set()  # The worker is free again once it has found that the run is gone.
        spending = json.loads(execute(*words, "--resume", cwd=tmp_path).stdout)["spending"]
    assert spending["cost"] == endpoint.paid and 8 <= endpoint.paid < 10


def test_a_plain_address_is_refused_where_encryption_is_required(cluster, tmp_path):
    done = execute("@demo", "--cluster", cluster[0].replace("tls://", "tcp://"), cwd=tmp_path)
    assert done.returncode == 3 and done.stderr.startswith("Error: cannot reach the scheduler"), done.stderr


def test_a_lost_workers_scenarios_run_elsewhere(cluster, tmp_path):
    address, workers = cluster
    words = ["exec", "@demo", "--repeat", "4", "--cluster", address, "--sandbox", sandbox_name(), "--out", "run"]
    with subprocess.Popen([*BENCH, *words], cwd=tmp_path, stdout=subprocess.PIPE, text=True) as run:
        assert run.stdout.readline().startswith("pass")
        workers["a"].kill()
        assert "16 cases: 16 pass" in run.communicate()[0]
    receipts = [json.loads(path.read_text()) for path in tmp_path.glob("run/receipts/*/*/*.json")]
    assert len(receipts) == 16 and all(receipt["plays"][0]["runs"] for receipt in receipts)


def test_losing_every_worker_or_the_scheduler_ends_the_run_in_plain_words(tmp_path):
    impatient = "import bench.interpreter.run.cluster.client as c; c.PATIENCE = 5; import bench.__main__ as m; m.main()"
    for victim, said in (("a", "every worker of the cluster was lost"), ("scheduler", "scheduler was lost")):
        (folder := tmp_path / victim).mkdir()
        with started_cluster(folder, "a") as (address, processes):
            words = ["exec", "@demo", "--repeat", "50", "--cluster", address, "--sandbox", sandbox_name()]
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
            with subprocess.Popen([sys.executable, "-P", "-c", impatient, *words], cwd=folder, **pipes) as run:
                assert run.stdout.readline().startswith("pass"), run.communicate()
                processes[victim].kill()
                errors = run.communicate(timeout=120)[1]
        assert run.returncode == 3 and said in errors, errors
        assert all(line.startswith(("note: ", "Error: ")) for line in errors.splitlines()), errors
