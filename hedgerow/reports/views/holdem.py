"""A hold'em spot's view."""

from collections.abc import Mapping

import numpy as np

from hedgerow.games.poker.betting.tree import lines_of_street
from hedgerow.games.poker.holdem import Holdem
from hedgerow.games.poker.situation import Situation
from hedgerow.games.poker.strategy import HoldemStrategy
from hedgerow.reports.poker import Chart
from hedgerow.reports.views.holdem_page import holdem_data
from hedgerow.reports.views.plain import Moves, View

# A solve that takes more memory than this is announced.
NOTABLE_BYTES = 100_000_000


class HoldemView(View[Holdem, HoldemStrategy]):
    """One decision at a time, as a grid of hands. With no stack left, nobody has a decision."""

    tabulated, has_lines, scripts = False, True, ("grid",)

    @property
    def size(self) -> int:
        decisions = lines_of_street(self.game.start.node)
        hands = np.count_nonzero(self.game.weights, axis=1)
        return sum(int(hands[node.player]) * len(node.children) for node, _ in decisions)

    def charts(self, line: Moves = ()) -> list[Chart]:
        return [_chart(self.game.situation(self.strategies, line))] if self.game.stack else []

    def reply_charts(self, player: int) -> list[Chart]:
        return self.charts("check" if player else ())

    def page_data(self, value: float, line: Moves) -> Mapping[str, object]:
        return {"holdem": holdem_data(self.game, self.strategies, line)}

    def value_words(self, value: str) -> str:
        return f"{value} of the pot of {self.game.pot:,} to the player out of position"

    def gap_words(self, text: str, gap: float) -> str:
        return f"{text}: exploitability {self._percent(gap):.3g}% of the pot"

    def progress_words(self, gap: float, target: float) -> str:
        now, aim = self._percent(gap), self._percent(target)
        return f"exploitability {now:.3g}% of the pot, target {aim:.3g}%"

    def figures(self, gap: float, line: Moves) -> Mapping[str, object]:
        figures: dict[str, object] = {"exploitability_percent_of_pot": self._percent(gap)}
        for chart in self.charts(line):
            figures["frequencies"] = dict(zip(chart.actions, chart.overall, strict=True))
        return figures

    def preflight(self, line: Moves) -> str:
        if line:
            self.game.start.decision(line)
        needed = self.game.memory()
        storage = self.game.storage
        storage.check_memory(storage.memory(slots=1))
        return f"This spot takes {needed / 1e6:,.0f} MB." if needed > NOTABLE_BYTES else ""

    def _percent(self, gap: float) -> float:
        """A gap as poker players state it: half of it, in hundredths of the pot."""
        return 50 * gap / self.game.pot


def _chart(here: Situation) -> Chart:
    """A hold'em decision."""
    who, classes = ("Out of position", "In position")[here.player], here.by_class()
    when = f"after {', '.join(here.line)}" if here.line else "first to act"
    frequencies = np.stack([classes[action] for action in here.actions], axis=1)
    overall = [here.overall[action] for action in here.actions]
    return Chart(f"{who}, {when} (pot {here.pot:,})", here.actions, frequencies, overall)
