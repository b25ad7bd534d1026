"""`bench eval`."""

import sys
from pathlib import Path

import click

from ..reports.style import Painter, json_text, one_line
from .errors import FAILED, USAGE, Refusal
from .options import color_option, format_option, harness_option


@click.command("eval", short_help="Try an expression on a stored run.")
@click.argument("run", type=click.Path(path_type=Path))
@click.argument("name", metavar="ID")
@click.argument("text", metavar="EXPRESSION")
@harness_option("Which harness, if the run has several.")
@click.option("--model", metavar="NAME", help="Which live model, if the run has several.")
@click.option("--variant", metavar="LABEL", help="Which variant of `each`. Default: the worst.")
@click.option("--twin", is_flag=True, help="Use the evidence of the scenario's twin.")
@format_option("json", help="JSON shows a value whole.")
@color_option
def command(
    run: Path,
    name: str,
    text: str,
    harness: str | None,
    model: str | None,
    variant: str | None,
    twin: bool,
    form: str,
    color: str,
) -> int:
    """Evaluate EXPRESSION on the evidence that scenario ID left in the run folder RUN, or in `latest`.

    Exits 1 if it is false or cannot be read.
    """
    from ..dsl.diagnostics import LoadError, Span
    from ..dsl.expressions import parse_expression
    from ..dsl.model import Check
    from ..dsl.names import check_expression
    from ..oracles.checks import Names, Untellable
    from ..oracles.values import from_data
    from ..records.evidence import Unreadable
    from ..reports.diagnostics import as_text
    from ..reports.failure import check_lines
    from ..studies.eval.stored_view import StoredSandboxView
    from ..studies.shared.stored_plays import find_play, stored_evidence

    _, play = find_play(run, name, harness, model, variant, twin)
    evidence = stored_evidence(play)
    labels = [run.name for run in evidence.runs] + [call.name for run in evidence.runs for call in run.calls]
    try:
        expression = parse_expression(text, lambda offset, length: Span("expression", 1, offset + 1, length))
        if problems := check_expression(expression, [*play.names, *filter(None, labels)]):
            raise LoadError(problems)
    except LoadError as error:
        shown = as_text(error.diagnostics, Painter.for_stream(sys.stderr, color), lambda _: [text.replace("\n", " ")])
        print(*shown, sep="\n", end="", file=sys.stderr)
        return USAGE
    names = Names()
    names.kept.update({name: from_data(value) for name, value in play.names.items()})
    evaluator = names.at(evidence, StoredSandboxView(play, evidence))
    try:
        value = evaluator.show(expression)
        if form == "json":
            print(json_text(evaluator.data(expression)))
        elif value.value in ("true", "false"):
            paint = Painter.for_stream(sys.stdout, color)
            print(*check_lines("check", evaluator.check(Check(expression)), paint), sep="\n")
        else:
            print(f"{one_line(value.value)} ({value.type})")
    except (Unreadable, Untellable) as problem:
        raise Refusal(str(problem), FAILED) from None
    return FAILED if value.value == "false" else 0
