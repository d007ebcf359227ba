"""`hedgerow forecast`."""

from typing import Annotated, Any

from typer import Argument, Option

from hedgerow.cli import options
from hedgerow.cli.output import announcing_compilation, check_ending, check_outputs, show, show_json
from hedgerow.errors import HedgerowError


def forecast(
    file: Annotated[
        str, Argument(help="A table with a header: a column for each forecast, and the actuals.")
    ],
    actual: Annotated[
        str,
        Option(
            metavar="COLUMN",
            help="The column of actuals. Leave its latest rows empty to predict them.",
        ),
    ],
    columns: Annotated[
        str | None,
        Option(help="The forecasts' columns, with commas between. By default, all others."),
    ] = None,
    method: Annotated[
        str,
        Option(
            help="mlpol, hedge, adahedge, fixed-share, aggregating, ridge, lasso or elastic-net."
        ),
    ] = "mlpol",
    loss: Annotated[str, Option(help="square, absolute, pinball or log.")] = "square",
    quantile: Annotated[float, Option(help="For the pinball loss.")] = 0.5,
    bounds: Annotated[
        tuple[float, float] | None,
        Option(metavar="LOW HIGH", help="The actuals' range, for aggregating."),
    ] = None,
    out: Annotated[
        str | None, Option(metavar="FILE.csv", help="Write each row's prediction and weights.")
    ] = None,
    plot: Annotated[
        str | None, Option(metavar="FILE.png", help="Plot the weights, as .png, .svg or .pdf.")
    ] = None,
    decimal: options.Decimal = None,
    sheet: options.Sheet = None,
    as_json: options.Json = False,
) -> None:
    """Combine several forecasts into a better one."""
    from hedgerow.applications.forecasting.forecast_file import read_forecasts
    from hedgerow.applications.forecasting.forecasts import combine_forecasts

    check_outputs([file], out, plot)
    check_ending(out, ".csv")
    check_ending(plot, ".png", ".svg", ".pdf")
    if quantile != 0.5 and loss != "pinball":
        raise HedgerowError("--quantile is for --loss pinball")
    chosen = columns.split(",") if columns else None
    names, table, actuals, index = read_forecasts(file, actual, chosen, decimal, sheet)
    settings: Any = {"names": names, "quantile": quantile, "bounds": bounds}
    with announcing_compilation():
        result = combine_forecasts(table, actuals, method, loss, **settings)
        summary = result.summary()
    if out:
        _write_rows(out, result, index)
    if plot:
        _write_plot(plot, result)
    if as_json:
        show_json(summary)
    else:
        _print(result, summary, next(iter(index.values()), range(1, len(table) + 1)))


def _write_rows(path: str, result: Any, index: dict[str, list[str]]) -> None:
    from hedgerow.files.delimited import write_csv

    header = [*index, "prediction", "actual", *(f"weight of {name}" for name in result.names)]
    numbers = [column.tolist() for column in (result.predictions, result.actual, *result.weights.T)]
    write_csv(path, header, zip(*index.values(), *numbers, strict=True))


def _write_plot(path: str, result: Any) -> None:
    from matplotlib.figure import Figure

    from hedgerow.files.disk import replacing

    figure = Figure(layout="constrained")
    result.plot(figure.subplots())
    with replacing(path) as stream:
        figure.savefig(stream, format=path[-3:].lower())


def _print(result: Any, summary: dict[str, Any], labels: Any) -> None:
    from hedgerow.reports.terminal import tabulate
    from hedgerow.reports.wording import printable

    square = summary["loss"] == "square"
    measure, power = ("RMSE", 0.5) if square else (f"mean {summary['loss']} loss", 1)
    show(repr(result).strip("<>"), "")
    if "mean_losses" in summary:
        names = {
            "best expert": f"best expert ({printable(result.best_expert)})",
            "best fixed mix": "best fixed mix, in hindsight",
        }
        losses = [(names.get(name, name), f"{x**power:.6g}") for name, x in result.losses.items()]
        show(tabulate(("", measure), losses), "")
    weights = [(printable(name), f"{weight:.4f}") for name, weight in summary["weights"].items()]
    show(tabulate(("expert", "next weight"), weights))
    waiting = [
        (printable(labels[row]), f"{result.predictions[row]:.8g}")
        for row, actual in enumerate(result.actual)
        if actual != actual
    ]
    if waiting:
        show("", tabulate(("row with no actual", "prediction"), waiting[-20:]))
