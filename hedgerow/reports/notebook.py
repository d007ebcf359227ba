"""A solution as a notebook shows it: HTML with no script."""

from typing import Any

import numpy as np

from hedgerow.games.poker.cards.deck import CLASSES
from hedgerow.reports.listing import strategy_lines
from hedgerow.reports.page import template
from hedgerow.reports.poker import Chart, action_colours, charts_of
from hedgerow.reports.wording import as_shown, headline


def solution_html(solution: Any) -> str:
    """The headline, and tables of the strategies or a poker grid."""
    solution = as_shown(solution)
    game, grids = solution.game, [_grid(chart) for chart in charts_of(solution)]
    tables = [] if grids or game.kind == "holdem" else strategy_lines(game, solution.strategies, 16)
    parts = {"game": game, "headline": headline(solution), "tables": tables, "grids": grids}
    return template("notebook.html").render(parts)


def _grid(chart: Chart) -> dict[str, Any]:
    """Each cell is a class, the stops of its gradient, and a hint of its mix."""
    colours, cells = action_colours(chart.actions), []
    for name, mix in zip(CLASSES, chart.frequencies, strict=True):
        ends = np.append(0, mix.cumsum())
        stops = map("{} {:.0%} {:.0%}".format, colours, ends, ends[1:])
        hints = map("{} {:.0%}".format, chart.actions, mix)
        held = not np.isnan(mix[0])
        cells.append((name, ", ".join(stops), ", ".join(hints)) if held else (name, "", ""))
    legend = list(zip(chart.actions, colours, strict=True))
    return {"title": chart.title, "legend": legend, "cells": cells}
