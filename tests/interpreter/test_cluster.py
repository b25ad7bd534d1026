"""`--cluster`, on a real Dask scheduler and worker processes on loopback, over TLS."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from distributed import Client, Security

from support.certificates import issue
from support.running import BENCH, PUPPET, execute, results, sandbox_name
from support.serving import serving

DASK = Path(sys.executable).with_name("dask")
ROLES = ("SCHEDULER", "WORKER", "CLIENT")
pytestmark = pytest.mark.xdist_group("cluster")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """Its address, and its workers by name. Every process of these tests has the settings of docs/scale.md."""
    folder = tmp_path_factory.mktemp("cluster")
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

        start("scheduler", "--port", "0")
        workers = {name: start("worker", "--no-nanny", "--nthreads", "1", "--name", name) for name in "ab"}
        security = Security(require_encryption=True, tls_ca_file=authority, tls_client_cert=own, tls_client_key=own)
        with Client(scheduler_file=str(folder / "at"), security=security, timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
            yield client.scheduler.address, workers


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
