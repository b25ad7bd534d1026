"""A hook behind the relay behaves as it does without it, and its call is recorded."""

import pytest

from bench.records.evidence import HookCall, Output


async def call(sandbox, command, line="echo '{}' | HOOK", shell="sh"):
    hook = (await sandbox.hook_relay()).around("on_stop", command)
    return await sandbox.run([shell, "-c", line.replace("HOOK", hook)], {"PATH": sandbox.path}, "/", 30)


async def test_input_outputs_and_exit_pass_through(sandbox):
    command = 'cat; echo "it\'s" é >&2; exit 2'
    done = await call(sandbox, command)
    assert (done.exit, done.stdout.head, done.stderr.head) == (2, "{}\n", "it's é\n")
    assert sandbox.hook_calls == [HookCall("on_stop", command, "{}\n", 2, Output("{}\n"), Output("it's é\n"))]


async def test_it_runs_in_the_shell_of_the_harness(sandbox):
    assert (await call(sandbox, "[[ a == a ]]", shell="bash")).exit == 0


@pytest.mark.parametrize(("command", "code"), [("/no/such/hook", 127), ("kill -KILL $$", 137), ("kill $$", 143)])
async def test_a_hook_that_breaks(sandbox, command, code):
    assert [(await call(sandbox, command)).exit, sandbox.hook_calls[0].exit] == [code, code]


async def test_a_hook_that_the_harness_kills_has_no_exit(sandbox):
    await call(sandbox, "kill -KILL $PPID; exec tail -f /dev/null")
    assert [each.exit for each in sandbox.hook_calls] == [None]


async def test_what_a_hook_leaves_running_does_not_hold_the_call(sandbox):
    await call(sandbox, "tail -f /dev/null & echo started", line="echo | HOOK > /dev/null 2>&1")
    assert (sandbox.hook_calls[0].exit, sandbox.hook_calls[0].stdout) == (0, Output("started\n"))


async def test_long_output_is_passed_whole_and_marked_as_cut(sandbox):
    done = await call(sandbox, "yes | head -c 3000000", line="yes | head -c 500000 | HOOK | wc -c")
    (recorded,) = sandbox.hook_calls
    assert (int(done.stdout.head), len(recorded.input), recorded.stdout.dropped) == (3_000_000, 500_000, 2_000_000)
