"""One self-contained HTML page to explore a solution.

Users' text reaches it only through Jinja's escaping, or as JSON that scripts write as text nodes.
"""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from jinja2 import Environment, PackageLoader, Template

from hedgerow.equilibria.solution import Solution
from hedgerow.errors import HedgerowError
from hedgerow.files.disk import FilePath, Kind, check_writable, write_text
from hedgerow.reports.headline import as_shown, headline
from hedgerow.reports.listing import strategy_lines
from hedgerow.reports.results import is_match
from hedgerow.reports.views import view_of
from hedgerow.reports.views.plain import Moves

if TYPE_CHECKING:
    from hedgerow.equilibria.matches.match import Match

# The most rows of a player's table, and the most actions that a match's page follows.
ROWS, MATCH_ACTIONS = 1000, 12
# Every version's pages have this within their first bytes.
SIGNATURE = b"""'unsafe-inline'; img-src data:">\n<link rel="icon" href="data:,">\n<title>"""
HEAD_BYTES = 512


def _is_page(path: Path) -> bool:
    with path.open("rb") as stream:
        return SIGNATURE in stream.read(HEAD_BYTES).replace(b"\r\n", b"\n")


PAGE = Kind("a page that Hedgerow wrote", _is_page)


@cache
def template(name: str) -> Template:
    """One of the files in `templates`."""
    return Environment(loader=PackageLoader("hedgerow.reports"), autoescape=True).get_template(name)


def write_page(solution: Solution, path: FilePath, line: Moves = ()) -> None:
    """Write the page. In a tree or a hold'em spot, it starts after the moves in `line`."""
    check_writable(path, PAGE)
    shown = as_shown(solution)
    view = view_of(shown.game, shown.strategies)
    if line and not view.has_lines:
        raise HedgerowError("only a tree or a hold'em spot has lines to report from")
    drawn = view.page_data(float(shown.value), line)
    sections = {"match": _match_data(solution), **drawn} if is_match(solution) else drawn
    checks = [step for step in solution.history if step.iteration and np.isfinite(step.gap)]
    target = solution.target if solution.target < np.inf else 0
    page = template("page.html").render(
        game=shown.game,
        headline=headline(shown),
        chain=_chain(solution) if is_match(solution) else [],
        tables=[] if drawn else strategy_lines(view, ROWS),
        sections=list(sections),
        scripts=[*view.scripts, *sections],
        data={"history": checks, "target": target, **sections},
    )
    write_text(path, page, PAGE)


def _chain(match: "Match") -> list[tuple[str, str]]:
    from hedgerow.equilibria.minimax import Proof  # It loads Numba.

    return match.chain if isinstance(match, Proof) else []


def _match_data(match: "Match") -> dict[str, object]:
    promised = match.bound_paths.sum(axis=0) / match.marks
    return {
        "marks": match.marks.tolist(),
        "lowers": match.lowers.tolist(),
        "uppers": match.uppers.tolist(),
        "promised": promised.tolist() if np.isfinite(promised).all() else None,
        "averages": [
            path.round(4).tolist() if path.shape[1] <= MATCH_ACTIONS else []
            for path in match.average_paths
        ],
        "labels": [labels[:MATCH_ACTIONS] for labels in match.game.labels],
    }
