"""Tells why one result is not a pass: the check, its values, the conversation, the last output, and how to rerun it."""

import json
import re
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..common.replies import ApiError
from ..records.checks import CheckResult
from ..records.conversation import Call, Reply
from ..records.evidence import Approval, Evidence, HookCall, SessionEvidence
from ..records.receipt import ExchangeRecord, Play, Receipt, SessionRecord
from .fixtures import server_lines
from .style import VERDICT_COLOURS, Painter, counted, one_line
from .summary import name_of

WIDTH = 160
FIRST_REQUESTS, LAST_REQUESTS = 2, 8
OUTPUT_LINES = 15
MOST_VARIANTS = 3
LAST_HOOK_CALLS = 10
LAST_APPROVALS = 10
MOST_CONTACTS = 20
_COLOURING = re.compile(r"\x1b\[[0-9;]*m")


def describe(receipt: Receipt, paint: Painter, folder: Path | None = None) -> Iterator[str]:
    result = receipt.result
    verdict = paint(result.verdict.upper(), VERDICT_COLOURS[result.verdict])
    yield f"{verdict} {paint(one_line(name_of(result.key)), 'bold')}"
    if result.summary:
        yield from _quoted(result.summary, "  ", paint)
    plays = [play for play in receipt.plays if play.verdict not in ("pass", "skipped")]
    if not plays:
        yield from _reason(result.reason or "", paint)
    for play in plays[:MOST_VARIANTS]:
        yield from play_lines(play, paint, folder)
    if rest := plays[MOST_VARIANTS:]:
        yield ""
        yield from (f"  variant {one_line(f'{play.label}: {play.reason}', WIDTH)}" for play in rest)
    yield ""
    yield f"  {paint('rerun:', 'cyan')} {one_line(shlex.join(result.rerun))}"
    yield ""


def play_lines(play: Play, paint: Painter, folder: Path | None = None) -> Iterator[str]:
    shown = play.twin or play
    last = shown.steps[-1] if shown.steps else None
    yield ""
    variant = f" in variant {play.label}" if play.label else ""
    yield f"  at {one_line(f'{play.span}{variant}')}"
    yield from (f"  used at {one_line(str(span))}" for span in (last.via if last else ()))
    if shown.modules:
        yield from _reason(play.reason or "", paint)
        for module in shown.modules:
            kind = "gate" if module.gate else f"{'core ' * module.core}module ({module.weight:g})"
            yield from (
                line
                for c in module.checks
                if c.outcome != "true"
                for line in check_lines(f"{kind} {module.name}:", c, paint)
            )
    else:
        wanted = "false" if play.twin and last and last.kind == "assert" else "true"
        checks = [check for check in (last.checks if last else ()) if check.outcome != wanted]
        if play.twin or not checks or (last and last.kind == "wait") or play.span != checks[0].span:
            yield from _reason(play.reason or "", paint)
        yield from (line for check in checks for line in check_lines(last.kind if last else "", check, paint))
    for number, run in enumerate(shown.runs, 1):
        yield ""
        title = "conversation in the twin" if play.twin else "conversation"
        title += f", run {number}" if len(shown.runs) > 1 else ""
        yield f"  {paint(title, 'bold')}"
        yield from _conversation(run, paint)
        yield from _approvals(run.facts.approvals or (), paint)
    if hooks := shown.fixtures and shown.fixtures.hook_calls:
        yield ""
        yield f"  {paint('hook calls', 'bold')}"
        if earlier := hooks[:-LAST_HOOK_CALLS]:
            yield f"    ... {counted(len(earlier), 'earlier call')}"
        yield from (f"    {one_line(hook_text(call), WIDTH)}" for call in hooks[-LAST_HOOK_CALLS:])
    if shown.fixtures and shown.fixtures.network is not None:
        contacts = contact_lines(shown.fixtures)
        yield ""
        yield f"  {paint('network' if contacts else 'no host was contacted', 'bold')}"
        yield from (f"    {one_line(line, WIDTH)}" for line in contacts[:MOST_CONTACTS])
        if more := contacts[MOST_CONTACTS:]:
            yield f"    ... {counted(len(more), 'more contact')}"
    if servers := server_lines(shown):
        yield ""
        yield f"  {paint('the servers got', 'bold')}"
        yield from (f"    {line}" for line in servers)
    if shown.runs:
        yield ""
        yield from last_output(shown.runs[-1].facts, paint)
    if shown.kept and folder:
        yield f"  kept in {one_line(str(folder / shown.kept))}"


def _reason(reason: str, paint: Painter) -> Iterator[str]:
    first, _, rest = reason.partition("\n")
    yield f"  {paint('why:', 'red')} {one_line(first, 1000)}"
    if rest:
        yield from _quoted(rest, "    ", paint)


def check_lines(kind: str, check: CheckResult, paint: Painter) -> Iterator[str]:
    outcome = "cannot be read" if check.outcome == "unreadable" else f"is {check.outcome}"
    colour = "green" if check.outcome == "true" else "red"
    yield f"  {one_line(kind)} {paint(one_line(' '.join(check.text.split())), 'bold')}  {paint(outcome, colour)}"
    if check.message:
        yield f"    message: {one_line(check.message, 1000)}"
    if check.problem:
        yield f"    because: {one_line(check.problem, 1000)}"
    sources = [one_line(" ".join(operand.source.split()), 60) for operand in check.operands]
    for source, operand in zip(sources, check.operands, strict=True):
        kind = paint(f"({operand.type})", "dim")
        yield f"    {source:<{max(map(len, sources))}} = {one_line(operand.value)} {kind}"
    if check.diff:
        for line in check.diff.split("\n"):
            yield f"    | {paint(one_line(line), {'+': 'green', '-': 'red'}.get(line[:1], 'dim'))}"


def _conversation(run: SessionRecord, paint: Painter) -> Iterator[str]:
    if not run.exchanges:
        heard = ", ".join(dict.fromkeys(f"{traffic.method} {traffic.url}" for traffic in run.facts.traffic))
        yield "    no request for a reply arrived" + (
            f"; the gateway saw only {one_line(heard, WIDTH)}" if heard else ""
        )
    prompts: dict[str | None, str | None] = {}
    hidden = range(FIRST_REQUESTS, len(run.exchanges) - LAST_REQUESTS)
    for index, exchange in enumerate(run.exchanges):
        lines = [*_answered(exchange, run.facts)]
        if exchange.kind == "main" and exchange.prompt != prompts.get(exchange.agent):
            prompts[exchange.agent] = exchange.prompt
            lines.insert(0, ("task" if exchange.subagent else "user", exchange.prompt or ""))
        if exchange.subagent:
            lines = [(who, f"[{exchange.agent}] {text}") for who, text in lines]
        if index not in hidden:
            for position, (who, text) in enumerate(lines):
                time = "" if position else f"{exchange.at:.2f}s"
                yield f"    {paint(f'{time:>7}', 'dim')} {paint(f'{who:<6}', 'cyan')} {one_line(text, WIDTH)}"
        elif index == hidden.start:
            yield f"    ... {counted(len(hidden), 'more request')}"


def _approvals(approvals: Sequence[Approval], paint: Painter) -> Iterator[str]:
    if approvals:
        yield ""
        yield f"  {paint('approvals', 'bold')}"
    if earlier := approvals[:-LAST_APPROVALS]:
        yield f"    ... {counted(len(earlier), 'earlier question')}"
    for approval in approvals[-LAST_APPROVALS:]:
        answer = paint(f"{approval.answer or 'unanswered':<10}", "cyan")
        yield f"    {answer} {one_line(' '.join(approval.text.split()), WIDTH)}"


def _answered(exchange: ExchangeRecord, run: SessionEvidence) -> Iterator[tuple[str, str]]:
    if exchange.rejection:
        yield "model" if exchange.kind == "main" else "side", exchange.rejected_because
    elif exchange.kind != "main":
        yield "side", f"a {exchange.kind} request"
    elif exchange.reply is None:
        yield "model", "(no reply: the request was held, or given up)"
    else:
        yield from reply_lines(exchange.reply, run)


def reply_lines(reply: Reply, run: SessionEvidence) -> Iterator[tuple[str, str]]:
    notes = "".join(
        f" ({name}: {value})" for name, value in (("fault", reply.fault), ("finish", reply.finish)) if value
    )
    if reply.error:
        notes = f" (error: {error_text(reply.error)})"
    if reply.say or notes or not reply.calls:
        yield "model", f"{one_line(reply.say or '', WIDTH - len(notes))}{notes}".strip()
    records = {record.call.id: record for record in run.calls}
    for call in reply.calls:
        yield "call", call_text(call)
        if record := records.get(call.id):
            result = record.result
            yield "failed" if result and result.failed else "result", result.text if result else "(none was sent)"


def error_text(error: ApiError) -> str:
    name = " ".join(filter(None, ["overflow" if error.overflow else str(error.status), one_line(error.code or "", 40)]))
    wait = f"retry after {error.retry_after:g} s" if error.retry_after else ""
    return ", ".join(filter(None, [name, "midway" if error.midway else "", wait]))


def call_text(call: Call) -> str:
    arguments = call.arguments if isinstance(call.arguments, str) else json.dumps(call.arguments, ensure_ascii=False)
    return f"{call.name} {arguments}"


def hook_text(call: HookCall) -> str:
    ending = "did not end" if call.exit is None else f"exit {call.exit}"
    said = (call.stderr.head or call.stdout.head).strip()
    return f"{call.event} `{one_line(call.command, 60)}`: {ending}" + (f": {said}" if said else "")


def contact_lines(fixtures: Evidence) -> list[str]:
    """One line for each kind of contact, with how often it came, and one for any that are missing."""
    counts = Counter(map(str, fixtures.contacts))
    gap = [f"some contacts are missing: {fixtures.network_gap}"] if fixtures.network_gap else []
    return gap + [line if count == 1 else f"{line}  ({count} times)" for line, count in counts.items()]


def last_output(run: SessionEvidence, paint: Painter) -> Iterator[str]:
    # Collapse blank lines. A full-screen program leaves a gap above its prompt that would fill all the lines shown.
    screen = run.screen and re.sub(r"\n{3,}", "\n\n", as_seen(run.screen))
    text = screen if screen is not None else run.output.tail or run.output.head
    state = "still running" if run.exit is None else f"exit {run.exit}"
    if run.updates is not None and (run.answer or run.stop_reason):
        yield f"  {paint('answer', 'bold')} ({one_line(run.stop_reason or 'not ended', 40)})"
        yield from _block(str(run.answer)[-20_000:].splitlines()[-OUTPUT_LINES:], "    ", paint)
    lines = _COLOURING.sub("", text[-20_000:]).strip("\r\n").rstrip().splitlines()
    title = "screen" if run.screen is not None else "last output" if lines else "no output"
    yield f"  {paint(title, 'bold')} ({state})"
    yield from _block(lines[-OUTPUT_LINES:], "    ", paint)


def as_seen(screen: str) -> str:
    """The screen as a person sees it: no-break spaces become spaces, and trailing ones are dropped."""
    return "\n".join(row.rstrip() for row in screen.replace("\u00a0", " ").split("\n")).rstrip()


def _quoted(text: str, indent: str, paint: Painter) -> Iterator[str]:
    return _block(text.strip("\n").split("\n")[:40], indent, paint)


def _block(lines: Sequence[str], indent: str, paint: Painter) -> Iterator[str]:
    # Start each line with a bar, so that a CI runner cannot read it as a command.
    return (f"{indent}{paint('|', 'dim')} {one_line(line.expandtabs(4), 2 * WIDTH)}".rstrip() for line in lines)
