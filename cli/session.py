"""`bench session`. It uses the exit codes of agent-harness: 1 for a low score, and for input that has no score."""

import json
import math
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import click

from ..common.atomic import write_files
from ..common.errors import StoreError
from ..common.version import VERSION
from ..reports.style import one_line
from ..studies.session.model import Diff, Intervention, Step, ToolCall, WorkLogError
from .errors import BROKEN, FAILED, INTERRUPTED, Refusal, tell

_PATH = click.Path(path_type=Path, readable=False)
_LINES = click.IntRange(0, 10**9)
_REPORT = "harness_score.md"


class _Group(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except WorkLogError as error:
            raise Refusal(one_line(str(error)), FAILED) from None


@click.group("session", cls=_Group, short_help="Log, score and browse an agent's work.")
@click.version_option(VERSION, "-V", "--version", message="bench %(version)s")
def command() -> None:
    """Score how an agent worked, from its work log, a transcript or a bench run."""


@command.command(short_help="Make a blank work log.")
@click.argument("folder", metavar="[DIR]", default="agent_logs", type=_PATH)
@click.option("--skills", is_flag=True, help="Also put the four skills in .claude/skills.")
def init(folder: Path, skills: bool) -> None:
    """Make the four log files in DIR (default: agent_logs). Nothing is overwritten."""
    from ..studies.session import writing

    for path, text in (writing.templates(folder) | (writing.skills(Path(".claude/skills")) if skills else {})).items():
        print("Made" if writing.create(path, text) else "Kept", one_line(str(path)))


@command.command(short_help="Add a step to the work log.")
@click.argument("folder", metavar="[DIR]", default="agent_logs", type=_PATH)
@click.option("--goal", default="", help="What the step was for. Required.")
@click.option("--result", default="", help="How it ended. Required.")
@click.option("--decision", default="", help="What was decided, and why.")
@click.option("--next-plan", default="", help="What comes next.")
@click.option("--read", multiple=True, metavar="FILE", help="A file that was read. Repeatable.")
@click.option("--modified", multiple=True, metavar="FILE", help="A file that was made or changed. Repeatable.")
@click.option("--deleted", multiple=True, metavar="FILE", help="A file that was deleted. Repeatable.")
@click.option("--added", type=_LINES, default=0, metavar="N", help="Lines added.")
@click.option("--removed", type=_LINES, default=0, metavar="N", help="Lines removed.")
@click.option("--reason", default="", help="Why the files changed.")
@click.option(
    "--call",
    "calls",
    type=(click.Choice(["ok", "failed"]), str, str, str),
    multiple=True,
    metavar="ok|failed TOOL INPUT SUMMARY",
    help="A tool call; repeat it, in order.",
)
@click.option(
    "--intervention",
    "interventions",
    type=(click.Choice(["positive", "negative"]), str, str),
    multiple=True,
    metavar="positive|negative PROMPT REASON",
    help="The user stepped in. Repeatable.",
)
@click.option("--hook", is_flag=True, help="Add only the call that a PostToolUse hook gets on stdin, if DIR exists.")
def log(
    folder: Path,
    goal: str,
    result: str,
    decision: str,
    next_plan: str,
    read: tuple[str, ...],
    modified: tuple[str, ...],
    deleted: tuple[str, ...],
    added: int,
    removed: int,
    reason: str,
    calls: Sequence[tuple[str, str, str, str]],
    interventions: Sequence[tuple[Literal["positive", "negative"], str, str]],
    hook: bool,
) -> None:
    """Add the next step to the logs in DIR (default: agent_logs). It is safe to run several at once."""
    from ..studies.session import documents, writing

    files = (*modified, *(f"{name} (DELETED)" for name in deleted))
    if hook:
        if any((goal, result, decision, next_plan, read, files, added, removed, reason, calls, interventions)):
            raise click.UsageError("--hook takes no other option")
        text = sys.stdin.buffer.read().decode("utf-8-sig", "replace")
        if folder.exists():
            writing.add_hook_call(folder, documents.parse_record(documents.Origin("stdin", text)))
        return
    if not goal.strip() or not result.strip():
        raise click.UsageError("a step needs --goal and --result")
    if (added or removed or reason) and not files:
        raise click.UsageError("--added, --removed and --reason need --modified or --deleted")
    made = [ToolCall(0, tool, given, summary, success=outcome == "ok") for outcome, tool, given, summary in calls]
    if not all(call.tool for call in made):
        raise click.UsageError("--call needs the name of a tool")
    tools = tuple(dict.fromkeys(call.tool for call in made))
    step = Step(0, goal, read, files, tools_used=tools, decision=decision, result=result, next_plan=next_plan)
    diff = Diff(0, files, added, removed, reason=reason) if files else None
    stepped_in = [Intervention(0, prompt, kind, why) for kind, prompt, why in interventions]
    print(f"Logged step {writing.add_step(folder, step, made, diff, stepped_in)}")


@command.command(short_help="Score a work log, a transcript or a bench run.")
@click.argument("path", metavar="[PATH]", default="agent_logs", type=_PATH)
@click.option("-o", "--output", type=click.Path(path_type=Path, dir_okay=False), help="Where to write the report.")
@click.option("--json-out", is_flag=True, help="Also write the report's figures to a .json file beside it.")
@click.option("--fail-below", type=float, metavar="X", help="Exit with 1 if a score is below X.")
def score(path: Path, output: Path | None, json_out: bool, fail_below: float | None) -> None:
    """Score PATH (default: agent_logs): a work log, a Claude Code or Codex transcript, a bench run, or `latest`.

    The report is harness_score.md, in PATH if that is a folder and in the current folder otherwise.
    """
    from ..studies.session import logs, report, sources
    from .overwriting import refuse_to_destroy

    if fail_below is not None and math.isnan(fail_below):
        raise click.UsageError("--fail-below needs a number")
    if output == Path("-"):
        raise click.UsageError("-o names a file; the score is printed anyway")
    path = sources.located(path)
    scored = sources.score_path(path)
    output = output or (path / _REPORT if path.is_dir() else Path(_REPORT))
    texts = {output: "\n".join([*map(report.markdown, scored.scores), *map(report.ungraded, scored.ungraded)])}
    if json_out:
        if output.suffix == ".json":
            raise click.UsageError("-o names the Markdown report; --json-out puts the .json file beside it")
        texts[output.with_suffix(".json")] = json.dumps(scored.as_json(), indent=2) + "\n"
    inputs = {(path / name).resolve() for name in ("", *logs.REQUIRED, logs.META, "run.json")}
    if clash := next((target for target in texts if target.resolve() in inputs), None):
        raise click.UsageError(f"the report would overwrite {one_line(str(clash))}")
    for target in texts:
        refuse_to_destroy(target)
    try:
        write_files({target: [text.encode(errors="backslashreplace")] for target, text in texts.items()})
    except StoreError as error:
        raise WorkLogError(str(error)) from None
    for target in texts:
        print(f"Wrote {one_line(str(target))}")

    for warning in (warning for one in scored.scores for warning in one.log.warnings):
        tell(f"warning: {warning}")
    for one in scored.scores:
        source = f"  {one_line(one.log.source)}" if scored.is_run else ""
        print(f"HARNESS SCORE: {one.value:.3f}  [{one.grade}]{source}")
    for reason in scored.ungraded:
        print(f"NOT GRADED: {one_line(reason)}")
    if fail_below is not None:
        if (lowest := min(one.value for one in scored.scores)) < fail_below:
            raise Refusal(f"the score {lowest:.3f} is below {fail_below:g}", FAILED)
        if scored.ungraded:
            raise Refusal(f"part of the run has no score, so it does not reach {fail_below:g}", FAILED)


@command.command(short_help="Serve work logs over MCP and in a browser.")
@click.argument(
    "root", default=".", envvar="HARNESS_LOGS_ROOT", type=click.Path(exists=True, file_okay=False, path_type=Path)
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=3737,
    envvar="HARNESS_DASHBOARD_PORT",
    help="The dashboard's port. If it is taken, a free one is used. Default: $HARNESS_DASHBOARD_PORT, or 3737.",
)
@click.option("--dashboard-only", is_flag=True, help="Serve only the dashboard, until interrupted.")
def serve(root: Path, port: int, dashboard_only: bool) -> None:
    """Serve the logs under ROOT (default: $HARNESS_LOGS_ROOT, or here): MCP on stdio, a dashboard on loopback."""
    import asyncio

    from ..studies.session.dashboard import dashboard
    from ..studies.session.library import LogLibrary

    server = None
    if not dashboard_only:
        try:
            from ..studies.session.tools import Server as server
        except ImportError as error:
            mend = "run `pip install 'mcp>=2.4,<3'`, or add --dashboard-only"
            raise Refusal(f"the MCP server needs bench's `mcp` extra ({error}); {mend}", BROKEN) from None

    async def run() -> None:
        library = LogLibrary(root.resolve())
        async with dashboard(library, port) as url:
            tell(f"Dashboard: {url}")
            await (server(library, url).run_stdio_async() if server else asyncio.Event().wait())

    # Exit at once on a signal. There is nothing to save, and a normal exit would wait for the SDK's thread, which is
    # blocked on stdin.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda _number, _frame: os._exit(INTERRUPTED))
    asyncio.run(run())
