"""A bench run, on any harness. Each variant of each result is a work log; twins and skipped ones are left out."""

import posixpath
from collections.abc import Iterator

from ....records.receipt import Play, Result, SessionRecord
from ....records.run_folder import RunFolder
from ..model import Meta, WorkLog
from .codex_output import amend, is_mcp_call
from .effects import is_script, is_shell
from .exits import opencode_exits, seems_failed
from .ledger import Snapshots
from .notices import mark_failed
from .turns import Action, ModelTurn, derive, tool_name

_MEND = "score the transcript that --keep saves"


def sessions(folder: RunFolder) -> Iterator[WorkLog]:
    date = folder.info().started[:10]
    for result in folder.results():
        if result.verdict != "skipped":
            for play in folder.receipt(result.key).plays or [Play(None, result.verdict)]:
                if play.verdict != "skipped":
                    yield _session(result, play, date)


def _session(result: Result, play: Play, date: str) -> WorkLog:
    key = result.key
    project = f"{key.pack}/{key.id}" + ("" if play.label is None else f"[{play.label}]")
    source = f"{project} on {key.harness}" + (f" with {key.model}" if key.model else "")
    source += (f", attempt {key.attempt}" if key.attempt > 1 else "") + f" ({play.verdict})"
    if any(is_script(record.call.name, record.call.freeform) for run in play.runs for record in run.facts.calls):
        why = f"a run does not show the calls made inside a script; {_MEND}"
        return WorkLog(source, Meta(), derived=True, why_empty=why)
    if any(map(_hides_an_exit, play.runs)):
        why = "OpenCode does not show whether its commands failed; give the `stimulus` `format: json`"
        return WorkLog(source, Meta(), derived=True, why_empty=why)
    root = play.fixtures.dirs["workspace"] if play.fixtures else "/"
    turns, doubts = _turns(play, root)
    warnings = [f"{source}: {doubt}" for doubt in sorted(doubts)]

    start: dict[str, str | None] = {}
    end: dict[str, str | None] = {}
    for file in play.files:
        if file.own or file.state == "untracked" or file.facts.kind not in ("file", "missing"):
            continue
        before = file.content if file.state == "unchanged" else file.before
        kept = (before is not None or file.state == "created") and (file.content is not None or file.state == "deleted")
        if kept and file.encoding == "utf-8":
            start[posixpath.join(root, file.path)], end[posixpath.join(root, file.path)] = before, file.content
        elif file.state != "unchanged" and file.encoding == "utf-8":
            warnings.append(f"{source}: {file.path} was too big to keep, so only edits by tools are counted")
    listed = {posixpath.join(root, file.path) for file in play.files if file.facts.kind != "missing"}

    def is_gone(path: str) -> bool:
        inside = path.startswith(f"{root}/") and not path.startswith(f"{root}/.git/")
        return inside and play.files_complete and path not in listed

    prompt = next((exchange.prompt for run in play.runs for exchange in run.exchanges if exchange.prompt), "")
    meta = Meta(model=key.model or "scripted", project=project, date=date, task_prompt=prompt)
    return derive(source, meta, turns, root, Snapshots(start, end, is_gone), warnings)


def _hides_an_exit(run: SessionRecord) -> bool:
    agents = (traffic.headers.get("user-agent", "") for traffic in run.facts.traffic)
    if not any(agent.startswith("opencode/") for agent in agents):
        return False
    exits = opencode_exits(run.facts.stdout.head + run.facts.stdout.tail)
    ran = (record.call for record in run.facts.calls if record.result and not record.result.failed)
    return any(is_shell(call.name) and call.id not in exits for call in ran)


def _turns(play: Play, root: str) -> tuple[list[ModelTurn], set[str]]:
    """The play's turns, and the reasons why any outcome had to be guessed."""
    turns: list[ModelTurn] = []
    doubts: set[str] = set()
    for run in play.runs:
        results = {record.call.id: record.result for record in run.facts.calls}
        exits = opencode_exits(run.facts.stdout.head + run.facts.stdout.tail)
        actions: dict[str, Action] = {}
        for reply in (exchange.reply for exchange in run.exchanges if exchange.reply):
            turns.append(ModelTurn(reply.say or ""))
            for call in (call for call in reply.calls if call.id in results):
                action = Action(tool_name(call.namespace, call.name), call.arguments, root)
                if answer := results[call.id]:
                    action.output, action.failed = answer.text, bool(answer.failed)
                    if answer.failed is None and call.id not in exits and not is_mcp_call(action):
                        action.failed = seems_failed(answer.text)
                        doubts.add("the profile has no `failure` pattern, so failures are told from words")
                if call.id in exits:
                    action.exit, action.failed = exits[call.id], exits[call.id] != 0
                turns[-1].actions.append(action)
                actions[call.id] = action
        messages = (message for exchange in run.exchanges for message in exchange.messages)
        mark_failed(actions, {part for message in messages if message.role != "assistant" for part in message.parts})
        printed = (output.head + output.tail for output in (run.facts.stdout, run.facts.stderr))
        if not amend([*actions.values()], *printed):
            doubts.add(f"the run does not show how each MCP call and background command ended; {_MEND}")
    return turns, doubts
