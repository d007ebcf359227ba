import warnings

import pytest
from support import ASYMMETRIC

import hedgerow as hr
from hedgerow.equilibria import METHODS


def test_the_help_lists_every_method(cli):
    listed = "".join(cli("solve", "--help").stdout.split())
    assert all(name in listed for name in METHODS)


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (
            "kuhn",
            {"method": "max-entropy"},
            "for matrix games, and not for kuhn: choose from auto, lp",
        ),
        (hr.games.Holdem("Ks8s5s2s3d", ("AA", "KK"), 10, 10), {"method": "lp"}, "matrix and tree"),
        (ASYMMETRIC, {"method": "max-entropy", "gap": 0.1}, "takes no limits"),
        ("kuhn", {"method": "apdcfr+"}, "now 'damped-pdcfr\\+'"),
        ("kuhn", {"method": "outcome-sampling:hedg"}, "'outcome-sampling:hedge'"),
    ],
)
def test_a_method_that_does_not_fit(source, options, message):
    with pytest.raises(hr.HedgerowError, match=message):
        hr.solve(source, **options)


def test_iterations_alone_ask_only_to_be_run():
    with warnings.catch_warnings(action="error"):
        solution = hr.solve("leduc", method="cfr", iterations=100)
    assert not solution.converged and not solution.stopped_short
    with pytest.warns(hr.ConvergenceWarning):
        assert hr.solve("leduc", method="cfr", iterations=100, gap=1e-9).stopped_short
