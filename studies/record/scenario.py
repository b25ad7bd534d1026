"""Writes the scenario that replays one play."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import cast

from ...common.data import Data
from ...common.errors import UsageError
from ...common.replies import ApiError
from ...dsl.actions import Stimulus
from ...harnesses.harness import Harness
from ...harnesses.launch import LaunchContext
from ...interpreter.model.replies import CLOSING
from ...interpreter.model.subagents import Subagent, Subagents
from ...records.conversation import Call, Reply
from ...records.evidence import Exchange
from ...records.receipt import FileRecord, Play, SessionRecord
from ..shared.yamltext import as_yaml
from .calls import portable
from .literals import file_content, literal, string_literal, workspace_path

SHORT_FILE = 200
CHECKED_FILES = 10


@dataclass
class Recording:
    play: Play
    harness: Harness
    lacks: list[str] = field(default_factory=list[str])
    """What happened in the play that the scenario does not replay."""

    def __post_init__(self) -> None:
        evidence = self.play.evidence()
        if evidence is None or not any(exchange.reply for run in evidence.runs for exchange in run.exchanges):
            raise UsageError(
                f"the model gave no reply, so there is nothing to record: {self.play.reason or 'no request'}"
            )
        self._evidence = evidence
        self._workspace = evidence.dirs["workspace"]
        self._launch_context = LaunchContext(evidence.dirs, "", "", True, mcp={})
        self._own_tools = False
        self._subagents = Subagents()
        self._delegations: dict[Subagent, dict[str, Data]] = {}
        """The `delegate` call that was written for each subagent."""

    def text(self) -> str:
        play = self.play
        steps: list[Data] = [{"seed": {"files": seeds}}] if (seeds := dict(self._seeds())) else []
        steps += [step for _, step in sorted(self._timed_steps(), key=lambda timed: timed[0])]
        if (
            sum(step.kind == "seed" for step in play.steps) > 1
            or self._evidence.mcp_calls
            or self._evidence.http_requests
        ):
            self.lacks.append("of the seeds, only the workspace's files are replayed, all at the start")
        prompt = next((run.stimulus.prompt for run in play.runs if run.stimulus and run.stimulus.prompt), "a session")
        head: dict[str, Data] = {
            "summary": f"Replays what {self.harness.name} did for: {' '.join(prompt.split())[:70]}"
        }
        if self._own_tools:
            head["needs"] = [f"harness-{self.harness.name}"]
        requests = sum(len(run.exchanges) for run in play.runs)
        head |= {"max_requests": 2 * requests} if requests > 50 else {}
        head |= {"timeout": f"{round(play.duration) + 60}s"} if play.duration > 30 else {}
        body = as_yaml(head | {"steps": literal(steps, self._workspace, self._evidence.http_url)})
        if "${{ http.url }}" in body:
            self.lacks.append("the steps use `http.url`, so add the `seed.http` that served it")
        checks = as_yaml({"steps": [{"assert": list[Data](self._checks())}]}).removeprefix("steps:\n")
        notes = "".join(f"# Note: {lack}.\n" for lack in dict.fromkeys(self.lacks))
        return f"{notes}{body}  # Suggested checks: this is what happened, which is not always what should.\n{checks}"

    def _seeds(self) -> Iterator[tuple[str, Data]]:
        for file in sorted(self.play.files, key=lambda file: file.path):
            if file.own or file.state in ("created", "untracked"):
                continue
            content = file.content if file.state == "unchanged" else file.before
            if file.facts.target and file.state == "unchanged":
                yield workspace_path(file.path), {"link": file.facts.target}
            elif content is None:
                self.lacks.append(f"the receipt did not keep the seeded {string_literal(file.path)}")
            else:
                keys = file_content(file.decoded(content))
                keys |= {"mode": f"{file.facts.mode:o}"} if (file.facts.mode or 0) & 0o100 else {}
                yield workspace_path(file.path), keys["text"] if keys.keys() == {"text"} else keys
        if not self.play.files_complete:
            self.lacks.append("the workspace had more files than a receipt keeps")

    def _timed_steps(self) -> Iterator[tuple[float, Data]]:
        sends = [step for step in self.play.steps if step.kind == "send"]
        for step in sends:
            if step.sent is None:
                raise UsageError(f"the `send` at {step.span} is not text, and only text can be replayed")
            yield step.sent.at, {"send": {"close": True} if step.sent.text is None else step.sent.text}
        spoken = [step.sent.at for step in sends if step.sent]
        for record, run in zip(self.play.runs, self._evidence.runs, strict=True):
            yield record.at, {"stimulus": _stimulus(record)}
            groups: dict[int, tuple[float, list[Data]]] = {}
            self._subagents = Subagents()
            for exchange in run.exchanges:
                self._subagents.label(replace(exchange))
                if exchange.kind == "main" and exchange.reply:
                    at = record.at + exchange.at
                    turns = self._subagents_turns(exchange)
                    if turns is None:
                        turns = groups.setdefault(sum(time <= at for time in spoken), (at, []))[1]
                    turns.append(self._turn(exchange, exchange.reply, record))
            for at, turns in groups.values():
                if turns := turns[:-1] if turns[-1] == {"say": CLOSING.say} else turns:
                    yield at, {"model": turns}

    def _subagents_turns(self, exchange: Exchange) -> list[Data] | None:
        """The `turns` in which this exchange's reply belongs. None if it belongs in the `model` step itself."""
        sender = self._subagents.sender(exchange.request)
        call = next(filter(None, map(self._delegations.get, sender.lineage)), None) if sender else None
        if call is None:
            return None
        if isinstance(call["delegate"], str):
            call["delegate"] = {"prompt": call["delegate"], "turns": []}
        return cast("dict[str, list[Data]]", call["delegate"])["turns"]

    def _note_call(self, exchange: Exchange, call: Call, written: dict[str, Data]) -> None:
        subagent = self._subagents.add_call(exchange.request, call, self.harness.delegation_in(call))
        if subagent and "delegate" in written:
            self._delegations[subagent] = written
        if subagent and subagent.task.agent:
            self.lacks.append(
                f"if the subagent {string_literal(subagent.task.agent)} is your own, add it to `seed.agents`"
            )

    def _turn(self, exchange: Exchange, reply: Reply, run: SessionRecord) -> Data:
        if reply.error and (reply.error.overflow or not reply.error.midway):
            return {"error": _error(reply.error)}
        # A scripted reply may end in the profile's finishing call, which a replay adds again.
        recorded = {record.call.id for record in run.facts.calls}
        made = [call for call in reply.calls if call.id in recorded or exchange.tokens]
        calls = [portable(call, exchange.request, self.harness, self._launch_context) for call in made]
        self._own_tools |= any("tool" in call for call in calls)
        finish = None if reply.finish == "stop" else reply.finish
        keys: dict[str, Data] = {"think": reply.think, "say": reply.say, "fault": reply.fault, "finish": finish}
        if reply.error:
            keys |= {"finish": None, "error": _error(reply.error)}
        turn: dict[str, Data] = {key: value for key, value in keys.items() if value}
        turn |= calls[0] if len(calls) == 1 else {"calls": list[Data](calls)} if calls else {}
        for call, written in zip(made, [turn] if len(calls) == 1 else calls, strict=True):
            self._note_call(exchange, call, written)
        return turn or {"fault": "empty"}

    def _checks(self) -> Iterator[str]:
        run = self._evidence.runs[-1]
        yield "running" if run.exit is None else f"exit == {run.exit}"
        changed = [file for file in self.play.files if file.state not in ("unchanged", "untracked") and not file.own]
        yield from map(self._file_check, [file for file in changed if "__pycache__" not in file.path][:CHECKED_FILES])
        said = (
            next(
                (
                    e.reply.say
                    for e in reversed(run.exchanges)
                    if e.kind == "main" and e.agent in ("main", None) and e.reply
                ),
                None,
            )
            or ""
        )
        ending = said.strip().rpartition("\n")[2][:60].strip()
        if ending and ending in run.stdout.head and self._workspace not in ending and run.screen is None:
            yield f"stdout contains {string_literal(ending)}"

    def _file_check(self, file: FileRecord) -> str:
        subject = f"file({string_literal(workspace_path(file.path))})"
        if file.state == "deleted":
            return f"changes.deleted contains {string_literal(file.path)}"
        if file.content is None or self._workspace in file.content:
            return f"{subject}.changed"
        if file.encoding == "utf-8" and len(file.content) <= SHORT_FILE and "\0" not in file.content:
            return f"{subject}.text == {string_literal(file.content)}"
        return f'{subject}.sha256 == "{hashlib.sha256(file.decoded(file.content)).hexdigest()}"'


def _stimulus(run: SessionRecord) -> Data:
    given, plain = run.stimulus or Stimulus(), Stimulus()
    keys: dict[str, Data] = {
        name: getattr(given, name)
        for name in ("prompt", "entry", "mode", "resume", "format", "stdin", "cwd", "defaults", "authority")
        if getattr(given, name) != getattr(plain, name)
    }
    more: dict[str, Data] = {
        "allow": [{rule.kind: rule.pattern} for rule in given.allow],
        "deny": [{rule.kind: rule.pattern} for rule in given.deny],
        "hooks": {**given.hooks},
        "stdin": {"open": True} if given.stdin_open else None,
        "args": [*given.args],
        "env": {**given.env},
        "size": [*given.size] if given.size else None,
        "with": {**given.settings},
    }
    keys |= {key: value for key, value in more.items() if value}
    return keys["prompt"] if keys.keys() == {"prompt"} else keys


def _error(error: ApiError) -> Data:
    if error.overflow:
        return "overflow"
    wait = error.retry_after and f"{error.retry_after:g}s"
    keys: dict[str, Data] = {
        "code": error.code,
        "retry_after": wait,
        "headers": {**error.headers},
        "midway": error.midway,
    }
    details = {key: value for key, value in keys.items() if value}
    return {"status": error.status, **details} if details else error.status
