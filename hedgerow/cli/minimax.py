"""`hedgerow minimax`."""

from typing import Annotated

from typer import Option

from hedgerow.cli import options
from hedgerow.cli.output import announcing_compilation, check_outputs, show, show_json


def minimax(
    source: options.Source,
    epsilon: Annotated[float, Option(help="How close max-min and min-max must come.")] = 0.01,
    form: Annotated[str, Option(help="The column player: hedge, or best-response.")] = "hedge",
    out: Annotated[str | None, Option(metavar="FILE", help="Save the proof.")] = None,
    report: options.Report = None,
    header: options.Header = None,
    labels: options.Labels = None,
    decimal: options.Decimal = None,
    sheet: options.Sheet = None,
    as_json: options.Json = False,
) -> None:
    """Prove the minimax theorem for a matrix game, by play."""
    import hedgerow as hr
    from hedgerow.games.formats.strategies import as_dicts
    from hedgerow.reports.terminal import ROWS, labelled, show_strategies, title

    check_outputs([source], out, report)
    reading = options.given(header=header, labels=labels, decimal=decimal, sheet=sheet)
    game = hr.load(source, **reading)
    with announcing_compilation():
        proof = hr.equilibria.minimax.prove(game, epsilon, form)
    if out:
        proof.save(out)
    if report:
        proof.report(report)
    if as_json:
        strategies = as_dicts(game, proof.strategies)
        show_json(proof.summary() | {"chain": proof.chain, "strategies": strategies})
        return
    promise = f"{proof.round_bound:,} that the theorem promised would do"
    facts = [
        ("players", proof.method),
        ("payoffs", "{:g} to {:g}".format(*game.payoff_range)),
        ("epsilon", f"{epsilon:g}"),
        ("rounds", f"{proof.iterations:,} used, of {promise}"),
    ]
    steps = [
        f"{number}. {reason}:\n     {inequality}"
        for number, (reason, inequality) in enumerate(proof.chain, 1)
    ]
    show(title(game), labelled(facts), "", *steps, *show_strategies(game, proof.strategies, ROWS))
