"""One self-contained HTML page to explore a solution.

Users' text reaches it only through Jinja's escaping, or as JSON that scripts write as text nodes.
"""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader

from hedgerow.errors import HedgerowError
from hedgerow.files.disk import Kind, check_writable, write_text
from hedgerow.games.poker.cards.deck import CLASSES
from hedgerow.reports.listing import strategy_lines
from hedgerow.reports.poker import Chart, action_colours, charts_of
from hedgerow.reports.tree_page import tree_data
from hedgerow.reports.wording import as_shown, figure, headline

# The most rows or columns of a heat map.
MAX_SIDE = 40
# Every version's pages have this within their first bytes.
SIGNATURE = b"""'unsafe-inline'; img-src data:">\n<link rel="icon" href="data:,">\n<title>"""
HEAD_BYTES = 512


def _is_page(path: Path) -> bool:
    with path.open("rb") as stream:
        return SIGNATURE in stream.read(HEAD_BYTES).replace(b"\r\n", b"\n")


PAGE = Kind("a page that Hedgerow wrote", _is_page)


@cache
def template(name: str) -> Any:
    """One of the files in `templates`."""
    return Environment(loader=PackageLoader("hedgerow.reports"), autoescape=True).get_template(name)


def write_page(solution: Any, path: Any, line: Any = ()) -> None:
    """Write the page. In a tree or a hold'em spot, it starts after the moves in `line`."""
    check_writable(path, PAGE)
    shown = as_shown(solution)
    view = _view(shown, line)
    views = ({"match": _match_data(solution)} if hasattr(solution, "marks") else {}) | view
    checks = [step for step in solution.history if step.iteration and np.isfinite(step.gap)]
    target = solution.target if solution.target < np.inf else 0
    page = template("page.html").render(
        game=shown.game,
        headline=headline(shown),
        chain=getattr(solution, "chain", []),
        tables=[] if view else strategy_lines(shown.game, shown.strategies, 1000),
        views=list(views),
        data={"history": checks, "target": target, **views},
    )
    write_text(path, page, PAGE)


def _view(solution: Any, line: Any) -> dict[str, Any]:
    """The data for the script that draws this kind of game, under its name, if there is one."""
    kind = solution.game.kind
    if kind == "holdem":
        from hedgerow.reports.holdem_page import holdem_data

        return {"holdem": holdem_data(solution, line)}
    if line and kind != "tree":
        raise HedgerowError("only a tree or a hold'em spot has lines to report from")
    if charts := charts_of(solution):
        return {"charts": [_chart_data(chart) for chart in charts]}
    if kind == "tree":
        return {"tree": tree_data(solution, line)}
    return {"matrix": _matrix_data(solution)} if kind == "matrix" else {}


def _chart_data(chart: Chart) -> dict[str, Any]:
    return {
        "title": chart.title,
        "actions": chart.actions,
        "colours": action_colours(chart.actions),
        "classes": CLASSES,
        "mixes": chart.frequencies.round(4).tolist(),
    }


def _matrix_data(solution: Any) -> dict[str, Any]:
    """The payoffs among each player's likeliest actions."""
    game, kept, sides = solution.game, [], []
    for strategy, labels in zip(solution.strategies, game.labels, strict=True):
        kept.append(np.sort(np.argsort(-strategy.rounded.probabilities, kind="stable")[:MAX_SIDE]))
        chances = strategy.probabilities[kept[-1]].tolist()
        side = {
            "labels": [labels[at] for at in kept[-1]],
            "chances": [float(chance) for chance in chances],
            "texts": [_short(chance) for chance in chances],
            "count": len(labels),
        }
        sides.append(side)
    payoffs = game.payoffs[np.ix_(*kept)]
    payoffs = payoffs.toarray() if game.sparse else payoffs
    return {"payoffs": payoffs.tolist(), "sides": sides, "value": float(solution.value)}


def _short(chance: Any) -> str:
    return figure(chance) if getattr(chance, "denominator", 1e9) < 1e4 else f"{float(chance):.3g}"


def _match_data(match: Any) -> dict[str, Any]:
    promised = match.bound_paths.sum(axis=0) / match.marks
    return {
        "marks": match.marks.tolist(),
        "lowers": match.lowers.tolist(),
        "uppers": match.uppers.tolist(),
        "promised": promised.tolist() if np.isfinite(promised).all() else None,
        "averages": [
            path.round(4).tolist() if path.shape[1] <= 12 else [] for path in match.average_paths
        ],
        "labels": [labels[:12] for labels in match.game.labels],
    }
