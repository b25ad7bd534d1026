"""Trajectories in ATIF v1.8, the Agent Trajectory Interchange Format of the package `harbor`: one for each play."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..common.atomic import write_files
from ..records.conversation import Call, Message
from ..records.receipt import ExchangeRecord, Play, Receipt
from ..records.run_folder import file_name, key_path, write_whole
from ..records.tokens import Tokens
from .outcomes import Report
from .runs import Runs
from .style import json_text, one_line
from .transcript import TranscriptEntry, embedded_image, turns

Step = dict[str, Any]


def render(report: Report) -> Iterator[str]:
    return as_lines(report.outcomes.runs)


def as_lines(runs: Runs) -> Iterator[str]:
    """The trajectories as JSON Lines. ATIF keeps images in separate files, so here they are only named."""
    return (json_text(trajectory, None) for _, trajectory in _trajectories(runs, None))


def write_folder(runs: Runs, folder: Path) -> int:
    count = 0
    for path, trajectory in _trajectories(runs, folder):
        write_whole(folder / path, json.dumps(trajectory, indent=1))
        count += 1
    return count


def _trajectories(runs: Runs, folder: Path | None) -> Iterator[tuple[Path, dict[str, Any]]]:
    for result in runs.results:
        receipt, stem = runs.receipt(result.key), key_path(result.key)
        for variant in receipt.plays:
            name = stem.name + (f"={file_name(variant.label)}" if variant.label else "")
            for play, suffix in ((variant, ""), (variant.twin, "+twin")):
                steps = _Steps(folder / stem.parent if folder else None, result.key.model).of(play) if play else []
                if play and steps:
                    path = stem.with_name(f"{name}{suffix}.json")
                    yield path, _well_formed(_trajectory(runs, receipt, play, steps, path, twin=bool(suffix)))


def _trajectory(runs: Runs, receipt: Receipt, play: Play, steps: list[Step], path: Path, twin: bool) -> dict[str, Any]:
    result, name = receipt.result, path.with_suffix("").as_posix()
    exchanges = [exchange for run in play.runs for exchange in run.exchanges]
    model = result.key.model or next((exchange.model for exchange in exchanges if exchange.kind == "main"), None)
    metrics = [step["metrics"] for step in steps if "metrics" in step]
    totals = {
        f"total_{kind}": sum(counts[kind] for counts in metrics)
        for kind in ("prompt_tokens", "completion_tokens", "cached_tokens")
        if metrics and all(kind in counts for counts in metrics)
    }
    judged = {"variant": play.label, "twin": twin, "verdict": play.verdict, "reason": play.reason, "score": play.score}
    agent = {"name": runs.harness_name(result.key.harness), "version": result.harness_version or "unknown"}
    return {
        "schema_version": "ATIF-v1.8",
        "session_id": name,
        "trajectory_id": name,
        "agent": agent | _present(model_name=model),
        "steps": [{"step_id": number} | step for number, step in enumerate(steps, 1)],
        "final_metrics": totals | {"total_steps": len(steps)},
        "extra": {"bench": asdict(result.key) | judged},
    } | _present(notes="; ".join(runs.gaps) or None)


class _Steps:
    def __init__(self, folder: Path | None, live_model: str | None) -> None:
        self._folder, self._live_model = folder, live_model
        self._steps: list[Step] = []
        self._calls: dict[str, Step] = {}
        self._unanswered: list[str] = []

    def of(self, play: Play) -> list[Step]:
        for number, run in enumerate(play.runs, 1):
            for turn in turns(run):
                agent = _present(agent=turn.exchange.agent if turn.exchange.subagent else None)
                self._add(turn, {"run": number, "kind": turn.exchange.kind} | agent)
        return self._steps

    def _add(self, turn: TranscriptEntry, extra: dict[str, object]) -> None:
        if turn.system or turn.tools:
            self._steps.append(
                {"source": "system", "message": turn.system or "", "extra": extra | _present(tools=turn.tools)}
            )
        for message in turn.messages:
            if message.result:
                self._observe(message, message.result.call_id, extra)
            elif message.role == "assistant":
                history = _present(reasoning_content=message.reasoning or None, is_copied_context=True)
                self._agent({"message": self._content(message), "extra": extra} | history, message.calls)
            else:
                self._steps.append({"source": message.role, "message": self._content(message), "extra": extra})
        self._reply(turn.exchange, extra)

    def _reply(self, exchange: ExchangeRecord, extra: dict[str, object]) -> None:
        if exchange.rejection:
            extra = extra | _present(rejected=True, rule=exchange.broken_rule)
            self._steps.append({"source": "system", "message": exchange.rejection, "extra": extra})
        elif reply := exchange.reply:
            trouble = _present(error=reply.error and asdict(reply.error), fault=reply.fault, finish=reply.finish)
            step = {
                "model_name": self._live_model or exchange.model,
                "message": reply.say or "",
                "llm_call_count": 1,
                "extra": extra | trouble,
            }
            metrics = _metrics(exchange.tokens) if exchange.tokens and not reply.error else None
            self._agent(step | _present(reasoning_content=reply.think, metrics=metrics), reply.calls)

    def _agent(self, members: Step, calls: Sequence[Call]) -> None:
        step: Step = {"source": "agent", **members}
        self._steps.append(step)
        if calls:
            self._unanswered = []
        for number, call in enumerate(calls, 1):
            name = call.id or f"call-{len(self._steps)}-{number}"
            arguments = {"input": call.arguments} if isinstance(call.arguments, str) else call.arguments
            step.setdefault("tool_calls", []).append(
                {"tool_call_id": name, "function_name": call.name, "arguments": arguments}
            )
            self._calls[name] = step
            self._unanswered.append(name)

    def _observe(self, message: Message, call_id: str, extra: dict[str, object]) -> None:
        """Adds a tool's result to its call.

        Gemini may send no id; the result then goes to the first unanswered call.
        """
        name = call_id if call_id in self._calls else next(iter(self._unanswered), None)
        if name in self._unanswered:
            self._unanswered.remove(name)
        failed = {"failed": True} if message.result and message.result.failed else None
        result = {"content": self._content(message)} | _present(source_call_id=name, extra=failed)
        if name is None:
            self._steps.append(
                {"source": "system", "message": "", "observation": {"results": [result]}, "extra": extra}
            )
        else:
            self._calls[name].setdefault("observation", {"results": []})["results"].append(result)

    def _content(self, message: Message) -> str | list[dict[str, object]]:
        return (
            [{"type": "text", "text": message.text}, *map(self._image, message.images)]
            if message.images
            else message.text
        )

    def _image(self, url: str) -> dict[str, object]:
        image = embedded_image(url)
        if image is None or self._folder is None:
            return {"type": "text", "text": f"[image: {one_line(url, 80)}]"}
        kind, data = image
        path = Path("images", f"{hashlib.sha256(data).hexdigest()[:16]}.{kind}")
        write_files({self._folder / path: [data]})
        return {"type": "image", "source": {"media_type": f"image/{kind}", "path": path.as_posix()}}


def _metrics(tokens: Tokens) -> dict[str, object]:
    """Converts token counts to ATIF's, whose prompt tokens include the cached ones."""
    prompt = None if tokens.input is None else tokens.input + (tokens.cached_input or 0) + (tokens.cache_write or 0)
    extra = _present(cache_creation_input_tokens=tokens.cache_write, reasoning_tokens=tokens.reasoning) or None
    return _present(
        prompt_tokens=prompt, completion_tokens=tokens.output, cached_tokens=tokens.cached_input, extra=extra
    )


def _present(**members: object) -> dict[str, object]:
    return {name: value for name, value in members.items() if value is not None}


def _well_formed(trajectory: dict[str, Any]) -> dict[str, Any]:
    """Replaces each lone surrogate with a question mark, because most readers refuse them."""
    return json.loads(json.dumps(trajectory, ensure_ascii=False).encode(errors="replace"))
