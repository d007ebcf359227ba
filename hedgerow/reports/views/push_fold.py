"""Push or fold's view."""

from collections.abc import Mapping

import numpy as np

from hedgerow.games.poker.cards.deck import CLASSES
from hedgerow.games.poker.cards.preflop import class_pairs
from hedgerow.reports.poker import Chart, action_colours
from hedgerow.reports.views.plain import Moves
from hedgerow.reports.views.tree import TreeView

TITLES = ("Small blind", "Big blind, facing a push")


class PushFoldView(TreeView):
    """A grid of starting hands for each player."""

    scripts = ("grid",)

    def charts(self, line: Moves = ()) -> list[Chart]:
        charts = []
        for title, strategy in zip(TITLES, self.strategies, strict=True):
            frequencies = strategy.rounded.probabilities.reshape(len(CLASSES), -1)
            overall = np.average(frequencies, axis=0, weights=class_pairs().sum(axis=1))
            charts.append(Chart(title, list(strategy.space.actions[0]), frequencies, list(overall)))
        return charts

    def page_data(self, value: float, line: Moves) -> Mapping[str, object]:
        charts = [
            {
                "title": chart.title,
                "actions": chart.actions,
                "colours": action_colours(chart.actions),
                "classes": CLASSES,
                "mixes": chart.frequencies.round(4).tolist(),
            }
            for chart in self.charts()
        ]
        return {"charts": charts}
