"""A batch loses no work, and leaves none running."""

import csv
import dataclasses
import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from support import ASYMMETRIC, Written

import hedgerow as hr
from hedgerow.equilibria.batch.table import add_rows, table_in
from hedgerow.equilibria.batch.transport import checked_options, make_job
from hedgerow.errors import BatchWarning


def solve_here(sources, out=None, **options):
    with ThreadPoolExecutor(1) as executor:
        return hr.solve_many(sources, executor, out, **options)


def rows_in(folder):
    with open(folder / "results.csv", newline="") as stream:
        return list(csv.DictReader(stream))


def test_a_failed_save_returns_its_solution_and_stops_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "out" / make_job("kuhn", checked_options({})).file_name()).mkdir(parents=True)
    with pytest.warns(BatchWarning, match="kuhn: solved, but not saved"):
        results = solve_here(["kuhn", ASYMMETRIC], "~/out")
    assert [result.value for result in results] == pytest.approx([-1 / 18, 0.2])
    assert sum(path.is_file() for path in (tmp_path / "out").iterdir()) == 1


def test_rules_that_raise_fail_alone():
    with pytest.warns(BatchWarning):
        broken, fine = solve_here([Written(lambda state: 1 / 0), ASYMMETRIC])
    assert "division by zero" in broken.error and fine.value == pytest.approx(0.2)


def test_a_job_is_known_by_its_rules_code_and_not_its_name():
    def name(**options):
        return make_job("kuhn", checked_options(options)).file_name()

    rules = hr.learners.named_rules()
    rule = dataclasses.replace(rules["cfr"], name="mine")
    edited = dataclasses.replace(rule, observe=rules["cfr+"].observe, decide=rules["hedge"].decide)
    assert name(method=rule) == name(method=dataclasses.replace(rule)) != name(method=edited)
    assert name() == name(method="AUTO", gap=None)


def test_the_table_keeps_earlier_rows(tmp_path):
    (tmp_path / "results.csv").write_text(
        "game,value,lower,upper,gap,converged,iterations,method,error\n"
        "'-old.csv,-1e-05,-1e-05,0.0,1e-05,True,0,lp,\nkuhn,0,0,0,0,True,0,lp,\n"
    )
    table, kuhn = table_in(tmp_path), {"game": "kuhn", "method": "lp", "file": "1"}
    add_rows(table, [kuhn, {"game": "a.csv", "error": "no such file"}])
    add_rows(table, [kuhn | {"method": "cfr", "file": "2"}, {"game": "a.csv", "file": "3"}])
    add_rows(table, [kuhn, kuhn])
    rows = rows_in(tmp_path)
    assert sorted((row["game"], row["file"]) for row in rows) == [
        ("'-old.csv", ""), ("a.csv", "3"), ("kuhn", "1"), ("kuhn", "2")
    ]  # fmt: skip
    assert rows[0]["value"] == "-1e-05" and os.listdir(tmp_path) == ["results.csv"]


def test_batches_at_once_share_the_table(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: add_rows(table_in(tmp_path), [{"game": str(n)}]), range(12)))
    assert len(rows_in(tmp_path)) == 12


def test_the_command_adds_to_its_table_and_reads_tables_as_told(cli, file, tmp_path):
    file("a.csv", "10,20\n2,-1\n-1,1")
    assert cli("batch", "rps", "--out", "out").returncode == 0
    done = cli("batch", "a.csv", "--header", "--no-labels", "--out", "out", "--json")
    assert json.loads(done.stdout)["results"][0]["value"] == pytest.approx(0.2)
    assert "Read 2 x 2 payoffs: rows 0, 1; columns 10, 20" in done.stderr
    rows = rows_in(tmp_path / "out")
    assert [row["game"] for row in rows] == ["rps", "a.csv"]
    assert hr.Solution.load(tmp_path / "out" / rows[1]["file"]).value == pytest.approx(0.2)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_signal_ends_the_workers(tmp_path, number):
    arguments = "batch rps leduc --method cfr --gap 1e-12 --seconds 200 --workers 1 --out out"
    command = [sys.executable, "-m", "hedgerow", *arguments.split()]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, cwd=tmp_path) as process:
        assert "rps: done" in process.stderr.readline()
        workers = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(number)
        started = time.monotonic()
        said = process.stderr.read()  # It ends once every process that shares it has.
    assert workers and time.monotonic() < started + 60
    if number == signal.SIGTERM:
        assert (process.returncode, said.count("\n")) == (130, 1), said
        assert [row["game"] for row in rows_in(tmp_path / "out")] == ["rps"]


def test_sweeps(file):
    swept = hr.equilibria.sweep("push_fold(5)", ante=[0, 0.5], stack=range(2, 4))
    assert swept == [f"push_fold(stack={n},ante={ante})" for ante in (0, 0.5) for n in (2, 3)]
    spot = file("spot.toml", 'ranges=["QQ+","JJ,AQs"]\npot=400\nstack=200\nbets="allin"')
    with pytest.warns(BatchWarning, match=r"spot\.toml \(board=Zz\)"):
        good, bad = solve_here(hr.equilibria.sweep(spot, board=["Ks8h5h4c4d", "Zz"]))
    assert good.converged and isinstance(bad, hr.equilibria.Failure)
    for axes in ({"stack": 5}, {"stack": []}, {"board": ["Ks8h5h"]}, {"stack": range(10**6)}):
        with pytest.raises(hr.HedgerowError):
            hr.equilibria.sweep("push_fold", **axes)
