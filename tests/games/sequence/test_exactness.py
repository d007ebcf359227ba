"""Locks and narrow floats mean the numbers that were typed."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from support import Written

import hedgerow as hr
from hedgerow.games import Chance, Deal, Decision, Payoff

TABLE = [[1, 2], [3, 7]]


@pytest.mark.parametrize(
    "mix", [[0.1, 0.9], {"0": 0.1}, {"1": "9/10", "0": "1/10"}, np.float32([0.1, 0.9])], ids=str
)
@pytest.mark.parametrize("as_tree", [False, True])
def test_a_lock_is_exact(mix, as_tree):
    game = hr.load(TABLE).to_tree() if as_tree else TABLE
    solution = hr.solve(game, method="exact", locked={"row": mix})
    assert solution.value == Fraction(14, 5) and solution.gap == 0
    assert list(solution.strategies[0].probabilities) == [Fraction(1, 10), Fraction(9, 10)]
    assert solution.lock_cost == Fraction(1, 5)


def test_both_players_locked_in_long_fractions():
    third, odd = Fraction(1, 3), Fraction(1, 10**20 + 1)
    locks = {"row": [third, 1 - third], "column": [odd, 1 - odd]}
    wanted = third * (2 - odd) + (1 - third) * (7 - 4 * odd)
    for game in (hr.load(TABLE), hr.load(TABLE).to_tree()):
        assert hr.solve(game, method="exact", locked=locks).value == wanted


@pytest.mark.parametrize(
    "form",
    [np.asarray, sparse.csr_array, pd.DataFrame, np.ma.masked_array, lambda a: [*map(list, a)]],
)
def test_a_float32_tenth_is_a_tenth(form):
    # The last row ties with an even mix of the others.
    table = form(np.float32([[0.1, 0.7], [0.7, 0.1], [0.4, 0.4]]))
    solution = hr.solve(table, method="exact")
    assert solution.value == Fraction(2, 5) and not solution.equilibria.unique


def test_narrow_floats_that_were_computed_stay_as_they_are():
    table = np.random.default_rng(0).random((30, 30), np.float32)
    assert (hr.load(table).payoffs == table).all()
    assert hr.solve(np.float32([[1 / 3]]), method="exact").value == Fraction(1, 3)
    assert hr.solve(np.float16([[0.1]]), method="exact").value == Fraction(1, 10)


def dice(chance, faces):
    def turn(moves):
        return (
            Payoff(np.float32(moves[0] / 10))
            if moves
            else Chance(dict.fromkeys(range(faces), chance))
        )

    return Written(turn)


@pytest.mark.filterwarnings("ignore:no certificate")
@pytest.mark.parametrize(("chance", "faces"), [(0.333333, 3), (0.166667, 6), (np.float32(0.1), 10)])
def test_chance_rounded_to_six_decimals(chance, faces):
    assert hr.solve(dice(chance, faces), method="exact").value == Fraction(faces - 1, 20)
    sampled = hr.solve(
        dice(chance, faces), method="outcome-sampling", max_nodes=1, iterations=1, seed=0
    )
    assert sampled.value == pytest.approx((faces - 1) / 20, abs=0.01)
    with pytest.raises(hr.HedgerowError, match="sum to"):
        hr.load(dice(round(float(chance), 3) + 0.001, faces))


def test_a_deal_rounded_to_six_decimals():
    rules = Written(lambda moves: Payoff(np.c_[[0, 3, 6]]) if moves else Decision(0, "", ["go"]))
    rules.deal = Deal((["a", "b", "c"], ["x"]), np.full((3, 1), 0.333333))
    assert hr.solve(rules, method="exact").value == 3


@pytest.mark.parametrize("source", ["leduc(ranks=40)", "blotto(soldiers=25,fields=4)"])
def test_a_game_that_will_not_fit_in_memory_is_refused(source, monkeypatch):
    monkeypatch.setenv("HEDGEROW_MEMORY_MB", "50")
    with pytest.raises(hr.HedgerowError, match="free"):
        hr.load(source)
