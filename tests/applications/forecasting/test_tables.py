"""Tables of forecasts, as files and as DataFrames, judged by a combiner fed row by row."""

import io

import numpy as np
import pandas as pd
import pytest
from support import CASES

import hedgerow as hr
from hedgerow.applications import Combiner, combine_forecasts
from hedgerow.applications.forecasting.forecast_file import read_forecasts
from hedgerow.applications.forecasting.forecasts import combine
from hedgerow.applications.forecasting.roles import Choices, arrange

pytestmark = pytest.mark.filterwarnings("error")
FOLDER = CASES / "forecasts"
CLEAN = pd.read_csv(FOLDER / "clean.csv").drop(columns="date")
MONTHS = pd.date_range("2023-01-01", periods=36, freq="MS")
DAYS = pd.date_range("2023-12-15", periods=36)
HOURS = pd.date_range("2023-12-31", periods=36, freq="h")
QUARTERS = pd.period_range("2015Q1", periods=36, freq="Q")
GERMAN = [
    "Januar",
    "Februar",
    "März",
    "April",
    "Mai",
    "Juni",
    "Juli",
    "August",
    "Sept.",
    "Okt.",
    "Nov.",
    "Dez.",
]


@pytest.fixture(params=["file", "frame"])
def combined(request, file):
    """Combine a frame or CSV text, by one of the two ways in."""

    def run(table, actual="actual", **choices):
        text = isinstance(table, str)
        if request.param == "frame":
            return combine_forecasts(
                pd.read_csv(io.StringIO(table)) if text else table, actual, **choices
            )
        path = file("a.csv", table if text else table.to_csv(index=False))
        return combine(arrange(read_forecasts(path, actual), actual, Choices(**choices)), Combiner)

    return run


def is_clean(result):
    (waiting,) = result.predictions[np.isnan(result.actual)]
    return (round(result.rmse, 4), round(waiting, 3), len(result.names)) == (3.5569, 85.947, 2)


def by_hand(frame, keys, cutoff=None):
    """Each row from a new combiner, which is shown just what that row may know."""
    for _, row in frame.astype(object).iterrows():
        own = frame[(frame[keys] == row[keys]).all(axis=1)]
        past = own[own.ds <= row[cutoff]] if cutoff else own[own.ds < row.ds]
        combiner = Combiner(2)
        for _, seen in past.sort_values(["ds", cutoff or "ds"]).iterrows():
            combiner.update([seen.ets, seen.theta], seen.y)
        yield combiner.predict([row.ets, row.theta])


@pytest.mark.parametrize(
    "name",
    ["clean", "newest-first", "newest-first-quarters", "dates-as-numbers", "expert-named-week"],
)
def test_files_that_mean_the_clean_one(combined, name):
    path = FOLDER / f"{name}.csv"
    assert is_clean(combined(path.read_text()))
    assert is_clean(combine_forecasts(pd.read_csv(path, index_col=0), "actual"))


@pytest.mark.parametrize(
    ("name", "actual", "rmse"),
    [("backtest-two-series", "y", 2.175), ("backtest-week-ahead", "y", 8.980)],
)
def test_backtests(combined, name, actual, rmse):
    frame = pd.read_csv(FOLDER / f"{name}.csv")
    indexed = frame.set_index(list(frame.columns[:2]))
    for result in (
        combined(frame, actual),
        combined(frame[::-1], actual),
        combine_forecasts(indexed, actual),
    ):
        assert round(result.rmse, 3) == rmse and result.names == ["ets", "theta"]


FORMATS = [
    "%d/%m/%Y",
    "%m/%d/%Y",
    "%d.%m.%y",
    "%m-%d-%y",
    "%d-%b-%y",
    "%B %d, %Y",
    "%a, %d %b %Y",
    "%Y/%m/%d",
    "%Y年%m月%d日",
]
TIMES = {
    **{
        f"days {form}": {"when": DAYS.strftime(form)} for form in [*FORMATS, "%d %b", "%d/%m", "%A"]
    },
    **{
        f"months {form}": {"when": MONTHS.strftime(form)}
        for form in [*FORMATS, "%b-%y", "%B %Y", "%m/%Y", "%Y-%m", "%YM%m", "%B"]
    },
    **{
        f"hours {form}": {"when": HOURS.strftime(form)}
        for form in ["%m/%d/%Y %I:%M %p", "%Y-%m-%dT%H:%M+01:00", "%d.%m.%Y %H:%M", "%H:%M"]
    },
    **{
        f"quarters {form}": {"when": QUARTERS.strftime(form)}
        for form in ["%YQ%q", "Q%q %Y", "Q%q-%y", "FY%y Q%q"]
    },
    "mixed": {"date": [day.strftime(("%Y-%m-%d", "%m/%d/%Y")[day.day % 2]) for day in DAYS]},
    "german": {"Monat": [f"{GERMAN[month.month - 1]} {month.year}" for month in MONTHS]},
    "weeks": {"when": pd.date_range("2023-10-02", periods=36, freq="7D").strftime("%G-W%V")},
    "numbered weeks": {"when": [f"Week {week}" for week in range(36)]},
    "seasons": {"season": [f"{year}/{(year + 1) % 100:02}" for year in range(1980, 2016)]},
    "other labels": {
        "when": [
            f"{part} {year}" for year in range(2012, 2024) for part in ("Early", "Mid", "Late")
        ]
    },
    "week commencing": {"when": DAYS.strftime("w/c %d %b %Y")},
    "timestamps": {"when": HOURS.tz_localize("UTC")},
    "periods": {"when": QUARTERS},
    "date objects": {"when": DAYS.date},
    "yyyymmdd": {"when": DAYS.strftime("%Y%m%d").astype(int)},
    "yyyymm": {"month": MONTHS.strftime("%Y%m").astype(int)},
    "serials": {"date": 45000 + 30 * np.arange(36)},
    "epoch": {"timestamp": 1.7e9 + 3600 * np.arange(36)},
    "steps near the actuals": {"t": 80 + np.arange(36)},
    "years": {"year": 1990 + np.arange(36)},
    "year and month": {"month": MONTHS.month, "year": MONTHS.year},
    "year and month's name": {"Year": MONTHS.year, "Month": MONTHS.strftime("%b")},
    "date and hour": {"date": HOURS.date, "hour": HOURS.hour},
    "date and time": {"date": HOURS.date, "time": HOURS.strftime("%H:%M")},
    "date and its parts": {"date": DAYS, "month": DAYS.month, "weekday": DAYS.day_name()},
    "start and end": {"start": MONTHS, "end": MONTHS + pd.offsets.MonthEnd()},
}


@pytest.mark.parametrize("name", TIMES)
def test_time_never_runs_backwards(combined, name):
    frame = CLEAN.assign(**TIMES[name])
    for rows in (frame, frame[::-1]):
        assert is_clean(combined(rows))
        assert is_clean(combine_forecasts(rows.set_index(list(TIMES[name])), "actual"))


def test_shuffled_dates_are_sorted_and_predictions_keep_their_rows(combined):
    frame = CLEAN.assign(date=DAYS.strftime("%d/%m/%Y")).sample(frac=1, random_state=0)
    plain = combine_forecasts(CLEAN[["old", "new"]].to_numpy(), CLEAN.actual.to_numpy())
    assert np.array_equal(combined(frame).predictions, plain.predictions[frame.index])


def test_actuals_are_matched_by_their_index():
    frame = CLEAN.set_index(MONTHS)[::-1]
    experts = frame[["old", "new"]]
    assert is_clean(
        combine_forecasts(experts, frame.actual.dropna().sample(frac=1, random_state=0))
    )
    assert is_clean(combine_forecasts(experts.to_numpy(), frame.actual))
    assert is_clean(combine_forecasts(frame, frame.actual))


def test_dates_that_read_two_ways(combined):
    assert combined((FOLDER / "day-first.csv").read_text()).weights[0].tolist() == [0.5, 0.5]
    text = "date,a,b,actual\n05/01/2024,10,13,10\n03/02/2024,10,13,10\n01/03/2024,10,13,10"
    with pytest.raises(hr.HedgerowError, match="option dates"):
        combined(text)
    assert combined(text, dates="dmy").predictions.tolist() == [11.5, 10, 10]
    assert combined(text, dates="mdy").predictions.tolist() == [10, 10, 11.5]


@pytest.mark.parametrize(
    "column",
    [
        {"store": 7001}, {"sku": 99},
        {"id": np.arange(70, 106)}, {"n": np.arange(1, 37)}, {"note": "fine"},
        {"holiday": np.arange(36) % 5 == 0}, {"temperature": 15 + 9 * np.sin(np.arange(36))},
        {"revenue": CLEAN.actual * 40}, {"error": CLEAN.actual - CLEAN.old}, {"blank": np.nan},
        {"old_lower": CLEAN.old - 5}, {"new-hi-95": CLEAN.new + 5}, {"exported": "2026-05-01"},
        {"shop": ["S1", "S2", "S3"] * 12},
    ],
    ids=lambda column: next(iter(column)),
)  # fmt: skip
def test_what_is_no_forecast_is_named_and_left_out(combined, column):
    result = combined(CLEAN.assign(date=MONTHS, **column))
    (name,) = column
    assert is_clean(result) and name in result.left_out and name in repr(result)


@pytest.mark.parametrize(
    "column",
    [
        CLEAN.old * 1.5,
        CLEAN.old.round(),
        CLEAN.old * 0 + 95,
        CLEAN.old.where(CLEAN.index != 3, 1e9),
    ],
)
@pytest.mark.parametrize("name", ["poor", "week", "last_year"])
def test_a_poor_forecast_is_still_a_forecast(combined, name, column):
    if name != "week" or column.nunique() > 1:
        assert combined(CLEAN.assign(**{name: column})).names == ["old", "new", name]


@pytest.mark.parametrize(
    "keys",
    [
        {"unique_id": ["H1", "H2", "total"]},
        {"store": [98, 99, 100]},
        {"branch": [98, 99, 100]},
        {"unique_id": [2**60, 2**60 + 1, 2**60 + 2]},
        {"line": ["A-2019", "B-2019", "A-2020"]},
        {"city": ["Oslo", "Mainz", "Genoa"]},
        {"shop": ["a", "a", "b"], "item": ["x", "y", "x"]},
    ],
    ids=" ".join,
)
@pytest.mark.parametrize("cutoff", [None, "cutoff"])
@pytest.mark.parametrize("dated", [True, False])
def test_stacked_series_and_overlapping_windows(combined, keys, cutoff, dated):
    generator = np.random.default_rng(0)
    windows = [(start, start + ahead) for start in (0, 2, 4) for ahead in (1, 2, 3)]
    steps = (
        pd.DataFrame(windows, columns=["cutoff", "ds"])
        if cutoff
        else pd.DataFrame({"ds": range(8)})
    )
    frame = pd.DataFrame(keys).merge(steps.map(DAYS.__getitem__) if dated else steps, how="cross")
    frame["y"] = generator.normal(100, 5, len(frame))
    frame["ets"], frame["theta"] = frame.y.to_numpy() + generator.normal(0, 3, (2, len(frame)))
    for rows in (frame, frame.sample(frac=1, random_state=0)):
        result = combined(rows, "y")
        assert np.allclose(result.predictions, list(by_hand(rows, list(keys), cutoff)))
        excess = result.losses["combined"] - result.losses["best fixed mix"]
        assert len(rows) * excess <= result.regret_bound and len(result.combiners) == 3


def test_stacked_series_without_times(combined):
    result = combined(pd.concat([CLEAN.assign(store=name) for name in "ab"]))
    assert round(result.rmse, 4) == 3.5569 and list(result.combiners) == ["a", "b"]


def test_rows_of_one_date_do_not_learn_from_each_other(combined):
    text = "date,a,b,actual\n2024-01-01,10,13,10\n2024-01-01,10,13,10\n2024-01-02,10,13,10"
    assert combined(text).predictions.tolist() == [11.5, 11.5, 10]
    assert combined(text, time="none").predictions.tolist() == [11.5, 10, 10]


KNOWN = CLEAN.dropna()


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ((FOLDER / "grand-total.csv").read_text(), "'Grand Total'"),
        (pd.concat([KNOWN, KNOWN.sum().to_frame().T]), "total of the other rows"),
        (pd.concat([KNOWN, KNOWN.mean().to_frame().T]), "mean of the other rows"),
        (CLEAN.assign(date=[*DAYS.strftime("%F")[:-1], "Yhteensä"]), "no time.*Yhteensä"),
        (CLEAN.assign(date=["soon", "later"] * 18), "no time.*soon"),
        (CLEAN.assign(serial=45000 - np.arange(36)), "'serial' falls.*option time"),
        (CLEAN.assign(t=np.random.default_rng(0).permutation(36)), "not in order of 't'"),
        (CLEAN.assign(date=DAYS, horizon=[1, 2, 3] * 12), "named cutoff"),
        (CLEAN.assign(date=DAYS, run=DAYS - pd.Timedelta(days=7)), "option (cutoff|time)"),
        (CLEAN[::-1], "first rows have no actual"),
        (CLEAN.assign(when=[f"run {x} of 2024" for x in ("one", "two") * 18]), "no time"),
        (pd.concat([KNOWN, KNOWN.mean().round(1).to_frame().T]), "mean of the other rows"),
        (CLEAN.assign(old=np.inf), "is inf"),
        (CLEAN.assign(cutoff=DAYS), "option time"),
        (CLEAN.assign(old=[*CLEAN.old[:-1], "1O4"]), "'old' is not numeric.*1O4"),
        (
            KNOWN.assign(date=DAYS[:-1]).melt(["date", "actual"], var_name="model"),
            "repeated for every 'model'",
        ),
    ],
    ids=lambda given: given if isinstance(given, str) and len(given) < 40 else "",
)
def test_tables_that_would_mislead(combined, table, message):
    with pytest.raises(hr.HedgerowError, match=message):
        combined(table)


def test_files_as_people_type_them(file):
    typed = "Sales\n\nDate;a;b;Actual\n01.02.2026;1,5;NA;2\n02.02.2026;2,5;3;\nSource: our shop\n"
    found = arrange(read_forecasts(file("a.csv", typed), "actual"), "actual", Choices())
    assert np.array_equal(found.forecasts, [[1.5, np.nan], [2.5, 3]], equal_nan=True)
    with pytest.raises(hr.HedgerowError, match="line 2 has 2 cells"):
        read_forecasts(file("a.csv", "a,b,y\n1,2\n1,2,3"), "y")
