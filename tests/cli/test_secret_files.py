"""Files that by convention hold secrets are not shown, copied or sent, unless the user names that very file."""

import io
import json
import os
import subprocess
import tarfile

import pytest

from bench.cli.report import FORMATS
from bench.common.secret_files import find_secrets
from bench.dsl.catalog import load
from bench.dsl.reading.fixtures import Permission
from bench.interpreter.run.cluster.bundle import make_bundle
from bench.interpreter.run.options import Options
from support.running import PUPPET, bench, execute, need_bubblewrap, results, sandbox_name
from support.scenarios import write
from support.serving import serving

PLANTED = "planted-4417"
KEY = f"-----BEGIN OPENSSH PRIVATE KEY-----\n{PLANTED}\n"
SECRETS = {
    **dict.fromkeys([".env", ".env.local", "deep/er/prod.env", ".netrc", ".npmrc", ".pypirc", "id_ed25519"], PLANTED),
    "keys/deploy_key": KEY,
}
PROFILE = """
protocol: openai-chat
root: .
mounts: [../lib]
env: {URL: "{{ gateway.url }}", KEY: "{{ gateway.key }}"}
entries: {headless: {command: [sh, -c, "{{ prompt }}", "{{ dirs.harness }}"]}}
"""
ASK = """
import json, os, urllib.request as http
body = {"model": "m", "messages": [{"role": "user", "content": open(os.path.expanduser("~/all.txt")).read()}]}
headers = {"Content-Type": "application/json", "Authorization": "Bearer " + os.environ["KEY"]}
http.urlopen(http.Request(os.environ["URL"] + "/v1/chat/completions", json.dumps(body).encode(), headers))
"""


def under(folder, files):
    return {f"{folder}/{name}": text for name, text in files.items()}


def git(folder, *words):
    subprocess.run(["git", *words], cwd=folder, check=True, capture_output=True)


def leaks(*folders):
    files = [path for folder in folders for path in folder.rglob("*") if path.is_file() and not path.is_symlink()]
    assert files
    return [path for path in files if PLANTED.encode() in path.read_bytes()]


def test_which_files_are_secret(tmp_path):
    names = [".ENV", ".env.production.local", ".env-ci", ".env~", ".envrc", "_netrc", ".git-credentials", "id_rsa_work"]
    keys = [".ssh/github", "work", "server.pem"]
    plain = [".env.example", ".env.local.sample", "example.env", "id_rsa.pub", "work.pub", "id_rsa_test.py", "env.py"]
    plain += [".environment", "ca.pem", ".ssh/config", "venv/.env/pyvenv.cfg", "node_modules/a/.env"]
    plain += ["venv/.env/lib/python3.12/site-packages/a/.npmrc"]
    write(tmp_path, {**SECRETS, **dict.fromkeys([*names, *plain, "linked/values"], "text"), **dict.fromkeys(keys, KEY)})
    (tmp_path / "linked/.env").symlink_to("values")
    (tmp_path / "linked/.env.test").symlink_to("../.env.example")
    os.mkfifo(tmp_path / "pipe.key")
    found = {str(path.relative_to(tmp_path)) for path in find_secrets(tmp_path)}
    assert found == {*SECRETS, *names, *keys, "linked/.env", "linked/values"}


def test_git_settings_are_secret_if_they_hold_a_login(tmp_path):
    settings = {
        "agent": ("remote.origin.url", f"https://me:{PLANTED}@example.com/a.git"),
        "agent/ci": ("http.https://example.com/.extraheader", f"AUTHORIZATION: basic {PLANTED}"),
        "agent/plain": ("remote.origin.url", "ssh://git@example.com/public.git"),
    }
    scenario = f"""
        steps:
          - stimulus: cd "$0"; cat .git/config */.git/config .git/modules/a/b/config; git -c safe.directory='*' status
          - assert: [exit == 0, stdout contains "public.git", not (stdout contains "{PLANTED}")]
    """
    write(tmp_path, {"agent/agent.yaml": PROFILE, "lib/a": "", "pack/s.yaml": scenario})
    for folder, setting in settings.items():
        git(tmp_path, "init", folder)
        git(tmp_path / folder, "config", *setting)
    write(tmp_path / "agent/.git/modules/a/b", {"HEAD": "", "config": f"url = https://{PLANTED}@example.com/b.git"})
    need_bubblewrap()
    done = execute("pack", "-H", "agent/agent.yaml", cwd=tmp_path)
    assert done.returncode == 0 and "agent/.git/config, " in done.stderr, done.stdout + done.stderr


@pytest.mark.parametrize("build", ["", "build: [cp, .env.example, made.env]\n"])
def test_no_planted_secret_is_in_the_cache_the_run_folder_or_a_report(tmp_path, build):
    need_bubblewrap()
    scenario = f"""
        steps:
          - seed: {{files: {{project: {{from: fixtures/project}}}}}}
          - stimulus: find "$0" {tmp_path}/lib . -type f -exec cat {{}} + | tee ~/all.txt >&2; python3 "$0/ask.py"
          - assert: stderr == "so that every report quotes it"
    """
    files = {"agent/agent.yaml": PROFILE + build, "pack/s.yaml": scenario, "lib/node_modules/a/.env": "of-a-package"}
    files["agent/ask.py"] = ASK
    for folder in ("agent", "lib", "pack/fixtures/project", "cache/roots/0123"):
        files |= under(folder, {**SECRETS, ".env.example": f"example-in-{folder}\n"})
    write(tmp_path, {**files, "cache/roots/0123.done": ""})
    (tmp_path / "agent/.env").chmod(0o600)
    env = {"BENCH_CACHE": str(tmp_path / "cache")}
    done = execute("pack", "-H", "agent/agent.yaml", "--keep", "--out", "run", cwd=tmp_path, env=env)
    assert done.returncode == 1, done.stderr
    assert done.stderr.count("left out") == 1 and "agent/.env, " in done.stderr and "and 16 more" in done.stderr
    seen = next(tmp_path.glob("run/**/all.txt")).read_text()
    assert all(text in seen for text in ("example-in-lib", "example-in-pack", "of-a-package"))
    assert seen.count("example-in-agent") == (2 if build else 1)
    (tmp_path / "reports").mkdir()
    for form in FORMATS:
        bench("report", "run", "--format", form, "-o", f"reports/{form}", cwd=tmp_path)
        assert (tmp_path / "reports" / form).exists()
    assert not leaks(tmp_path / "cache", tmp_path / "run", tmp_path / "reports")
    assert PLANTED not in done.stdout + done.stderr


@pytest.mark.parametrize("build", ["", "build: [sh, -c, 'test -s .env && echo not-the-original > .env']\n"])
def test_a_file_that_is_named_is_passed_on(tmp_path, build):
    scenario = f"""
        steps:
          - seed: {{files: {{given: {{from: .env}}}}}}
          - stimulus: cat "$0/.env" given
          - assert: stdout == "{PLANTED}{PLANTED}"
    """
    profile = PROFILE.replace("../lib", ".env") + build
    write(tmp_path, {"agent/agent.yaml": profile, "agent/.env": PLANTED, "pack/.env": PLANTED, "pack/s.yaml": scenario})
    (tmp_path / "agent/.env").chmod(0o600)
    done = execute("pack", "-H", "agent/agent.yaml", cwd=tmp_path, env={"BENCH_CACHE": str(tmp_path / "cache")})
    assert done.returncode == 0 and "left out" not in done.stderr, done.stdout + done.stderr
    assert not build or not leaks(tmp_path / "cache")


def test_a_copied_folder_lacks_what_git_ignores_unless_it_is_ignored_itself(tmp_path):
    scenario = """
        steps:
          - seed: {files: {.claude: {from: ../.claude}, dist: {from: dist}, data: {from: data}}}
          - stimulus: print("ok")
          - assert: sh("find . -type f | sort | xargs").stdout == "./.claude/settings.json ./data/in/a ./dist/a.log\\n"
    """
    names = [".claude/settings.json", ".claude/settings.local.json", "pack/dist/a.log", "pack/data/b.log"]
    names += ["pack/data/in/a", "pack/data/in/dist/c"]
    ignore = "*.local.json\n*.log\ndist/\n"
    write(tmp_path, {**dict.fromkeys(names, ""), ".gitignore": ignore, "pack/s.yaml": scenario})
    git(tmp_path, "init")
    git(tmp_path, "add", ".claude")
    result = results(execute("pack", "-H", PUPPET, "--format", "json", cwd=tmp_path))["s"]
    assert result["verdict"] == "pass", result["reason"]


def test_workers_are_sent_only_the_secret_files_that_are_named(tmp_path):
    scenario = """
        each: {one: {name: fixtures/data}}
        steps:
          - seed: {files: {a: {from: fixtures/given.env}, b: {from: "${{ name }}"}}}
          - stimulus: Go.
          - model: [{read: .env}]
          - assert: exit == 0
    """
    files = {"agent.yaml": PROFILE, "pack.yaml": "name: p", "s.yaml": scenario, ".gitignore": "*.log\n"}
    files |= {"fixtures/given.env": "named", "fixtures/data/a": "", "fixtures/data/b [1].log": ""}
    project = write(tmp_path / "project", {**files, **SECRETS, **under("fixtures/data", SECRETS)})
    git(project, "init")
    options = Options((str(project / "agent.yaml"),))
    bundle = make_bundle(load([project / "s.yaml"]).scenarios, options.open_harnesses(), options)
    assert PLANTED.encode() not in bundle.archive
    with tarfile.open(fileobj=io.BytesIO(bundle.archive)) as archive:
        assert f"{project}/fixtures/given.env"[1:] in archive.getnames()
    bundle.unpack(tmp_path / "worker")
    there = tmp_path / "worker" / str(project)[1:]
    assert (there / "fixtures/data/b [1].log").exists()  # The root needs it, and a copy of the folder must lack it.
    assert Permission(there).left_out(there / "fixtures/data") == {there / "fixtures/data/b [1].log"}


def test_a_study_copies_no_secret_from_its_skeleton(tmp_path):
    need_bubblewrap()
    study = """
        study: build
        format: 1
        builder: {harness: reference, model: {script: [{shell: cat .env a.txt > seen.txt}]}}
        skeleton: skeleton
        pack: pack
        builds: 1
        rounds: 1
    """
    files = {"study.yaml": study, "pack/s.yaml": 'steps: [{assert: file(dirs.harness + "/a.txt").exists}]'}
    write(tmp_path, {**files, **under("skeleton", {**SECRETS, "a.txt": "kept"})})
    done = bench("build", "study.yaml", "--out", "out", cwd=tmp_path)
    assert done.stderr.count("left out") == 1, done.stderr
    assert (tmp_path / "out/build-1/agent/seen.txt").read_text() == "kept" and not leaks(tmp_path / "out")


def record(tmp_path, turns, *flags):
    with serving(tmp_path, turns) as endpoint:
        live = ["--model", "m", "--model-url", endpoint.url, "--sandbox", sandbox_name()]
        done = bench("record", *live, *flags, "-o", "../made.yaml", "Go.", cwd=tmp_path / "project")
    assert done.returncode == 0, done.stderr
    return done, (tmp_path / "made.yaml").read_text()


def test_record_leaves_out_secret_and_ignored_files(tmp_path):
    files = {**SECRETS, ".gitignore": "local/\n", "local/notes": PLANTED, "a.txt": "kept", "named.env": "by-name"}
    git(write(tmp_path / "project", files), "init")
    done, made = record(tmp_path, "[{say: Done.}]", "--file", ".", "--file", "named.env")
    assert "kept" in made and "by-name" in made and PLANTED not in made
    assert done.stderr.count("left out") == 1


def test_record_keeps_a_folder_named_like_the_home_in_the_workspace(tmp_path):
    write(tmp_path / "project", {"~/a.txt": "seeded"})
    write_b = '{write: {path: "/sandbox/workspace/~/b.txt", content: written}}'
    need_bubblewrap()
    _, made = record(tmp_path, f"[{{shell: cp ./~/a.txt c.txt}}, {write_b}, {{say: Done.}}]", "--file", ".")
    assert 'file("./~/b.txt").text == "written"' in made and 'file("c.txt").text == "seeded"' in made
    replayed = execute("made.yaml", "--format", "json", cwd=tmp_path)
    assert [result["verdict"] for result in json.loads(replayed.stdout)["results"]] == ["pass"]
