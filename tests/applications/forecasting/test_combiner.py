import time

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn.linear_model import ElasticNet
from support import CASES

import hedgerow as hr
from hedgerow.applications import Combiner, combine_forecasts
from hedgerow.applications.forecasting.combiner import METHODS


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


@pytest.mark.parametrize("method", ["lasso", "elastic-net", "ridge"])
def test_wide_fits_meet_the_conditions_of_optimality(method):
    numbers = np.loadtxt(CASES / "forecasts/lasso-wide.csv", delimiter=",", skiprows=1)
    table, actual = numbers[:, :-1], numbers[:, -1]
    combine_forecasts(table[:2], actual[:2], method)
    start = time.process_time()
    model = combine_forecasts(table, actual, method).combiner.state
    assert time.process_time() - start < 1
    for share, fit in zip(model.penalties[1:], model.fits[1:], strict=True):
        penalty = share * (table**2).mean() * len(table) ** 0.5
        centre = 0 if model.lasso else 1 / len(fit)
        slope = table.T @ (actual - table @ fit) / penalty - (1 - model.lasso) * (fit - centre)
        assert np.allclose(slope[fit != 0], model.lasso * np.sign(fit[fit != 0]), atol=1e-4)
        assert (abs(slope) <= model.lasso + 1e-4).all()


@pytest.mark.parametrize("loss", ["square", "absolute", "pinball"])
@pytest.mark.parametrize("rows", [slice(None), slice(7, 8)], ids=["column", "cell"])
@pytest.mark.parametrize("size", [1e4, 1e9, 1e20])
def test_an_outlier_does_not_spoil_the_best_mix(loss, rows, size):
    table, actual = forecasts()
    table[rows, 2] = size
    found = combine_forecasts(table, actual, loss=loss, quantile=0.8).losses
    shares = np.linspace(0, 1, 1001)
    errors = table[:, :2] @ [shares, 1 - shares] - actual[:, None]
    losses = {
        "square": errors**2,
        "absolute": abs(errors),
        "pinball": np.maximum(0.2 * errors, -0.8 * errors),
    }
    assert (
        found["best fixed mix"]
        <= losses[loss].mean(axis=0).min() * (1 + 1e-6)
        < found["best expert"]
    )


def test_a_labelled_row_is_matched_by_its_labels():
    frame = pd.DataFrame({"good": [10, 11], "bad": [13, 14], "y": [10, 11]})
    by_rows = Combiner(2)
    by_rows.update(pd.Series({"good": 10, "bad": 13}), 10)
    for combiner in (by_rows, combine_forecasts(frame, "y").combiner):
        assert combiner.predict(pd.Series({"bad": 20, "good": 12})) == 12
        with pytest.raises(hr.HedgerowError, match="'good'"):
            combiner.predict({"bad": 20, "god": 12})


def test_the_plot_is_drawn_on_the_axes_given():
    ax = Figure().subplots()
    assert combine_forecasts(*forecasts()).plot(ax) is ax and len(ax.lines) == 3


def test_an_infinite_forecast_is_named():
    with pytest.raises(hr.HedgerowError, match="row 1"):
        combine_forecasts([[1], [np.inf]], [1, 2])
