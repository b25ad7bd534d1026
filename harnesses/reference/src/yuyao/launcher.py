"""Runs one task unattended, within a budget. However it ends, `status.json` says how; stdout holds only the reply."""

import json
import signal
import sys
from contextlib import closing
from pathlib import Path

from .config import load_settings
from .data import Object, as_text, read_object
from .errors import Failure, LimitReached, UsageError, exit_on_signals, warn
from .options import Options
from .session import Session

FLAGS = (
    "--task-file",
    "--repo-dir",
    "--model-base-url",
    "--model-name",
    "--model-api-key",
    "--budget-file",
    "--out-dir",
)
GATE_ROUNDS = 3


def main() -> int:
    try:
        flags = _parse(sys.argv[1:])
        out = Path(flags["--out-dir"]).resolve()
        out.mkdir(parents=True, exist_ok=True)
    except (UsageError, OSError) as problem:
        warn(str(problem))
        return 2
    exit_on_signals()
    status: Object = {"exit_status": "Error", "cost_usd": 0.0}
    try:
        reply = _run(flags, out, status)
        sys.stdout.buffer.write(f"{reply}\n".encode("utf-8", "replace"))
        status["exit_status"] = "Submitted"
    except LimitReached as limit:
        warn(str(limit))
        status["exit_status"] = "LimitsExceeded"
    except (Failure, OSError, KeyboardInterrupt) as problem:
        status["error"] = str(problem) or "interrupted"
        warn(status["error"])
    finally:
        (out / "status.json").write_text(json.dumps(status) + "\n")
    return 1 if status["exit_status"] == "Error" else 0


def _parse(arguments: list[str]) -> dict[str, str]:
    options = Options(arguments, FLAGS)
    if options.words or any(flag not in options for flag in FLAGS):
        raise UsageError(f"give exactly these flags, each with a value: {' '.join(FLAGS)}")
    return {flag: options.given[flag][-1] for flag in FLAGS}


def _run(flags: dict[str, str], out: Path, status: Object) -> str:
    task, budget = read_object(Path(flags["--task-file"])), read_object(Path(flags["--budget-file"]))
    statement = as_text(task.get("problem_statement"))
    if not statement:
        raise Failure("the task has no problem_statement")
    seconds = _limit(budget, "max_wall_seconds", int, float)
    settings = {
        "agent.mode": "yolo",
        "agent.max_steps": _limit(budget, "max_steps", int),
        "agent.max_tokens": _limit(budget, "max_tokens", int),
        "network.allow": task.get("allow_network") is True,
        "model.base_url": flags["--model-base-url"],
        "model.name": flags["--model-name"],
        "model.stream": False,
    }
    session = Session(Path(flags["--repo-dir"]), load_settings(settings), key=flags["--model-api-key"], log_under=out)
    signal.signal(signal.SIGALRM, _out_of_time)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    with closing(session):
        try:
            return _work(session, statement)
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            status["cost_usd"] = session.meter.cost()
            session.trajectory.record("run_end", steps=session.meter.steps)


def _work(session: Session, statement: str) -> str:
    reply = session.chat(statement)
    rounds = 0
    while objection := session.hooks.objection_to_finishing():
        rounds += 1
        if rounds > GATE_ROUNDS:
            raise Failure(objection)
        reply = session.send(f"You cannot finish yet: {objection}", new_budget=False)
    return reply


def _limit(budget: Object, name: str, *types: type) -> float:
    value = budget.get(name, 0)
    if type(value) not in types or not 0 <= value < 2**31:
        raise Failure(f"the budget's {name} cannot be {json.dumps(value)}")
    return value


def _out_of_time(_number: int, _frame: object) -> None:
    raise LimitReached("max_wall_seconds")
