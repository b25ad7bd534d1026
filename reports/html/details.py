"""What the page shows of one receipt, as plain data of bounded size. The page's script sets all of it as text."""

import base64
import difflib
import re
import shlex
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from ...common.text import visible
from ...records.checks import CheckResult
from ...records.conversation import Call, Message, Reply
from ...records.evidence import Output
from ...records.receipt import ExchangeRecord, FileRecord, Play, Receipt, SessionRecord, StepRecord
from ..diagnostics import as_line
from ..failure import as_seen, call_text, contact_lines, error_text, hook_text
from ..fixtures import server_lines
from ..style import counted, one_line
from ..transcript import TranscriptEntry, embedded_image, turns
from .editor import editor_entries

TEXT = 40_000
RESULT_TEXT = 2_000_000
"""Once a result has used this much, its further texts are cut to `SCRAP`."""
SCRAP = 500
IMAGE = 3_000_000
RESULT_IMAGES = 6_000_000
ENTRIES = 600
PLAYS = 50
LISTED = 100
DIFF_LINES = 3000

_ESCAPES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")

Data = dict[str, object]


def shown(text: str) -> str:
    """Escapes the characters that a page would hide, or that reverse the text's direction. Line feeds and tabs stay."""
    return visible(text, keep="\n\t")


class Details:
    def __init__(self) -> None:
        self._text_room, self._image_room = RESULT_TEXT, RESULT_IMAGES
        self._live_model: str | None = None

    def of(self, receipt: Receipt) -> Data:
        result = receipt.result
        self._live_model = result.key.model
        plays = receipt.plays
        if len(plays) > PLAYS:
            plays = sorted(plays, key=lambda play: play.verdict == "pass")[:PLAYS]
        facts = {"version": result.harness_version, "seconds": result.duration, "score": result.score}
        facts |= {**(result.usage or {}), "cost": result.cost, "file": result.span and str(result.span)}
        return {
            "description": self._text(result.description),
            "reason": self._text(result.reason),
            "warnings": [self._text(as_line(found)) for found in result.warnings],
            "facts": [[name, one_line(str(value))] for name, value in facts.items() if value is not None],
            "sources": [one_line(source) for source in result.source],
            "rerun": one_line(shlex.join(result.rerun)),
            "plays": [self._play(play) for play in plays],
            "morePlays": len(receipt.plays) - len(plays),
        }

    def _text(self, text: str | None) -> str:
        text, most = text or "", TEXT if self._text_room > 0 else SCRAP
        if len(text) > most:
            gap = f"\n[... {len(text) - most:,} characters are only in the receipt ...]\n"
            text = text[: most // 2] + gap + text[-most // 2 :]
        self._text_room -= len(text)
        return shown(text)

    def _pairs(self, pairs: Sequence[tuple[str, str]], most: int = LISTED) -> list[list[str]]:
        """Titles with their texts. The middle of a long list gives way to a note."""
        if (hidden := len(pairs) - most) > 0:
            pairs = [*pairs[: most // 2], (f"{hidden} more are only in the receipt", ""), *pairs[-most // 2 :]]
        return [[self._text(title), self._text(text)] for title, text in pairs]

    def _lines(self, lines: Sequence[str]) -> list[str]:
        return [line for line, _ in self._pairs([(line, "") for line in lines])]

    def _play(self, play: Play) -> Data:
        fixtures = play.fixtures
        contacts: list[str] = []
        if fixtures and fixtures.network is not None:
            contacts = contact_lines(fixtures) or ["no host was contacted"]
        hooks = [(hook_text(call), str(call.input)) for call in (fixtures.hook_calls if fixtures else ())]
        if fixtures and fixtures.unwatched_hooks:
            hooks.insert(0, (f"some calls may be missing: {fixtures.unwatched_hooks}", ""))
        return {
            "label": play.label and one_line(play.label),
            "verdict": play.verdict,
            "reason": self._text(play.reason),
            "score": play.score,
            "steps": [
                {
                    "kind": step.kind,
                    "time": _time(step, after, play),
                    "place": one_line(f"{step.span.path}:{step.span.line}"),
                }
                | {"detail": shown(step.detail), "checks": self._checks(step.checks)}
                for step, after in zip_longest(play.steps, play.steps[1:])
            ],
            "modules": [
                {"name": one_line(module.name), "gate": module.gate, "weight": module.weight, "held": module.held}
                | {"core": module.core, "checks": self._checks(module.checks)}
                for module in play.modules
            ],
            "runs": [self._run(run) for run in play.runs],
            "servers": [self._text(line) for line in server_lines(play)],
            "files": [self._file(file) for file in play.files if file.state != "unchanged"],
            "allFiles": play.files_complete,
            "processes": self._lines([f"{process.pid} {process.command}" for process in play.processes]),
            "network": self._lines(contacts),
            "hooks": self._pairs(hooks),
            "twin": play.twin and self._play(play.twin),
        }

    def _checks(self, checks: Sequence[CheckResult]) -> list[Data]:
        return [
            {
                "text": self._text(check.text),
                "outcome": check.outcome,
                "notes": [self._text(note) for note in (check.message, check.problem) if note],
                "values": [[self._text(o.source), self._text(o.value), o.type] for o in check.operands],
                "diff": self._text(check.diff),
            }
            for check in checks
        ]

    def _run(self, run: SessionRecord) -> Data:
        facts, approvals = run.facts, run.facts.approvals or ()
        streams = {"stdout": facts.stdout, "stderr": facts.stderr} if facts.screen is None else {}
        entries = [
            entry | {"aside": turn.exchange.kind != "main"} for turn in turns(run) for entry in self._request(turn, run)
        ]
        if (hidden := len(entries) - ENTRIES) > 0:
            entries[ENTRIES // 2 : -ENTRIES // 2] = [{"who": "note", "text": f"{hidden} more are only in the receipt"}]
        return {
            "name": facts.name and one_line(facts.name),
            "command": self._text(shlex.join(facts.command)),
            "exit": facts.exit,
            "streams": [[name, text] for name, stream in streams.items() if (text := self._output(stream))],
            "screen": facts.screen and self._text(as_seen(facts.screen)),
            "conversation": entries,
            "editor": self._pairs([(one_line(kind, 40), text) for kind, text in editor_entries(facts)], ENTRIES),
            "approvals": self._pairs([(f"answer: {each.answer or 'none'}", each.text) for each in approvals]),
        }

    def _output(self, output: Output) -> str:
        gap = f"\n[... {output.dropped:,} bytes were not kept ...]\n" if output.dropped else ""
        return self._text(_ESCAPES.sub("", output.head + gap + output.tail).replace("\r\n", "\n"))

    def _request(self, turn: TranscriptEntry, run: SessionRecord) -> Iterator[Data]:
        exchange = turn.exchange
        sender = f" of {exchange.subagent}" if exchange.subagent else ""
        model = exchange.model
        if self._live_model not in (None, model):
            model = f"{self._live_model} (the harness asked for {model})"
        yield {
            "who": "request",
            "text": one_line(f"{exchange.kind} request{sender} at {run.at + exchange.at:.2f} s · {model}"),
        }
        if turn.system:
            title = f"system prompt, {counted(len(turn.system), 'character')}"
            yield {"who": "system", "folded": title, "text": self._text(turn.system)}
        if turn.tools:
            yield {
                "who": "tools",
                "folded": counted(len(turn.tools), "tool"),
                "text": self._text(", ".join(turn.tools)),
            }
        for message in turn.messages:
            yield from self._message(message)
        yield from self._answer(exchange)

    def _message(self, message: Message) -> Iterator[Data]:
        who = {"assistant": "history", "tool": "result"}.get(message.role, message.role)
        who = "failed" if message.result and message.result.failed else who
        if message.text or message.images or not message.calls:
            yield {"who": who, "text": self._text(message.text), "images": [self._image(url) for url in message.images]}
        yield from self._calls(message.calls, "history")

    def _answer(self, exchange: ExchangeRecord) -> Iterator[Data]:
        reply = exchange.reply
        if exchange.rejection or reply is None:
            told = exchange.rejected_because if exchange.rejection else "no reply: the request was held, or given up"
            yield {"who": "fault", "text": self._text(told)}
            return
        if reply.think:
            yield {"who": "model", "folded": "reasoning", "text": self._text(reply.think)}
        if reply.say:
            yield {"who": "model", "text": self._text(reply.say)}
        yield from self._calls(reply.calls, "call")
        if trouble := _trouble(reply):
            yield {"who": "fault", "text": self._text(trouble)}

    def _calls(self, calls: Sequence[Call], who: str) -> Iterator[Data]:
        return ({"who": who, "text": self._text(call_text(call))} for call in calls)

    def _image(self, url: str) -> Data:
        if not (image := embedded_image(url)):
            return {"note": f"an image that is not loaded: {one_line(url, 200)}"}
        kind, data = image
        if len(data) > min(IMAGE, self._image_room):
            return {"note": f"an image of {len(data):,} bytes, which is only in the receipt"}
        self._image_room -= len(data)
        return {"url": f"data:image/{kind};base64,{base64.b64encode(data).decode()}"}

    def _file(self, file: FileRecord) -> Data:
        facts, state = file.facts, "read by a check" if file.state == "untracked" else file.state
        notes = [] if facts.kind == "file" else [f"link to {facts.target}" if facts.kind == "link" else facts.kind]
        notes += [counted(facts.size, "byte")] if facts.size is not None else []
        notes += _mode(file.mode_before, facts.mode)
        notes += ["the harness's own"] if file.own else []
        entry: Data = {"path": one_line(file.path), "state": state, "own": file.own}
        lost = (file.content is None and facts.size is not None) or (file.before is None and file.state == "modified")
        if file.encoding == "base64":
            notes.append("binary")
        elif file.state == "untracked" or (lost and file.content is not None):
            entry["text"] = self._text(file.content)
        elif not lost:
            entry["diff"] = self._text(_diff(file.before or "", file.content or ""))
        return entry | {"note": one_line(", ".join([*notes, "too big to compare"] if lost else notes))}


def _time(step: StepRecord, after: StepRecord | None, play: Play) -> str:
    """When the step took effect. Most steps first wait for the harness, so that is when they ended."""
    if step.kind == "stimulus" or step.sent:
        return f"{(step.sent or step).at:.2f} s"
    ended = step.ended or (after and after.at)
    return f"{ended:.2f} s" if ended else f"≤ {play.duration:.2f} s"  # An older receipt does not say.


def _mode(before: int | None, now: int | None) -> list[str]:
    if now is None:
        return [] if before is None else [f"mode was {before:o}"]
    return [f"mode {now:o}" if before in (None, now) else f"mode {before:o} → {now:o}"]


def _trouble(reply: Reply) -> str:
    error = reply.error and f"{error_text(reply.error)} {reply.error.message or ''}".strip()
    found = {"error": error, "fault": reply.fault, "finish": None if reply.finish == "stop" else reply.finish}
    return ", ".join(f"{name}: {value}" for name, value in found.items() if value)


def _diff(before: str, after: str) -> str:
    """A unified diff. Lines are split only at line feeds, so that a changed line end shows."""
    old, new = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in (before, after))
    if min(len(old), len(new)) > DIFF_LINES:
        # difflib can take quadratic time, so only the stretch from the first difference is compared.
        start = next((n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new)))
        start = max(0, start - 3)
        stretches = ("".join(lines[start : start + DIFF_LINES]) for lines in (old, new))
        return f"\\ Only {DIFF_LINES:,} lines are compared, from line {start + 1}\n{_diff(*stretches)}"
    lines = list(difflib.unified_diff(old, new))[2:]
    return "\n".join(line[:-1] if line.endswith("\n") else f"{line}\n\\ No newline at end of file" for line in lines)
