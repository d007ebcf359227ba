import itertools

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.optimize import LinearConstraint, linprog, milp
from sklearn.datasets import load_iris, make_hastie_10_2
from sklearn.ensemble import AdaBoostClassifier
from sklearn.linear_model import ElasticNet
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import check_estimator
from support import CASES

import hedgerow as hr
from hedgerow import applications
from hedgerow.applications import AdaBoost, Combiner, combine_forecasts
from hedgerow.applications.forecasting.combiner import METHODS
from hedgerow.applications.forecasting.forecast_file import read_forecasts


def forecasts(rows=400, seed=0):
    generator = np.random.default_rng(seed)
    actual = generator.uniform(0.3, 0.7, rows)
    return (actual[:, None] + generator.normal(size=(rows, 3)) * [0.02, 0.04, 0.1]).clip(
        0, 1
    ), actual


@pytest.mark.parametrize("method", METHODS)
def test_forecasts_never_look_ahead_and_ignore_scale(method):
    table, actual = forecasts()
    table[5:50:3, 1] = np.nan
    result = combine_forecasts(table, actual, method, bounds=(0, 1))
    assert result.losses["combined"] < result.losses["plain mean"]
    assert (result.weights[5:50:3, 1] == 0).all()
    unknown = combine_forecasts(table, actual[:200], method, bounds=(0, 1)).predictions
    assert np.array_equal(unknown[:201], result.predictions[:201]) and np.isfinite(unknown).all()
    combiner = Combiner(3, method, bounds=(0, 1))
    for row, outcome, prediction in zip(table[:60], actual, result.predictions, strict=False):
        assert combiner.predict(row) == prediction == combiner.update(row, outcome)
    for scale in (2.0**-30, 2.0**30):
        scaled = combine_forecasts(table * scale, actual * scale, method, bounds=(0, scale))
        assert np.allclose(scaled.predictions / scale, result.predictions)


@pytest.mark.parametrize("loss", ["square", "absolute", "pinball", "log"])
@pytest.mark.parametrize("method", METHODS[:5])
def test_forecast_guarantees(method, loss):
    table, actual = forecasts()
    if method == "aggregating" and loss in ("absolute", "pinball"):
        with pytest.raises(hr.HedgerowError, match="mixable"):
            combine_forecasts(table, actual, method, loss)
        return
    result = combine_forecasts(table, actual, method, loss, quantile=0.8, bounds=(0, 1))
    rival = result.losses["best expert" if method == "aggregating" else "best fixed mix"]
    assert 400 * (result.losses["combined"] - rival) <= result.regret_bound < 2
    grid = np.array([(a, b, 20 - a - b) for a in range(21) for b in range(21 - a)]) / 20
    assert (
        result.losses["best fixed mix"]
        <= min(result._mean_loss(table @ mix) for mix in grid) + 1e-12
    )


def test_lasso_is_scikit_learns_and_has_exact_zeros():
    generator = np.random.default_rng(0)
    table = generator.normal(size=(300, 8))
    actual = table[:, 0] - 0.5 * table[:, 1] + 0.3 * generator.normal(size=300)
    for method, share in (("lasso", 1.0), ("elastic-net", 0.5)):
        combiner = combine_forecasts(table, actual, method).combiner
        for penalty, fit in zip(
            combiner.state.penalties[1:5], combiner.state.fits[1:], strict=False
        ):
            peer = ElasticNet(
                alpha=penalty * (table**2).mean() / 300**0.5,
                l1_ratio=share,
                fit_intercept=False,
                tol=1e-12,
            )
            assert np.allclose(fit, peer.fit(table, actual).coef_, atol=1e-8)
        assert (combiner.weights[2:] == 0).any() and combiner.weights[0] > 0.9


def test_forecast_files(file):
    names, table, actual, _ = read_forecasts(CASES / "forecast-with-gap.csv", "y")
    assert (
        names == ["a", "b", "c"] and np.isfinite(combine_forecasts(table, actual).predictions).all()
    )
    typed = file("a.csv", "Sales\n\nDate;a;b;Actual\n01.02.2026;1,5;NA;2\n02.02.2026;2,5;3;\n")
    _, table, actual, _ = read_forecasts(typed, "actual")
    assert np.array_equal(table, [[1.5, np.nan], [2.5, 3]], equal_nan=True) and actual[0] == 2
    with pytest.raises(hr.HedgerowError, match="'who' is not numeric"):
        read_forecasts(file("a.csv", "who,a,y\nme,1,2"), "y")
    with pytest.raises(hr.HedgerowError, match="'who'"):
        combine_forecasts(pd.DataFrame({"who": ["me"], "a": [1]}), [2])
    with pytest.raises(hr.HedgerowError, match="row 1"):
        combine_forecasts([[1], [np.inf]], [1, 2])


def test_the_selector_finds_the_cheapest():
    selector = applications.AlgorithmSelector(
        {"a": lambda: 5, "b": lambda: 1, "c": lambda: 4}, cost=float, seed=0
    )
    total = sum(selector() for _ in range(3000))
    assert selector.best == "b" and total - 3000 <= selector.regret_bound < 3000


@pytest.mark.filterwarnings("ignore")
def test_adaboost_passes_the_estimator_checks():
    assert {result["status"] for result in check_estimator(AdaBoost())} <= {"passed", "skipped"}


@pytest.mark.parametrize(
    "data",
    [make_hastie_10_2(1500, random_state=0), load_iris(return_X_y=True)],
    ids=["two", "three"],
)
def test_adaboost_matches_scikit_learn_and_its_bound(data):
    ours, theirs = AdaBoost().fit(*data), AdaBoostClassifier(random_state=0).fit(*data)
    assert ours.score(*data) == pytest.approx(theirs.score(*data), abs=0.01)
    for rounds in (1, 7, 30):
        model = AdaBoost(n_estimators=rounds).fit(*data)
        assert 1 - model.score(*data) <= model.error_bounds_[-1]
    if len(ours.classes_) == 2:
        errors = ours.estimator_errors_
        assert np.allclose(ours.error_bounds_, np.cumprod(2 * np.sqrt(errors * (1 - errors))))


def test_adaboost_with_other_learners_and_early_stopping():
    X, y = make_hastie_10_2(600, random_state=0)
    for weak in (DecisionTreeClassifier(max_depth=2), KNeighborsClassifier(25)):
        assert AdaBoost(weak, 15, random_state=0).fit(X, y).score(X, y) > weak.fit(X, y).score(X, y)
    stopped = AdaBoost(n_estimators=2000, patience=5).fit(
        X[:400], y[:400], validation=(X[400:], y[400:])
    )
    assert len(stopped.validation_errors_) == len(stopped.estimators_) + 5
    assert 1 - stopped.score(X[400:], y[400:]) == pytest.approx(stopped.validation_errors_.min())
    with pytest.raises(hr.HedgerowError, match="one class"):
        AdaBoost().fit(X, np.ones(600))


@pytest.mark.parametrize("seed", range(6))
def test_packing_and_covering_bracket_highs(seed):
    generator = np.random.default_rng(seed)
    table = (
        generator.random((12, 15))
        * (generator.random((12, 15)) < 0.5)
        * 10 ** generator.uniform(-seed, seed, (12, 15))
    )
    table += np.eye(12, 15) + np.eye(12, 15, 3)
    rows, columns = generator.random(12), generator.random(15)
    rows[0] = columns[1] = 0
    packed = applications.solve_packing(sparse.csr_array(table), rows, columns, 0.05)
    assert packed.value - 1e-7 <= -linprog(-columns, table, rows).fun <= packed.bound + 1e-7
    assert packed.bound <= 1.05 * packed.value and packed.iterations < 20_000
    assert (table @ packed.x <= rows * (1 + 1e-9)).all() and (
        packed.dual @ table >= columns * (1 - 1e-9)
    ).all()
    assert (columns @ packed.x, rows @ packed.dual) == pytest.approx((packed.value, packed.bound))
    covered = applications.solve_covering(table, rows, columns, 0.05)
    assert covered.bound - 1e-7 <= linprog(columns, -table, -rows).fun <= covered.value + 1e-7
    assert (table @ covered.x >= rows * (1 - 1e-9)).all() and covered.value <= 1.05 * covered.bound


@pytest.mark.parametrize("seed", range(4))
def test_set_cover_brackets_the_integer_optimum(seed):
    generator = np.random.default_rng(seed)
    table, costs = (
        (generator.random((30, 40)) < 0.15) | np.eye(30, 40, dtype=bool),
        generator.uniform(1, 3, 40),
    )
    cover = applications.weighted_set_cover(
        [np.flatnonzero(column) for column in table.T], costs, seed=0
    )
    best = milp(costs, integrality=1, constraints=LinearConstraint(table, 1)).fun
    assert table[:, cover.chosen].any(axis=1).all() and cover.cost == pytest.approx(
        costs[cover.chosen].sum()
    )
    assert cover.lower <= best <= cover.cost + 1e-9 <= 1.5 * best


@pytest.mark.parametrize("directed", [False, True])
def test_concurrent_flow_brackets_highs(directed):
    graph, generator = nx.gnp_random_graph(7, 0.7, 1, directed), np.random.default_rng(0)
    capacities = {edge: generator.uniform(1, 5) for edge in graph.edges}
    nx.set_edge_attributes(graph, capacities, "capacity")
    commodities = [(0, 6, 1.0), (1, 5, 2.0), (0, 3, 0.5)]
    paths = [
        (k, path)
        for k, (a, b, _) in enumerate(commodities)
        for path in nx.all_simple_paths(graph, a, b)
    ]

    def uses(steps, edge):
        return edge in steps or (not directed and edge[::-1] in steps)

    loads = [
        [uses(list(itertools.pairwise(path)), edge) for _, path in paths] + [0]
        for edge in capacities
    ]
    shares = [
        [-(k == own) for k, _ in paths] + [demand] for own, (*_, demand) in enumerate(commodities)
    ]
    best = -linprog([0] * len(paths) + [-1], loads + shares, [*capacities.values(), 0, 0, 0]).fun
    flow = applications.concurrent_flow(graph, commodities)
    assert flow.value <= best + 1e-9 and best <= flow.bound + 1e-9 <= 1.05 * flow.value + 1e-8
    for edge, capacity in capacities.items():
        assert (
            sum(amount for own in flow.flows for arc, amount in own.items() if uses([arc], edge))
            <= capacity + 1e-9
        )
    for (_, target, demand), own in zip(commodities, flow.flows, strict=True):
        assert sum(amount for (_, end), amount in own.items() if end == target) == pytest.approx(
            flow.value * demand
        )


@pytest.mark.parametrize("seed", range(6))
def test_cuts_bracket_brute_force(seed):
    graph = nx.gnp_random_graph(9, 0.5, seed)
    nx.set_edge_attributes(graph, {edge: 1 + sum(edge) % 3 for edge in graph.edges}, "weight")
    sides = [side for size in range(1, 5) for side in itertools.combinations(graph, size)]

    def weight(side):
        return nx.cut_size(graph, side, weight="weight")

    def sparsity(side):
        return weight(side) / (len(side) * (9 - len(side)))

    largest, sparsest = (
        applications.max_cut(graph, seed=0),
        applications.sparsest_cut(graph, seed=0),
    )
    assert weight(largest.side) == pytest.approx(largest.value)
    assert 0.85 * largest.bound <= largest.value <= max(map(weight, sides)) <= largest.bound + 1e-9
    assert sparsity(sparsest.side) == pytest.approx(sparsest.value)
    assert sparsest.value / 2 <= sparsest.bound <= min(map(sparsity, sides)) + 1e-9


def test_a_diagonal_sdp_is_a_linear_program():
    generator = np.random.default_rng(0)
    objective, table = generator.random(6), generator.random((4, 6))
    limits = table.mean(axis=1)
    best = -linprog(-objective, table, limits, np.ones((1, 6)), [1]).fun
    found = applications.solve_sdp(np.diag(objective), list(map(np.diag, table)), limits, trace=1)
    assert (
        found.converged
        and best <= found.bound + 1e-9
        and found.value == pytest.approx(best, rel=0.03)
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: applications.solve_packing([[1, 0]]), "unbounded: column 1"),
        (lambda: applications.solve_covering([[1], [0]]), "infeasible.*row 1"),
        (lambda: applications.solve_packing([[1, -2]]), "negative"),
        (lambda: applications.solve_packing([[1, 2]], [1, 2, 3]), "capacities"),
        (lambda: applications.weighted_set_cover([{1}], universe={1, 2}), "no set holds 2"),
        (
            lambda: applications.concurrent_flow(nx.Graph([(0, 1), (2, 3)]), [(0, 3, 1)]),
            "disconnected",
        ),
        (lambda: applications.max_cut(nx.Graph([(0, 1, {"weight": -1})])), "negative"),
        (lambda: applications.solve_sdp(np.eye(2), [np.eye(2)], [0.5], trace=1), "infeasible"),
    ],
)
def test_bad_programs(call, message):
    with pytest.raises(hr.HedgerowError, match=message):
        call()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("date,a,y\n2026-03-04,1,\n2026-03-03,1,2\n2026-02-28,1,2", "oldest first"),
        ("date,a,y\n02.03.2026,1,\n01.03.2026,1,2\n28.02.2026,1,2", "oldest first"),
        ("a,b,y\n1,2\n1,2,3", "line 2 has 2 cells"),
    ],
)
def test_forecast_files_that_would_mislead(file, content, message):
    with pytest.raises(hr.HedgerowError, match=message):
        read_forecasts(file("a.csv", content), "y")
