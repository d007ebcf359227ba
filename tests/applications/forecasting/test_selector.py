import pandas as pd

from hedgerow import applications


def test_the_selector_finds_the_cheapest():
    selector = applications.AlgorithmSelector(
        {"a": lambda: 5, "b": lambda: 1, "c": lambda: 4}, cost=float, seed=0
    )
    total = sum(selector() for _ in range(3000))
    assert selector.best == "b" and total - 3000 <= selector.regret_bound < 3000


def test_a_series_of_algorithms_keeps_its_names():
    assert applications.AlgorithmSelector(pd.Series({"a": abs, "b": str})).names == ["a", "b"]
