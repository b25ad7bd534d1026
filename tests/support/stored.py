"""Run folders made by hand, for the tests of what reads them."""

from bench.dsl.diagnostics import Span
from bench.records.checks import CheckResult, Operand
from bench.records.conversation import Call, Message, Reply, ToolResult
from bench.records.evidence import FileFacts, Output, SessionEvidence
from bench.records.receipt import (
    ExchangeRecord,
    FileRecord,
    Key,
    ModuleRecord,
    Play,
    PlayResult,
    Receipt,
    Result,
    SessionRecord,
    StepRecord,
)
from bench.records.run_folder import HarnessRecord, RunFolder, RunInfo, ScenarioRecord
from bench.records.tokens import Tokens

PNG = (
    "data:image/png;base64,"
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
MARKUP = (
    '</script><script>document.title="ran"</script><img src=x onerror="document.title=`ran`"> ]]> <!-- "\' & '
    "| [a](javascript:x) **b** @someone \x1b[31m\x00\x0b\ufffe\ud800\u202e\r\n::error::forged\n##[error]forged"
)
SPAN = Span("pack/case.yaml", 7, 5)


def exchange(messages, reply, kind="main", system="You are an agent.", tokens=None):
    heard = ("openai-chat", "model-1", True, system, tuple(messages), ("read", "shell"), None)
    return ExchangeRecord(kind, messages[0].text, 0.5, None, 0, *heard, reply, tokens)


def run_of(*exchanges, **facts):
    return SessionRecord(0.1, SessionEvidence(None, ("agent", "-p"), **{"exit": 0} | facts), exchanges)


def play(verdict, text="the words", label=None, images=(), system="You are an agent.", screen=None, **more):
    """A play with one of everything, each holding `text`."""
    call = Call("call-1", "shell", {"command": text})
    asked = [Message("user", (f"asked {text}",), images=images)]
    answered = [
        *asked,
        Message("assistant", calls=(call,)),
        Message("tool", result=ToolResult("call-1", f"got {text}")),
    ]
    run = run_of(
        exchange(asked, Reply(calls=(call,)), system=system, tokens=Tokens(10, 5, 2, 7, 3)),
        exchange(answered, Reply(say=f"said {text}"), system=system, tokens=Tokens(20, 15, 0, 4)),
        stdout=Output(f"printed {text}"),
        output=Output(f"printed {text}"),
        screen=screen,
    )
    outcome = "true" if verdict == "pass" else "false"
    check = CheckResult("exit == 1", SPAN, outcome, (Operand("exit", "number", f"value {text}"),))
    return Play(
        label,
        verdict,
        None if verdict == "pass" else f"because {text}",
        None if verdict == "pass" else SPAN,
        modules=(ModuleRecord(f"module {text}", False, 0.25, verdict == "pass", (check,)),) if "score" in more else (),
        steps=(StepRecord("stimulus", SPAN, (), 0.1, text[:200]), StepRecord("assert", SPAN, (), 0.9, "", (check,))),
        runs=(run,),
        files=(FileRecord("notes.txt", "modified", FileFacts("file", size=9), f"new {text}\n", "old\r\n"),),
        **more,
    )


def receipt(name, verdict="pass", harness="agent", model=None, attempt=1, plays=(), pack="pack", **fields):
    defaults = {"family": "files", "role": "case", "span": Span("pack/case.yaml"), "rerun": ("bench", "exec", name)}
    defaults |= {"reason": None if verdict == "pass" else "it went so", "variants": tuple(map(PlayResult.of, plays))}
    return Receipt(Result(Key(pack, name, harness, model, attempt), verdict=verdict, **defaults | fields), tuple(plays))


def store(path, receipts, planned=None, shard=None, digest="d", scenarios=None, baseline=None):
    """`scenarios` are the ids of the whole plan, of which a shard holds only some."""
    keys = [one.result.key for one in receipts]
    names = [("pack", name) for name in scenarios] if scenarios else dict.fromkeys((key.pack, key.id) for key in keys)
    folder = RunFolder.create(path)
    folder.begin(
        RunInfo(
            "2026-01-02T03:04:05+00:00",
            {"shard": shard, "repeat": 1, "models": []},
            {},
            "bubblewrap",
            {key.harness: HarnessRecord(key.harness.partition("@")[0], None, "p", digest) for key in keys},
            tuple(ScenarioRecord(*name, digest, None) for name in names),
            planned or len(keys),
            baseline=baseline,
        )
    )
    for one in receipts:
        folder.write(one)
    return path
