"""The command line: chooses between a subcommand, a detached job, one headless turn, an editor and the terminal."""

import io
import json
import subprocess
import sys
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

from . import git, headless, journal
from .config import home, load_settings
from .data import Object
from .errors import Failure, UsageError, exit_on_signals, warn
from .options import Options
from .processes import SHELL
from .session import Session
from .tools import memory

USAGE = """\
usage: yuyao [OPTIONS]                  talk on a terminal
       yuyao -p TASK [OPTIONS]          do one task; piped input is added to it
       yuyao --review [OPTIONS]         review this branch's changes
       yuyao --bg TASK [--exec CMD]     do the task, or run CMD, detached
       yuyao --acp [OPTIONS]            serve an editor, over the Agent Client Protocol
       yuyao memory status | config list | sessions list | sessions export [ID]

  --mode MODE             ask (default), plan, auto-edit, auto-review or yolo
  --yolo                  short for --mode yolo
  --allow, --deny RULE    Bash(PATTERN), Read(PATTERN) or Write(PATTERN); repeatable
  --network on|off        let tools use the network (default off)
  --continue              go on with this folder's latest session
  --resume ID             go on with that session, in its own folder
  --model NAME            in place of $D2A_MODEL_NAME
  --max-steps N           model calls per prompt
  --stream on|off         stream replies (default on)
  --output-format FORMAT  text (default) or json, with -p
  --auto-commit           commit the file tools' changes after each turn on the terminal
"""
VALUED = (
    *("-p", "--bg", "--exec", "--mode", "--allow", "--deny", "--resume"),
    *("--model", "--max-steps", "--network", "--stream", "--output-format"),
)
SWITCHES = ("--help", "-h", "--yolo", "--continue", "--auto-commit", "--review", "--acp")


def main() -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    exit_on_signals()
    try:
        return _run(Options(sys.argv[1:], VALUED, SWITCHES))
    except UsageError as problem:
        warn(f"{problem} (see --help)")
        return 2
    except (Failure, OSError) as problem:
        warn(str(problem))
        return 1
    except KeyboardInterrupt:
        return 130


def _run(options: Options) -> int:
    if "--help" in options or "-h" in options:
        print(USAGE, end="")
        return 0
    if "--exec" in options and "--bg" not in options:
        raise UsageError("--exec needs --bg")
    if options.words:
        if options.given:
            raise UsageError(f"a subcommand cannot be combined with {', '.join(options.given)}")
        print(_subcommand(options.words))
        return 0
    if "--bg" in options:
        return _detach(options)
    as_json = options.choice("--output-format", "text", "json") == "json"
    if "--acp" in options:
        from .acp import Editor

        Editor(partial(_session_opener, options)).serve()
        return 0
    resume = journal.latest_id(Path.cwd()) if "--continue" in options else options.get("--resume")
    open_session = _session_opener(options, Path(), resume)
    if "--review" in options:
        with closing(open_session()) as session:
            changes = git.branch_changes(session.cwd, session.permissions.can_read)
            if not changes:
                raise Failure("there are no changes to review")
            return headless.run(session, f"Review these changes.\n\n{changes}", as_json)
    if "-p" in options or not (sys.stdin and sys.stdin.isatty()):
        with closing(open_session()) as session:
            return headless.run(session, options.get("-p") or "", as_json)
    from .terminal import Terminal

    with Terminal() as terminal, closing(open_session(user=terminal, log_under=Path.cwd())) as session:
        terminal.converse(session, "--auto-commit" in options)
    return 0


def _session_opener(options: Options, cwd: Path, resume: str | None) -> Callable[..., Session]:
    saved: Object = journal.saved_state(resume) if resume else {}
    stream, network = (options.choice(name, "on", "off") for name in ("--stream", "--network"))
    overrides = {
        "agent.mode": "yolo" if "--yolo" in options else options.get("--mode") or saved.get("mode"),
        "agent.max_steps": options.count("--max-steps"),
        "permissions.allow": options.given.get("--allow"),
        "permissions.deny": options.given.get("--deny"),
        "network.allow": None if network is None else network == "on",
        "model.name": options.get("--model"),
        "model.stream": None if stream is None else stream == "on",
    }
    return partial(Session, Path(saved.get("cwd", cwd)), load_settings(overrides), resume=resume)


def _subcommand(words: list[str]) -> str:
    match words:
        case ["memory", "status"]:
            return memory.status(Path.cwd())
        case ["config", "list"]:
            return "\n".join(f"{key} = {json.dumps(value)}" for key, value in load_settings().items())
        case ["sessions", "list"]:
            return "\n".join(journal.saved_ids())
        case ["sessions", "export", *named] if len(named) < 2:
            session_id = named[0] if named else journal.latest_id(Path.cwd())
            messages = [entry.get("message") for entry in journal.conversation(session_id).read("message")]
            return json.dumps({"id": session_id, "cwd": journal.saved_state(session_id)["cwd"], "messages": messages})
        case _:
            raise UsageError(f"there is no subcommand {' '.join(words)!r}")


def _detach(options: Options) -> int:
    if "--exec" in options:
        command = [SHELL, "-c", options.given["--exec"][-1]]
    else:
        command = [sys.executable, str(Path(__file__).with_name("__main__.py"))]
        for name, values in options.given.items():
            command += [f"{'-p' if name == '--bg' else name}={value}" for value in values] or [name]
    log = home() / "jobs" / f"{journal.new_id()}.log"
    log.parent.mkdir(parents=True, exist_ok=True)
    with log.open("wb") as output:
        job = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, start_new_session=True)
    print(f"Started process {job.pid}; its output goes to {log}")
    return 0
