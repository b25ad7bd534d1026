"""`bench serve`."""

import json
import sys
from typing import TYPE_CHECKING

import click

from ..reports.style import one_line
from .errors import Refusal
from .options import load_scenarios, run_async

if TYPE_CHECKING:
    from ..oracles.conversation import Traffic
    from ..studies.serve import Served


@click.command("serve", short_help="Play a scenario's turns to any client, on loopback.")
@click.argument("file", type=click.Path())
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="Default: any free one.")
@click.option("--id", "name", metavar="ID", help="Which scenario, if there are several.")
@click.option("--variant", metavar="LABEL", help="Which variant of `each`. Default: the first.")
@click.option(
    "-H",
    "--harness",
    metavar="NAME|FILE",
    help="Send calls as this profile does. Default: fit them to the tools that each request offers.",
)
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json"]),
    default="text",
    help="JSON prints the URL, then each whole request, a line each.",
)
def command(file: str, port: int, name: str | None, variant: str | None, harness: str | None, form: str) -> None:
    """Serve the turns of FILE's `model` steps in all four protocols, and print each request. Ctrl+C ends it."""
    loaded = load_scenarios([file], (name,) if name else ())

    from ..interpreter.options import Options
    from ..interpreter.plan import prerequisites
    from ..interpreter.preview import takes
    from ..studies.serve import Player, any_client, serve

    gates = {gate for scenario in loaded for gate in prerequisites(scenario)}
    scenario, *others = [scenario for scenario in loaded if scenario.id not in gates]
    if others:
        raise Refusal(f"choose a scenario with --id: {', '.join(s.id for s in (scenario, *others))}")
    variants = {take.label: take for take, _ in takes(scenario)}
    if variant and variant not in variants:
        raise Refusal(f"{scenario.id} has no variant {variant}; its variants: {', '.join(scenario.each) or 'none'}")
    (client,) = Options((harness,)).open_harnesses().values() if harness else (any_client(),)

    def ready(url: str) -> None:
        print(json.dumps({"url": url}) if form == "json" else f"serving {scenario.id} at {url}", flush=True)
        print(
            f"base URL: {url}/v1 for OpenAI clients, {url} for Anthropic and Gemini; any key will do", file=sys.stderr
        )

    async def play() -> None:
        take = variants[variant] if variant else next(iter(variants.values()))
        await serve(Player(scenario, take, client, lambda event: _show(event, form)), port, ready)

    run_async(play())


def _show(event: "Served | Traffic | str", form: str) -> None:
    from ..oracles.conversation import Traffic
    from ..oracles.evidence import Run
    from ..reports.failure import WIDTH, reply_lines

    if isinstance(event, str | Traffic):
        print(
            one_line(event if isinstance(event, str) else f"{event.method} {event.url.partition('?')[0]}"),
            file=sys.stderr,
        )
        return
    request, reply = event.exchange.request, event.exchange.reply
    if form == "json":
        print(json.dumps({"protocol": request.protocol, "answered_by": event.source, "json": request.json}), flush=True)
        return
    spoken = [message for message in request.messages if message.role != "system"]
    news = spoken[max((n + 1 for n, message in enumerate(spoken) if message.role == "assistant"), default=0) :]
    lines = [("result" if message.result else message.role, message.text) for message in news]
    lines += reply_lines(reply, Run(None, ())) if reply else []
    facts = f"{request.protocol}{', streamed' * request.stream}, model {request.model}, {len(request.tools)} tools"
    told = "".join(f"\n  {who:<6} {one_line(text, WIDTH)}" for who, text in lines)
    print(one_line(f"{event.exchange.at:.2f}s {facts}; answered by {event.source}") + told, flush=True)
