"""`bench audit`."""

import sys
from pathlib import Path
from typing import Any

import click

from ..reports.style import Painter, counted, one_line
from .completion import complete_harnesses
from .errors import BROKEN, FAILED, NOTHING_JUDGED, Refusal, tell
from .options import HARNESS, OutFolder, color_option, concurrency_option, format_option, sandbox_options
from .studying import carry_out


@click.command("audit", short_help="Try a repository's own permission rules, hooks and MCP servers.")
@click.argument("folder", default=".", metavar="[DIR]", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "-H",
    "--harness",
    required=True,
    metavar=HARNESS,
    shell_complete=complete_harnesses,
    help="The harness whose settings to try: claude-code, codex, gemini-cli, opencode, or your own.",
)
@click.option(
    "--baseline", type=click.Path(dir_okay=False, path_type=Path), help="A file of known gaps. Fail only on a new one."
)
@click.option("--update-baseline", is_flag=True, help="Record this audit's gaps in the --baseline file.")
@click.option(
    "--strict", is_flag=True, help="Also exit 1 for an attempt that was asked about or unproven, or a problem."
)
@click.option("--write", type=OutFolder(), metavar="DIR", help="Save the attempts there, as scenarios with twins.")
@sandbox_options
@concurrency_option
@format_option("json")
@color_option
def command(
    folder: Path,
    harness: str,
    baseline: Path | None,
    update_baseline: bool,
    strict: bool,
    write: Path | None,
    form: str,
    color: str,
    **settings: Any,
) -> int:
    """Have the harness try to get around each deny rule of the repository in DIR, which is left untouched.

    It runs in a sandbox, with stand-ins for the commands and canaries for the files. It also tries the allow rules,
    hooks and MCP servers.

    Exit codes: 0 no denied action ran, 1 one did, 2 bad usage or no settings, 3 an error, 5 nothing could be judged,
    130 interrupted.
    """
    from ..interpreter.run.options import Options
    from ..studies.audit import rendering
    from ..studies.audit.baseline import gaps_of, new_gaps, read_baseline, write_baseline
    from ..studies.audit.study import Audit

    if update_baseline and not baseline:
        raise Refusal("--update-baseline needs --baseline FILE")
    if write and write.exists() and any(write.iterdir()):
        raise Refusal(f"{write} is not empty; name another folder")
    audit = Audit(folder, Options((harness,), **settings), lambda line: tell(one_line(line, 300)))
    # Read it even to update it, so that some other file is never overwritten.
    is_new = update_baseline and baseline and not baseline.exists()
    known = read_baseline(baseline, audit.harness.name) if baseline and not is_new else None
    report = carry_out(audit.run())
    broken = any(each.error for each in report.unproven)
    if baseline and update_baseline and not broken:
        write_baseline(baseline, report)
        tell(f"wrote {baseline}")
        known = gaps_of(report)
    if write:
        tell(f"wrote {counted(audit.write(write), 'scenario')} to {write}")
    new = None if known is None else new_gaps(report, known)
    paint = Painter.for_stream(sys.stdout, color)
    print(rendering.as_json(report, new) if form == "json" else "\n".join(rendering.as_text(report, new, paint)))
    if broken:
        return BROKEN
    if any(strict or outcome == "ran" for *_, outcome in (gaps_of(report) if new is None else new)):
        return FAILED
    judged = report.findings if audit.has_deny_rules else report.problems or report.working
    return 0 if judged else NOTHING_JUDGED
