import copy
import inspect
import itertools
import math

import numpy as np
import pytest
from scipy.linalg import expm
from scipy.special import softmax
from support import ASYMMETRIC, brackets, nashpy_value

import hedgerow as hr
from hedgerow import learners
from hedgerow.equilibria.minimax import prove
from hedgerow.learners import (
    AdaHedge,
    BestResponder,
    Doubling,
    Exp3,
    FixedShare,
    Hedge,
    check_learner,
)
from hedgerow.learners.state import CHUNK


def maker(kind, **fixed):
    """`make(actions, rounds, seed)`, giving the class a horizon and a seed if it takes them."""
    takes = inspect.signature(kind).parameters

    def make(n, rounds, seed, **more):
        offered = {"horizon": rounds, "seed": seed}
        return kind(n, **{name: offered[name] for name in offered if name in takes} | fixed | more)

    return make


NOT_LEARNERS = ("Learner", "Bandit", "RuleLearner", "Fixed", "Switching")
EXPORTED = {name: getattr(learners, name) for name in dir(learners) if name not in NOT_LEARNERS}
TABLE = {
    name: maker(kind)
    for name, kind in EXPORTED.items()
    if inspect.isclass(kind) and issubclass(kind, learners.Learner)
}
TABLE |= {
    "anytime Hedge": maker(Hedge, horizon=None),
    "fixed-rate Hedge": maker(Hedge, rate=0.3),
    "wide Hedge": maker(Hedge, loss_range=(-3, 5)),
    "anytime Exp3": maker(Exp3, horizon=None),
    "exploring Exp3": maker(Exp3, gamma=0.05),
    "anytime Exp3IX": maker(learners.Exp3IX, horizon=None),
    "anytime L2": maker(learners.FollowTheRegularisedLeader, horizon=None),
    "entropy leader": maker(learners.FollowTheRegularisedLeader, regulariser="entropy"),
    "predictive": maker(learners.RegretMatching, variant="pcfr+"),
    "no switches": maker(FixedShare, switches=0),
    "doubled Exp3": lambda n, rounds, seed, **more: Doubling(n, Exp3, seed=seed, **more),
}
LOSSES = np.random.default_rng(0).random((60, 4))


@pytest.mark.parametrize("name", TABLE)
def test_every_learner_conforms(name):
    check_learner(TABLE[name])
    check_learner(TABLE[name], actions=1, rounds=5)


def test_the_check_can_fail():
    class Boastful(learners.FollowTheLeader):
        def bound_at(self, rounds):
            return math.sqrt(rounds)

    with pytest.raises(AssertionError, match="alternating"):
        check_learner(maker(Boastful))


@pytest.mark.parametrize("name", TABLE)
def test_one_call_equals_many(name):
    whole, stepped = TABLE[name](4, 60, 1), TABLE[name](4, 60, 1, history=True)
    table = LOSSES * whole.width + whole.loss_range[0]
    suffered = whole.update_many(table)
    assert np.allclose(suffered, stepped.update_many(table))
    assert np.allclose(whole.strategy, stepped.strategy) and whole.history is None
    assert len(stepped.history) == 60
    before = copy.deepcopy(whole)
    with pytest.raises(hr.HedgerowError, match=r"action 2 in row 1 is NaN"):
        whole.update_many([table[0], [*table[1, :2], np.nan, table[1, 3]]])
    assert whole.rounds == 60 and (whole.strategy == before.strategy).all()


def test_a_bad_loss_after_millions_of_good_ones_changes_nothing():
    table = np.random.default_rng(0).random((2 * CHUNK // 1000 + 7, 1000))
    learner = Hedge(1000, rate=0.01)
    assert len(learner.update_many(table)) == learner.rounds == len(table)
    before = learner.strategy
    assert np.allclose(before, softmax(-0.01 * table.sum(axis=0)), rtol=1e-9, atol=0)
    table[-1, 5] = 2
    with pytest.raises(hr.HedgerowError, match=f"action 5 in row {len(table) - 1} is 2.0"):
        learner.update_many(table)
    assert learner.rounds == len(table) and (learner.strategy == before).all()


def test_hedge_is_a_softmax():
    for learner, rate in [(Hedge(4, rate=0.7), 0.7), (Hedge(4), math.sqrt(8 * math.log(4) / 61))]:
        learner.update_many(LOSSES)
        assert np.allclose(
            learner.strategy, softmax(-rate * LOSSES.sum(axis=0)), rtol=1e-12, atol=0
        )
    assert Hedge(4, horizon=60).regret_bound == pytest.approx(math.sqrt(30 * math.log(4)))


def test_adahedge_follows_its_definition_at_any_scale():
    totals, gaps = np.zeros(4), 0.0
    for losses in LOSSES:
        rate = math.log(4) / gaps if gaps else math.inf
        weights = softmax(-rate * totals) if gaps else np.full(4, 0.25)
        gaps += weights @ losses - (
            -math.log(weights @ np.exp(-rate * losses)) / rate if gaps else losses.min()
        )
        totals += losses
    for scale in (1, 1e-12, 1e12):
        learner = AdaHedge(4)
        learner.update_many(LOSSES * scale)
        assert learner.regret_bound == pytest.approx(2 * gaps * scale)
        assert np.allclose(learner.strategy, softmax(-math.log(4) / gaps * totals))


def test_shifting_regret_is_against_the_best_sequence():
    table = LOSSES[:7, :3]
    learner = FixedShare(3, horizon=7, switches=2)
    paths = [
        path
        for path in itertools.product(range(3), repeat=7)
        if np.count_nonzero(np.diff(path)) <= 2
    ]
    assert learner.update_many(table).sum() - min(
        table[range(7), path].sum() for path in paths
    ) == pytest.approx(learner.regret)


def test_fixed_share_tracks_and_hedge_does_not():
    table = 1 - np.eye(4).repeat(500, axis=0)
    tracker = FixedShare(4, 2000, switches=3)
    assert (
        tracker.update_many(table).sum()
        <= tracker.regret_bound
        < Hedge(4, 2000).update_many(table).sum()
    )


def test_dropout_has_regret_of_the_promised_order():
    table = np.tile([[1.0, 0], [0, 1]], (2000, 1))
    table[0] /= 2
    regrets = [
        learners.Dropout(2, seed=seed).update_many(table).sum() - 1999.5 for seed in range(20)
    ]
    assert np.mean(regrets) < 2 * math.sqrt(2000 * math.log(2))


@pytest.mark.parametrize("kind", [Exp3, learners.Exp3IX, learners.UCB1, learners.Thompson])
def test_bandits_learn_where_their_bounds_bite(kind):
    regrets = []
    for seed in range(10):
        table = 1.0 * (np.random.default_rng(seed).random((20_000, 3)) < [0.2, 0.7, 0.8])
        bandit = maker(kind)(3, 20_000, seed)
        regrets.append(bandit.update_many(table).sum() - table.sum(axis=0).min())
    assert np.mean(regrets) <= bandit.regret_bound < 0.3 * 20_000


def test_weighted_majority_counts_its_own_mistakes():
    generator, majority, wrong = np.random.default_rng(0), learners.WeightedMajority(5), 0
    for _ in range(200):
        advice = generator.random(5) < [0.9, 0.6, 0.5, 0.4, 0.3]
        wrong += not majority.predict(advice)
        majority.update(~advice)
    assert wrong == majority.mistakes <= majority.mistake_bound


def test_extremes_give_no_nan_and_the_hopeless_come_back():
    long, fierce, wide = Hedge(2, rate=1), Hedge(2, rate=1e6), Hedge(1_000_000)
    for learner, rounds in ((long, 5_000_000), (fierce, 50)):
        learner.update_many(np.broadcast_to([1.0, 0], (rounds, 2)))
        learner.update_many(np.broadcast_to([0, 1.0], (rounds + 30, 2)))
        assert learner.strategy[0] > 0.999
    wide.update(np.linspace(0, 1, 1_000_000))
    assert wide.strategy.sum() == pytest.approx(1)


@pytest.mark.parametrize("options", [{"horizon": 100}, {}])
def test_matrix_hedge(options):
    learner, generator, total = learners.MatrixHedge(4, **options), np.random.default_rng(0), 0
    for _ in range(100):
        direction = learner.strategy @ generator.normal(size=4)
        losses = np.outer(direction, direction) / (direction @ direction)
        learner.update(losses)
        total += losses
    assert 0 < learner.regret <= learner.regret_bound < 25
    if options:
        density = expm(-learner.rate * total)
        assert np.allclose(learner.strategy, density / density.trace())


class Duck:
    """A learner that shares nothing with ours."""

    def __init__(self, n, rate):
        self.totals, self.rate = np.zeros(n), rate

    @property
    def strategy(self):
        return softmax(-self.rate * self.totals)

    def update(self, losses):
        self.totals += losses


GAME = np.random.default_rng(3).normal(5, 3, (4, 6))


@pytest.mark.parametrize("name", TABLE)
def test_the_gap_is_the_regrets_over_the_rounds(name):
    for other in (Hedge(6), Exp3(6, seed=0), Duck(6, 0.1), learners.Switching(np.eye(6), 7)):
        match = hr.play(GAME, TABLE[name](4, 300, 0), other, rounds=300)
        assert match.gap == pytest.approx(sum(match.regrets) / 300, abs=1e-9)
        assert match.gaps[-1] == pytest.approx(match.gap) and brackets(match, nashpy_value(GAME))
        if TABLE[name](4, 300, 0).always_bounded:
            assert match.regrets[0] <= match.regret_bounds[0] + 1e-9


@pytest.mark.parametrize("alternating", [False, True])
@pytest.mark.parametrize(
    "game", [GAME, np.random.default_rng(0).random((2100, 2000))], ids=["small", "threaded"]
)
def test_play_against_a_plain_loop(game, alternating):
    row, column = (Duck(size, 0.3) for size in game.shape)
    unit, mass = (game - game.min()) / np.ptp(game), 0
    for _ in range(40):
        x, y = row.strategy, column.strategy
        row.update(1 - unit @ y)
        column.update((row.strategy if alternating else x) @ unit)
        mass += x
    match = hr.play(
        game, *(Hedge(size, rate=0.3) for size in game.shape), 40, alternating=alternating
    )
    assert np.allclose(match.strategies[0], mass / 40) and np.allclose(
        match.last[1], column.strategy
    )


def test_optimism_keeps_self_play_regret_bounded():
    match = hr.play(GAME, learners.OptimisticHedge(4), learners.OptimisticHedge(6), 50_000)
    assert sum(match.regrets) / np.ptp(GAME) <= 2 * math.log(24) + 1


def test_bad_matches():
    same = Hedge(2)
    for players in [
        (Hedge(3), Hedge(2)),
        (same, same),
        (Hedge, Hedge),
        (BestResponder(2), BestResponder(2)),
    ]:
        with pytest.raises(hr.HedgerowError):
            hr.play(ASYMMETRIC, *players)


@pytest.mark.parametrize("form", ["hedge", "best-response"])
@pytest.mark.parametrize("seed", range(30))
def test_prove_keeps_its_promise(seed, form):
    generator = np.random.default_rng(seed)
    scale = 10.0 ** generator.integers(-9, 9)
    unit = generator.integers(0, 5, generator.integers(1, 12, 2))
    shift = generator.normal() * 1000
    proof = prove((unit + shift) * scale, 0.05 * scale, form)
    assert proof.iterations <= proof.round_bound and proof.gap <= 0.05 * scale
    assert brackets(proof, (nashpy_value(unit) + shift) * scale, 1e-9 * scale)
    size = sum(math.sqrt(math.log(count)) for count in unit.shape[: 2 if form == "hedge" else 1])
    assert proof.round_bound == pytest.approx((np.ptp(unit) * size / 0.05) ** 2 / 2, abs=1.01)


def test_a_best_responder_has_no_regret_in_alternating_play():
    assert hr.play(GAME, Hedge(4), BestResponder(6), 60, alternating=True).regrets[1] <= 1e-9
